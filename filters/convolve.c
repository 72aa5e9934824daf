// Filters that weight a pixel's neighbors by a small matrix.
#include "filters.h"

#include <math.h>

static weft_status check_kernel(weft_node *node, weft_arena *, weft_error *error) {
    const weft_value *kernel = weft_node_get_value(node, "kernel");
    int rows = kernel->count / kernel->columns;
    if (rows % 2 == 0 || kernel->columns % 2 == 0)
        return weft_fail(
            error, WEFT_ERROR_PIPELINE,
            "'kernel' must have an odd number of rows and of columns, not %d rows of %d", rows,
            kernel->columns);
    if (fabs(weft_node_get_number(node, "divisor")) < 1e-12)
        return weft_fail(error, WEFT_ERROR_PIPELINE, "'divisor' must not be 0");
    return WEFT_OK;
}

static double get_magnitude_sum(const weft_value *kernel) {
    double sum = 0;
    for (int i = 0; i < kernel->count; i++)
        sum += fabs(kernel->numbers[i]);
    return sum;
}

static double get_convolve_gain(const weft_node *node) {
    return get_magnitude_sum(weft_node_get_value(node, "kernel")) /
           fabs(weft_node_get_number(node, "divisor"));
}

static double get_convolve_magnitude(const weft_node *node, double input_magnitude) {
    return get_convolve_gain(node) * input_magnitude + fabs(weft_node_get_number(node, "offset"));
}

static const weft_stage *lower_convolve(weft_builder *builder, const weft_node *node,
                                        const weft_stage *const *inputs) {
    const weft_value *kernel = weft_node_get_value(node, "kernel");
    double sum = 0;
    for (int i = 0; i < kernel->count; i++)
        sum += kernel->numbers[i];
    weft_check_offset(builder, node, inputs[0], weft_node_get_number(node, "offset"),
                      get_convolve_gain(node));
    // An average is taken with weights that add up to 1, so that opaque stays opaque.
    bool averages = fabs(sum) > 1e-3 * get_magnitude_sum(kernel);
    double norm = averages ? sum : 1;
    int x_radius = kernel->columns / 2;
    int y_radius = kernel->count / kernel->columns / 2;
    weft_window window = {
        .radius = {x_radius, y_radius},
        .border = weft_node_get_border(node),
        .averages = averages,
        .function = {"convolve", "neighborhood.cl", .scope = WEFT_SCOPE_PIXEL,
                     .linear = averages || !weft_has_alpha(inputs[0]->channels),
                     .constants = WEFT_INTS(x_radius, y_radius, averages),
                     .numbers = WEFT_FLOATS(1 / norm),
                     .table = weft_builder_create_floats(builder, kernel->numbers, kernel->count)},
    };
    return weft_add_point_stage(
        builder, weft_add_window(builder, inputs[0], &window), inputs[0]->channels,
        &(weft_function){"scale_and_offset", "tone.cl",
                         .numbers = WEFT_FLOATS(norm / weft_node_get_number(node, "divisor"),
                                                weft_node_get_number(node, "offset"))});
}

const weft_filter weft_filter_convolve = {
    .name = "convolve",
    .summary = "weight each pixel's neighbours by a matrix",
    .definition = "The sum of kernel * neighbours, over divisor, plus offset. It is a correlation: "
                  "the kernel is not flipped. A kernel whose weights cancel leaves alpha as it is; "
                  "any other averages alpha too, and weights colour by it.",
    .example = "convolve kernel=[[-2,-1,0],[-1,1,1],[0,1,2]]",
    .params =
        (const weft_param[]){{"kernel", WEFT_PARAM_MATRIX, "rows of weights, odd each way",
                              .min = -WEFT_PARAM_LIMIT, .max = WEFT_PARAM_LIMIT, .max_count = 255},
                             {"divisor", WEFT_PARAM_NUMBER, "what to divide the sum by", "1",
                              .min = -WEFT_PARAM_LIMIT * WEFT_PARAM_LIMIT,
                              .max = WEFT_PARAM_LIMIT * WEFT_PARAM_LIMIT},
                             {"offset", WEFT_PARAM_NUMBER, "what to add; white is 1", "0",
                              .min = -WEFT_PARAM_LIMIT, .max = WEFT_PARAM_LIMIT},
                             WEFT_BORDER_PARAM,
                             {0}},
    .prepare = check_kernel,
    .lower = lower_convolve,
    .get_error_gain = get_convolve_gain,
    .get_max_magnitude = get_convolve_magnitude,
};

static const weft_stage *lower_sobel(weft_builder *builder, const weft_node *node,
                                     const weft_stage *const *inputs) {
    static const char *const functions[] = {"sobel_magnitude", "sobel_x", "sobel_y"};
    weft_window window = {
        .radius = {1, 1},
        .border = weft_node_get_border(node),
        .function = {functions[weft_node_get_value(node, "direction")->choice],
                     .file = "neighborhood.cl"},
    };
    return weft_add_window(builder, inputs[0], &window);
}

static double get_sobel_gain(const weft_node *) {
    return 9; // the magnitude reaches sqrt(8 ^ 2 + 4 ^ 2)
}

const weft_filter weft_filter_sobel = {
    .name = "sobel",
    .summary = "find edges",
    .definition = "The unscaled 1-2-1 gradients of each colour channel: x is right minus left, y "
                  "is below minus above, and magnitude is sqrt(x^2 + y^2). Alpha stays as it is.",
    .example = "grayscale | sobel",
    .params =
        (const weft_param[]){{"direction", WEFT_PARAM_CHOICE, "which gradient", "\"magnitude\"",
                              .choices = (const char *const[]){"magnitude", "x", "y", nullptr}},
                             WEFT_BORDER_PARAM,
                             {0}},
    .lower = lower_sobel,
    .get_error_gain = get_sobel_gain,
};

// Filters that mix a pixel's color channels.
#include "filters.h"

#include <math.h>

static const weft_stage *lower_grayscale(weft_builder *builder, const weft_node *,
                                         const weft_stage *const *inputs) {
    return weft_add_grayscale(builder, inputs[0]);
}

const weft_filter weft_filter_grayscale = {
    .name = "grayscale",
    .summary = "remove colour",
    .definition = "L = 0.2126 R + 0.7152 G + 0.0722 B, as one channel.",
    .example = "grayscale",
    .lower = lower_grayscale,
    .get_error_gain = weft_get_unit_gain,
};

static const weft_stage *lower_saturation(weft_builder *builder, const weft_node *node,
                                          const weft_stage *const *inputs) {
    if (inputs[0]->channels < 3)
        return inputs[0];
    return weft_add_point_stage(
        builder, inputs[0], inputs[0]->channels,
        &(weft_function){"saturation", "color.cl", .scope = WEFT_SCOPE_PIXEL,
                         .numbers = WEFT_FLOATS(weft_node_get_number(node, "amount"))});
}

const weft_filter weft_filter_saturation = {
    .name = "saturation",
    .summary = "make colours stronger or weaker",
    .definition = "L + amount * (v - L), with L as in grayscale.",
    .example = "saturation amount=1.8",
    .params = (const weft_param[]){{"amount", WEFT_PARAM_NUMBER, "0 is gray; 1 changes nothing",
                                    .min = -WEFT_PARAM_LIMIT, .max = WEFT_PARAM_LIMIT},
                                   {0}},
    .lower = lower_saturation,
    .get_error_gain = weft_get_amount_gain,
};

static weft_status check_matrix(weft_node *node, weft_arena *, weft_error *error) {
    const weft_value *matrix = weft_node_get_value(node, "matrix");
    int rows = matrix->count / matrix->columns;
    if (rows != 3 || matrix->columns < 3)
        return weft_fail(error, WEFT_ERROR_PIPELINE,
                         "'matrix' must have 3 rows of 3 or 4 numbers, not %d of %d", rows,
                         matrix->columns);
    return WEFT_OK;
}

const weft_stage *weft_add_color_matrix(weft_builder *builder, const weft_stage *input,
                                        const float rows[12]) {
    return weft_add_point_stage(builder, input, weft_channels_add_color(input->channels),
                                &(weft_function){"color_matrix", "color.cl",
                                                 .scope = WEFT_SCOPE_PIXEL, .table = {rows, 12}});
}

static const weft_stage *lower_color_matrix(weft_builder *builder, const weft_node *node,
                                            const weft_stage *const *inputs) {
    const weft_value *matrix = weft_node_get_value(node, "matrix");
    float rows[12] = {0};
    for (int i = 0; i < matrix->count; i++)
        rows[i / matrix->columns * 4 + i % matrix->columns] = (float)matrix->numbers[i];
    return weft_add_color_matrix(builder, inputs[0], rows);
}

// The maximum sum of magnitudes over the first `columns` entries of a row.
static double get_max_row_sum(const weft_value *matrix, int columns) {
    double max_sum = 0;
    for (int row = 0; row < 3; row++) {
        double sum = 0;
        for (int c = 0; c < columns; c++)
            sum += fabs(matrix->numbers[row * matrix->columns + c]);
        max_sum = fmax(max_sum, sum);
    }
    return max_sum;
}

static double get_matrix_gain(const weft_node *node) {
    return get_max_row_sum(weft_node_get_value(node, "matrix"), 3);
}

static double get_matrix_magnitude(const weft_node *node, double input_magnitude) {
    const weft_value *matrix = weft_node_get_value(node, "matrix");
    return get_max_row_sum(matrix, matrix->columns) * input_magnitude;
}

const weft_filter weft_filter_color_matrix = {
    .name = "color_matrix",
    .summary = "mix the colour channels",
    .definition = "matrix * RGB, plus the fourth column if there is one. Gray becomes RGB.",
    .example = "color_matrix matrix=[[0.39,0.77,0.19],[0.35,0.69,0.17],[0.27,0.53,0.13]]",
    .params =
        (const weft_param[]){{"matrix", WEFT_PARAM_MATRIX, "3 rows of 3, or of 4 with an offset",
                              .min = -WEFT_PARAM_LIMIT, .max = WEFT_PARAM_LIMIT, .max_count = 4},
                             {0}},
    .prepare = check_matrix,
    .lower = lower_color_matrix,
    .get_error_gain = get_matrix_gain,
    .get_max_magnitude = get_matrix_magnitude,
};

static const weft_stage *lower_hue_rotate(weft_builder *builder, const weft_node *node,
                                          const weft_stage *const *inputs) {
    static const double luma[] = {0.213, 0.715, 0.072};
    static const double sine_terms[3][3] = {
        {-0.213, -0.715, 0.928}, {0.143, 0.140, -0.283}, {-0.787, 0.715, 0.072}};
    if (inputs[0]->channels < 3)
        return inputs[0];
    double angle = weft_node_get_number(node, "degrees") * M_PI / 180;
    float rows[12] = {0};
    for (int row = 0; row < 3; row++)
        for (int c = 0; c < 3; c++)
            rows[4 * row + c] = (float)(luma[c] + cos(angle) * ((row == c) - luma[c]) +
                                        sin(angle) * sine_terms[row][c]);
    return weft_add_color_matrix(builder, inputs[0], rows);
}

static double get_hue_rotate_gain(const weft_node *) {
    return 2.6; // the maximum row sum of magnitudes, over all angles
}

const weft_filter weft_filter_hue_rotate = {
    .name = "hue_rotate",
    .summary = "turn colours round the colour wheel",
    .definition = "The matrix of CSS's hue-rotate(), which keeps luminance. It is not a shift of "
                  "HSV's hue.",
    .example = "hue_rotate degrees=120",
    .params = (const weft_param[]){{"degrees", WEFT_PARAM_NUMBER, "120 takes red towards green",
                                    .min = -360, .max = 360},
                                   {0}},
    .lower = lower_hue_rotate,
    .get_error_gain = get_hue_rotate_gain,
};

static const weft_stage *lower_vignette(weft_builder *builder, const weft_node *node,
                                        const weft_stage *const *inputs) {
    const int *size = inputs[0]->size;
    double x_step = M_SQRT2 / size[WEFT_X];
    double y_step = M_SQRT2 / size[WEFT_Y];
    return weft_add_point_stage(
        builder, inputs[0], inputs[0]->channels,
        &(weft_function){"vignette", "color.cl", .positional = true,
                         .numbers = WEFT_FLOATS(x_step, (x_step - M_SQRT2) / 2, y_step,
                                                (y_step - M_SQRT2) / 2,
                                                weft_node_get_number(node, "radius"),
                                                1 / weft_node_get_number(node, "softness"),
                                                weft_node_get_number(node, "amount"))});
}

static double get_vignette_gain(const weft_node *node) {
    return fmax(1 - weft_node_get_number(node, "amount"), 1);
}

const weft_filter weft_filter_vignette = {
    .name = "vignette",
    .summary = "darken the corners",
    .definition = "v * (1 - amount * smoothstep(radius, radius + softness, d)). d is 0 at the "
                  "centre and 1 at the corners, and constant on ellipses of the image's shape.",
    .example = "vignette amount=0.8",
    .params =
        (const weft_param[]){{"amount", WEFT_PARAM_NUMBER, "1 fades to black; below 0 brightens",
                              "0.5", .min = -4, .max = 1},
                             {"radius", WEFT_PARAM_NUMBER, "where it begins", "0.4", .max = 1},
                             {"softness", WEFT_PARAM_NUMBER,
                              "how far it takes to reach its full amount", "0.6", .min = 0.01,
                              .max = 2},
                             {0}},
    .lower = lower_vignette,
    .get_error_gain = get_vignette_gain,
};

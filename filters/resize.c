#include "filters.h"

#include <math.h>

enum { INSIDE, COVER, FILL };
enum { LANCZOS3, CUBIC, MITCHELL, LINEAR, BOX, NEAREST };

static double evaluate_lanczos3(double distance) {
    // sin(3t) = sin(t) * (3 - 4 sin(t)^2) saves the second sine.
    double t = M_PI * distance / 3;
    double sine = sin(t);
    return fabs(t) < 1e-9 ? 1 : sine * sine * (3 - 4 * sine * sine) / (3 * t * t);
}

// Mitchell and Netravali's family of cubics.
static double evaluate_bicubic(double distance, double b, double c) {
    double d = fabs(distance);
    if (d < 1)
        return ((12 - 9 * b - 6 * c) * d + (12 * b + 6 * c - 18)) * d * d + 6 - 2 * b;
    return (((-b - 6 * c) * d + 6 * b + 30 * c) * d - 12 * b - 48 * c) * d + 8 * b + 24 * c;
}

static double evaluate_catmull_rom(double distance) {
    return evaluate_bicubic(distance, 0, 0.5);
}

static double evaluate_mitchell(double distance) {
    return evaluate_bicubic(distance, 1.0 / 3, 1.0 / 3);
}

static double evaluate_triangle(double distance) {
    return 1 - fabs(distance);
}

// A pixel on the boundary of two boxes belongs to the first, whatever rounding does.
static double evaluate_box(double distance) {
    return distance > -0.5 + 1e-9;
}

static const struct {
    double (*shape)(double);
    double support;
} kernels[] = {{evaluate_lanczos3, 3},
               {evaluate_catmull_rom, 2},
               {evaluate_mitchell, 2},
               {evaluate_triangle, 1},
               {evaluate_box, 0.5}};

// Along each axis the image is scaled to `scaled` pixels, and the middle `cropped` of them are
// kept.
typedef struct resize_dimensions {
    double scaled[2], cropped[2];
} resize_dimensions;

// The epsilon makes an exact half round up even if the product falls just short of it.
static double scale_dimension(int dimension, double scale) {
    return fmax(floor(dimension * scale + 0.5 + 1e-9), 1);
}

static resize_dimensions compute_dimensions(const weft_node *node, const int size[2]) {
    double requested[2] = {weft_node_get_number(node, "width"),
                           weft_node_get_number(node, "height")};
    double x_scale = requested[WEFT_X] / size[WEFT_X];
    double y_scale = requested[WEFT_Y] / size[WEFT_Y];
    int fit = x_scale > 0 && y_scale > 0 ? weft_node_get_value(node, "fit")->choice : INSIDE;
    double scale = fit == INSIDE && x_scale > 0 && y_scale > 0 ? fmin(x_scale, y_scale)
                                                               : fmax(x_scale, y_scale);
    if (weft_node_has_value(node, "scale"))
        scale = weft_node_get_number(node, "scale");

    resize_dimensions result;
    for (int axis = 0; axis < 2; axis++) {
        double scaled = fit == FILL ? requested[axis] : scale_dimension(size[axis], scale);
        result.scaled[axis] =
            weft_node_get_number(node, "enlarge") ? scaled : fmin(scaled, size[axis]);
        result.cropped[axis] = fmin(result.scaled[axis], fit == COVER ? requested[axis] : INFINITY);
    }
    return result;
}

static double get_crop_offset(const resize_dimensions *dimensions, weft_axis axis) {
    return floor((dimensions->scaled[axis] - dimensions->cropped[axis]) / 2);
}

static const weft_stage *add_nearest_remap(weft_builder *builder, const weft_stage *input,
                                           const resize_dimensions *dimensions) {
    weft_remap remap = {0};
    for (int axis = 0; axis < 2; axis++) {
        int count = (int)dimensions->cropped[axis];
        int *indices = weft_builder_alloc(builder, count, sizeof(int));
        for (int i = 0; indices && i < count; i++)
            indices[i] = (int)((get_crop_offset(dimensions, axis) + i + 0.5) * input->size[axis] /
                               dimensions->scaled[axis]);
        remap.indices[axis] = (weft_ints){indices, count};
    }
    return weft_add_remap(builder, input, &remap);
}

static weft_sampling make_sampling(int kernel, const weft_stage *input,
                                   const resize_dimensions *dimensions, weft_axis axis) {
    double step = input->size[axis] / dimensions->scaled[axis];
    double scale = fmax(step, 1);
    return (weft_sampling){.size = (int)dimensions->cropped[axis],
                           .first = (get_crop_offset(dimensions, axis) + 0.5) * step - 0.5,
                           .step = step,
                           .shape = kernels[kernel].shape,
                           .scale = scale,
                           .support_radius = kernels[kernel].support * scale};
}

const weft_stage *weft_add_scale(weft_builder *builder, const weft_stage *input, double scale) {
    resize_dimensions dimensions;
    weft_sampling sampling[2];
    for (int axis = 0; axis < 2; axis++) {
        dimensions.cropped[axis] = dimensions.scaled[axis] =
            scale_dimension(input->size[axis], scale);
        sampling[axis] = make_sampling(LANCZOS3, input, &dimensions, axis);
    }
    return weft_add_resample(builder, input, sampling, WEFT_BORDER_REPEAT);
}

const weft_stage *weft_reject_size(weft_builder *builder, double width, double height) {
    return weft_builder_reject(builder, "%.0fx%.0f is larger than the limit of %d pixels a side",
                               width, height, WEFT_MAX_DIMENSION);
}

static const weft_stage *lower_resize(weft_builder *builder, const weft_node *node,
                                      const weft_stage *const *inputs) {
    const weft_stage *stage = inputs[0];
    resize_dimensions dimensions = compute_dimensions(node, stage->size);
    if (dimensions.cropped[WEFT_X] > WEFT_MAX_DIMENSION ||
        dimensions.cropped[WEFT_Y] > WEFT_MAX_DIMENSION)
        return weft_reject_size(builder, dimensions.cropped[WEFT_X], dimensions.cropped[WEFT_Y]);
    int kernel = weft_node_get_value(node, "kernel")->choice;
    if (kernel == NEAREST)
        return add_nearest_remap(builder, stage, &dimensions);

    weft_sampling sampling[] = {make_sampling(kernel, stage, &dimensions, WEFT_X),
                                make_sampling(kernel, stage, &dimensions, WEFT_Y)};
    sampling[WEFT_X].enlarges = weft_node_get_number(node, "scale") > 1;
    bool linear_light = weft_node_get_number(node, "linear_light");
    if (linear_light)
        stage = weft_add_transfer_decoding(builder, stage);
    stage =
        weft_add_resample_before_orientation(builder, stage, sampling, weft_node_get_border(node));
    if (linear_light)
        stage = weft_add_transfer_encoding(builder, stage, inputs[0]->profile);
    return stage;
}

// A reduced decode averages gamma-encoded values, and softens what a sharp-edged kernel keeps.
static double get_downscale_factor(const weft_node *node, const int size[2]) {
    if (weft_node_get_value(node, "kernel")->choice >= LINEAR ||
        weft_node_get_number(node, "linear_light") ||
        weft_node_get_border(node) != WEFT_BORDER_REPEAT)
        return 1;
    resize_dimensions dimensions = compute_dimensions(node, size);
    return fmin(size[WEFT_X] / dimensions.scaled[WEFT_X], size[WEFT_Y] / dimensions.scaled[WEFT_Y]);
}

static weft_status check_size(weft_node *node, weft_arena *, weft_error *error) {
    bool sized = weft_node_has_value(node, "width") || weft_node_has_value(node, "height");
    if (sized == weft_node_has_value(node, "scale"))
        return weft_fail(error, WEFT_ERROR_PIPELINE,
                         "give either 'width' and/or 'height', or 'scale'");
    return WEFT_OK;
}

static const weft_param params[] = {
    {"width", WEFT_PARAM_INTEGER, "in pixels", .optional = true, .min = 1,
     .max = WEFT_MAX_DIMENSION},
    {"height", WEFT_PARAM_INTEGER, "in pixels", .optional = true, .min = 1,
     .max = WEFT_MAX_DIMENSION},
    {"scale", WEFT_PARAM_NUMBER, "a factor, in place of a size", .optional = true, .min = 1e-6,
     .max = 1000},
    {"fit", WEFT_PARAM_CHOICE, "how the image meets both a width and a height", "\"inside\"",
     .choices = (const char *const[]){"inside", "cover", "fill", nullptr}},
    {"kernel", WEFT_PARAM_CHOICE, "how pixels are weighted", "\"lanczos3\"",
     .choices = (const char *const[]){"lanczos3", "cubic", "mitchell", "linear", "box", "nearest",
                                      nullptr}},
    {"enlarge", WEFT_PARAM_BOOLEAN, "whether a smaller image grows", .fallback = "true"},
    {"linear_light", WEFT_PARAM_BOOLEAN, "average linear light instead of stored samples",
     .fallback = "false"},
    WEFT_BORDER_PARAM,
    {0},
};

const weft_filter weft_filter_resize = {
    .name = "resize",
    .summary = "scale to another size",
    .definition = "inside keeps the proportions and fits within the size, cover fills it and keeps "
                  "the middle, and fill stretches. With only a width or a height, the proportions "
                  "are kept. Sizes round to nearest and are at least 1. Pixel centres are aligned, "
                  "and the kernel widens when shrinking. cubic is Catmull-Rom.",
    .example = "resize width=100 height=100 fit=cover",
    .params = params,
    .prepare = check_size,
    .lower = lower_resize,
    .get_downscale_factor = get_downscale_factor,
    .get_error_gain = weft_get_unit_gain,
};

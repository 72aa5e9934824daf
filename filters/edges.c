// Edges from second derivatives, and as thin lines.
#include "filters.h"

#include "plan/neighborhoods.h"

static const weft_stage *lower_laplacian(weft_builder *builder, const weft_node *node,
                                         const weft_stage *const *inputs) {
    weft_window window = {
        .radius = {1, 1},
        .border = weft_node_get_border(node),
        .function = {"laplacian", "neighborhood.cl",
                     .constants = WEFT_INTS(weft_node_get_integer(node, "diagonals"))},
    };
    return weft_add_window(builder, inputs[0], &window);
}

static double get_laplacian_gain(const weft_node *node) {
    return weft_node_get_integer(node, "diagonals") ? 16 : 8;
}

const weft_filter weft_filter_laplacian = {
    .name = "laplacian",
    .summary = "find fine detail",
    .definition =
        "For each colour channel, the sum of the 4 nearest neighbours minus 4 * v, or of "
        "all 8 minus 8 * v. It is negative on the bright side of an edge. Alpha stays as it is.",
    .example = "laplacian | linear gain=2 offset=0.5",
    .params = (const weft_param[]){{"diagonals", WEFT_PARAM_BOOLEAN, "take 8 neighbours",
                                    .fallback = "false"},
                                   WEFT_BORDER_PARAM,
                                   {0}},
    .lower = lower_laplacian,
    .get_error_gain = get_laplacian_gain,
};

// The maximum Sobel magnitude of samples within 0..1 is sqrt(4 ^ 2 + 2 ^ 2).
static constexpr double MAX_GRADIENT = 4.5;

static weft_status check_thresholds(weft_node *node, weft_arena *, weft_error *error) {
    if (weft_node_get_number(node, "low") > weft_node_get_number(node, "high"))
        return weft_fail(error, WEFT_ERROR_PIPELINE, "'low' (%g) must not be above 'high' (%g)",
                         weft_node_get_number(node, "low"), weft_node_get_number(node, "high"));
    return WEFT_OK;
}

static const weft_stage *lower_canny(weft_builder *builder, const weft_node *node,
                                     const weft_stage *const *inputs) {
    weft_border border = weft_node_get_border(node);
    weft_check_sample_scale(builder, inputs[0], "high", weft_node_get_number(node, "high"),
                            MAX_GRADIENT * node->max_input_magnitude);
    // On gray, both a black and a white mark keep their outlines.
    const weft_stage *gray =
        weft_add_grayscale(builder, weft_add_without_extra_band(builder, inputs[0]));
    gray = weft_add_flatten(builder, gray, (float[]){0.5F, 0.5F, 0.5F});
    const weft_stage *smooth =
        weft_add_gaussian(builder, gray, weft_node_get_number(node, "sigma"), border, true);
    weft_window gradient = {{1, 1}, border, .function = {"encode_gradient", .file = "canny.cl"}};
    weft_window suppression = {
        {1, 1},
        .function = {"suppress_non_maxima", "canny.cl",
                     .numbers = WEFT_FLOATS(weft_node_get_number(node, "low"),
                                            weft_node_get_number(node, "high"))}};
    return weft_add_hysteresis(
        builder,
        weft_add_window(builder, weft_add_window(builder, smooth, &gradient), &suppression));
}

const weft_filter weft_filter_canny = {
    .name = "canny",
    .summary = "trace edges as thin lines",
    .definition =
        "One channel: 1 on edges, else 0. It blurs the luminance, with transparency as "
        "mid-gray, and takes sobel's magnitude. A ridge is where that peaks along the "
        "gradient, rounded to 45 degrees. Edges are the ridges above high, and those "
        "above low that a chain of any length joins to them, diagonals included. With "
        "sigma 0 it is OpenCV's with L2gradient and thresholds over 255, but for ties and "
        "the outermost pixels. However large the image, it holds two bytes for each pixel.",
    .example = "canny low=0.1 high=0.3",
    .params =
        (const weft_param[]){
            {"sigma", WEFT_PARAM_NUMBER, "of the blur, in pixels", "1.4", .max = 100},
            {"low", WEFT_PARAM_NUMBER, "an edge goes on while it is steeper than this", "0.1",
             .max = WEFT_PARAM_LIMIT},
            {"high", WEFT_PARAM_NUMBER, "an edge must somewhere be steeper than this", "0.2",
             .max = WEFT_PARAM_LIMIT},
            WEFT_BORDER_PARAM,
            {0}},
    .prepare = check_thresholds,
    .lower = lower_canny,
    .get_max_magnitude = weft_get_unit_magnitude,
};

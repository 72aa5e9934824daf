// The mean of a square, and the threshold that is built on it.
#include "filters.h"

#include "plan/neighborhoods.h"

static const weft_stage *lower_box_blur(weft_builder *builder, const weft_node *node,
                                        const weft_stage *const *inputs) {
    return weft_add_box_mean(builder, inputs[0], weft_node_get_integer(node, "radius"),
                             weft_node_get_border(node));
}

const weft_filter weft_filter_box_blur = {
    .name = "box_blur",
    .summary = "blur evenly over a square",
    .definition = "The mean of the square of 2 * radius + 1 pixels a side.",
    .example = "box_blur radius=4",
    .params = (const weft_param[]){WEFT_RADIUS_PARAM(nullptr, WEFT_MAX_WINDOW_RADIUS),
                                   WEFT_BORDER_PARAM,
                                   {0}},
    .lower = lower_box_blur,
    .get_error_gain = weft_get_unit_gain,
};

enum { MEAN, GAUSSIAN };

static const weft_stage *lower_adaptive_threshold(weft_builder *builder, const weft_node *node,
                                                  const weft_stage *const *inputs) {
    int radius = weft_node_get_integer(node, "radius");
    weft_border border = weft_node_get_border(node);
    const weft_stage *mean = inputs[0];
    if (weft_node_get_value(node, "method")->choice == GAUSSIAN)
        mean = weft_add_gaussian(builder, mean, radius / 3.0, border, true);
    else if (radius > 0)
        mean = weft_add_sliding_window(builder, mean, WEFT_REDUCE_MEAN, radius, border);
    return weft_add_combine_stage(
        builder, (const weft_stage *[]){inputs[0], mean}, 2, inputs[0]->channels,
        &(weft_function){"above_mean", "neighborhood.cl",
                         .numbers = WEFT_FLOATS(weft_node_get_number(node, "offset"))});
}

const weft_filter weft_filter_adaptive_threshold = {
    .name = "adaptive_threshold",
    .summary = "make each channel black or white, however uneven the light",
    .definition = "1 where v > m - offset, else 0, where m is box_blur(v), or gaussian_blur(v) "
                  "with a sigma of radius / 3. Alpha stays as it is. Unlike OpenCV's, it does not "
                  "round m.",
    .example = "grayscale | adaptive_threshold radius=12 offset=0.03",
    .params =
        (const weft_param[]){
            WEFT_RADIUS_PARAM("15", WEFT_MAX_WINDOW_RADIUS),
            {"offset", WEFT_PARAM_NUMBER, "how far under the mean black begins; white is 1", "0.04",
             .min = -1, .max = 1},
            {"method", WEFT_PARAM_CHOICE, "how the neighbours are weighted", "\"mean\"",
             .choices = (const char *const[]){"mean", "gaussian", nullptr}},
            WEFT_BORDER_PARAM,
            {0}},
    .lower = lower_adaptive_threshold,
    .get_max_magnitude = weft_get_unit_magnitude,
};

// Filters that select one of a square's samples by its rank.
#include "filters.h"

#include "plan/neighborhoods.h"

static const weft_stage *add_extremum(weft_builder *builder, const weft_node *node,
                                      const weft_stage *input, weft_reduce_op op) {
    return weft_add_extremum(builder, input, op, weft_node_get_integer(node, "radius"),
                             weft_node_get_border(node));
}

static const weft_param square_params[] = {
    WEFT_RADIUS_PARAM("1", WEFT_MAX_WINDOW_RADIUS), WEFT_BORDER_PARAM, {0}};

static const weft_stage *lower_erode(weft_builder *builder, const weft_node *node,
                                     const weft_stage *const *inputs) {
    return add_extremum(builder, node, inputs[0], WEFT_REDUCE_MIN);
}

const weft_filter weft_filter_erode = {
    .name = "erode",
    .summary = "shrink what is bright",
    .definition =
        "The minimum of each channel, alpha too, over the square of 2 * radius + 1 pixels a side.",
    .example = "erode radius=2",
    .params = square_params,
    .lower = lower_erode,
    .get_error_gain = weft_get_unit_gain,
};

static const weft_stage *lower_dilate(weft_builder *builder, const weft_node *node,
                                      const weft_stage *const *inputs) {
    return add_extremum(builder, node, inputs[0], WEFT_REDUCE_MAX);
}

const weft_filter weft_filter_dilate = {
    .name = "dilate",
    .summary = "grow what is bright",
    .definition =
        "The maximum of each channel, alpha too, over the square of 2 * radius + 1 pixels a side.",
    .example = "dilate radius=2",
    .params = square_params,
    .lower = lower_dilate,
    .get_error_gain = weft_get_unit_gain,
};

static const weft_stage *lower_open(weft_builder *builder, const weft_node *node,
                                    const weft_stage *const *inputs) {
    return add_extremum(builder, node, lower_erode(builder, node, inputs), WEFT_REDUCE_MAX);
}

const weft_filter weft_filter_open = {
    .name = "open",
    .summary = "remove small bright specks",
    .definition = "erode, and then dilate.",
    .example = "open radius=3",
    .params = square_params,
    .lower = lower_open,
    .get_error_gain = weft_get_unit_gain,
};

static const weft_stage *lower_close(weft_builder *builder, const weft_node *node,
                                     const weft_stage *const *inputs) {
    return add_extremum(builder, node, lower_dilate(builder, node, inputs), WEFT_REDUCE_MIN);
}

const weft_filter weft_filter_close = {
    .name = "close",
    .summary = "remove small dark specks",
    .definition = "dilate, and then erode.",
    .example = "close radius=3",
    .params = square_params,
    .lower = lower_close,
    .get_error_gain = weft_get_unit_gain,
};

static const weft_stage *lower_median(weft_builder *builder, const weft_node *node,
                                      const weft_stage *const *inputs) {
    return weft_add_median(builder, inputs[0], weft_node_get_integer(node, "radius"),
                           weft_node_get_border(node));
}

const weft_filter weft_filter_median = {
    .name = "median",
    .summary = "remove specks and keep edges",
    .definition = "The median of each channel, alpha too, over the square of 2 * radius + 1 pixels "
                  "a side. It is exact at every depth.",
    .example = "median radius=3",
    .params = (const weft_param[]){WEFT_RADIUS_PARAM("1", WEFT_MAX_MEDIAN_RADIUS),
                                   WEFT_BORDER_PARAM,
                                   {0}},
    .lower = lower_median,
    .get_error_gain = weft_get_unit_gain,
};

// Filters that place an image on a larger one.
#include "filters.h"

#include <math.h>

// Row by row, so that a choice's remainder and quotient by 3 say where it is along each axis.
static const char *const gravities[] = {"northwest", "north", "northeast", "west", "center", "east",
                                        "southwest", "south", "southeast", nullptr};

// The part of `free_space` that precedes the image. `offset` moves the image inward from an edge,
// or forward from the center.
static int get_gravity_offset(const weft_node *node, weft_axis axis, int free_space, int offset) {
    int choice = weft_node_get_value(node, "gravity")->choice;
    int side = axis == WEFT_X ? choice % 3 : choice / 3;
    return side == 2 ? free_space - offset : (int)floor(free_space * side / 2.0) + offset;
}

static weft_status check_pad(weft_node *node, weft_arena *, weft_error *error) {
    if (weft_node_has_value(node, "background") && weft_node_has_value(node, "border"))
        return weft_fail(error, WEFT_ERROR_PIPELINE, "give 'background' or 'border', not both");
    return WEFT_OK;
}

static int get_margin(const weft_node *node, const char *side) {
    return weft_node_get_integer(node, weft_node_has_value(node, side) ? side : "margin");
}

static const weft_stage *lower_pad(weft_builder *builder, const weft_node *node,
                                   const weft_stage *const *inputs) {
    int before[] = {get_margin(node, "left"), get_margin(node, "top")};
    int after[] = {get_margin(node, "right"), get_margin(node, "bottom")};
    int size[] = {weft_node_get_integer(node, "width"), weft_node_get_integer(node, "height")};
    for (int axis = 0; axis < 2; axis++) {
        int padded = before[axis] + inputs[0]->size[axis] + after[axis];
        size[axis] = weft_max(size[axis], padded);
        before[axis] += get_gravity_offset(node, axis, size[axis] - padded, 0);
        after[axis] = size[axis] - before[axis] - inputs[0]->size[axis];
    }
    if (weft_max(size[WEFT_X], size[WEFT_Y]) > WEFT_MAX_DIMENSION)
        return weft_reject_size(builder, size[WEFT_X], size[WEFT_Y]);
    if (weft_node_has_value(node, "border"))
        return weft_add_padding(builder, inputs[0], before, after, weft_node_get_border(node),
                                nullptr);
    float background[4];
    weft_node_get_background(builder, node, inputs[0], background);
    return weft_add_padding(builder, inputs[0], before, after, WEFT_BORDER_ZERO, background);
}

#define PIXEL_COUNT_PARAM(name, help)                                                              \
    {name, WEFT_PARAM_INTEGER, help, .optional = true, .max = WEFT_MAX_DIMENSION}

const weft_filter weft_filter_pad = {
    .name = "pad",
    .summary = "add margins, or extend to a size",
    .definition = "Adds the margins, and then whatever more it takes to reach width and height; "
                  "nothing is ever cut off. An odd pixel goes to the right or the bottom.",
    .example = "pad margin=12 bottom=30 background=white",
    .params =
        (const weft_param[]){{"margin", WEFT_PARAM_INTEGER, "pixels to add on each side", "0",
                              .max = WEFT_MAX_DIMENSION},
                             PIXEL_COUNT_PARAM("left", "in place of the margin on that side"),
                             PIXEL_COUNT_PARAM("top", "likewise"),
                             PIXEL_COUNT_PARAM("right", "likewise"),
                             PIXEL_COUNT_PARAM("bottom", "likewise"),
                             PIXEL_COUNT_PARAM("width", "the minimum width of the result"),
                             PIXEL_COUNT_PARAM("height", "the minimum height"),
                             {"gravity", WEFT_PARAM_CHOICE, "where the image lies in that size",
                              "\"center\"", .choices = gravities},
                             WEFT_BACKGROUND_PARAM,
                             {"border", WEFT_PARAM_CHOICE,
                              "fill with the image's own pixels instead", .optional = true,
                              .choices = weft_border_names},
                             {0}},
    .prepare = check_pad,
    .lower = lower_pad,
    .get_error_gain = weft_get_unit_gain,
};

static const weft_stage *scale_overlay(weft_builder *builder, const weft_stage *overlay,
                                       const int base[2], double fraction) {
    double scale = fraction * fmin((double)base[WEFT_X] / overlay->size[WEFT_X],
                                   (double)base[WEFT_Y] / overlay->size[WEFT_Y]);
    overlay = weft_add_scale(builder, overlay, scale);
    // The kernel overshoots at edges, and a negative alpha would draw a halo.
    return weft_add_point_stage(builder, overlay, overlay->channels,
                                &(weft_function){"lane_clamp", .scope = WEFT_SCOPE_ALL_CHANNELS,
                                                 .numbers = WEFT_FLOATS(0, 1)});
}

static const weft_stage *lower_composite(weft_builder *builder, const weft_node *node,
                                         const weft_stage *const *inputs) {
    const int *size = inputs[0]->size;
    const weft_stage *overlay = weft_add_without_extra_band(builder, inputs[1]);
    if (weft_node_has_value(node, "scale"))
        overlay = scale_overlay(builder, overlay, size, weft_node_get_number(node, "scale"));
    overlay = weft_add_profile_conversion(builder, overlay, inputs[0]->profile);

    int margin =
        (int)lround(weft_node_get_number(node, "margin") * weft_min(size[WEFT_X], size[WEFT_Y]));
    int before[2];
    int after[2];
    for (int axis = 0; axis < 2; axis++) {
        int free_space = size[axis] - overlay->size[axis];
        int offset = weft_node_get_integer(node, axis == WEFT_X ? "x" : "y");
        before[axis] = margin + get_gravity_offset(node, axis, free_space - 2 * margin, offset);
        after[axis] = free_space - before[axis];
    }
    overlay = weft_add_padding(builder, overlay, before, after, WEFT_BORDER_ZERO, (float[4]){0});
    return weft_add_blend(builder, node, inputs[0], overlay);
}

const weft_filter weft_filter_composite = {
    .name = "composite",
    .summary = "place an image, such as a watermark, on another",
    .definition = "Places top by gravity, converts it to base's colour profile, and combines the "
                  "two as blend does. The result has base's size, and what overhangs is cut off. "
                  "scale resizes top with lanczos3, keeps its proportions, and clamps it to 0..1.",
    .example = "load id=mark file=builtin:sample-mark.png | composite inputs=[\"source\",\"mark\"] "
               "gravity=southeast scale=0.4 margin=0.05 opacity=0.8",
    .params =
        (const weft_param[]){
            {"gravity", WEFT_PARAM_CHOICE, "the edge or corner that top goes to", "\"center\"",
             .choices = gravities},
            {"x", WEFT_PARAM_INTEGER, "pixels inward from that edge, or right from the centre", "0",
             .min = -WEFT_MAX_DIMENSION, .max = WEFT_MAX_DIMENSION},
            {"y", WEFT_PARAM_INTEGER, "pixels inward from that edge, or down from the centre", "0",
             .min = -WEFT_MAX_DIMENSION, .max = WEFT_MAX_DIMENSION},
            {"margin", WEFT_PARAM_NUMBER, "further inward, as a fraction of base's shorter side",
             "0", .max = 0.5},
            {"scale", WEFT_PARAM_NUMBER, "fit top inside this fraction of base's width and height",
             .optional = true, .min = 0.001, .max = 1},
            WEFT_BLEND_PARAMS,
            {0}},
    .inputs = {"base", "top"},
    .lower = lower_composite,
    .get_error_gain = weft_get_blend_gain,
    .get_max_magnitude = weft_get_blend_magnitude,
};

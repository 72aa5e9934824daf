// Filters that only move pixels.
#include "filters.h"

static weft_status check_crop(weft_node *node, weft_arena *, weft_error *error) {
    bool rectangle = weft_node_get_value(node, "left")->is_explicit ||
                     weft_node_get_value(node, "top")->is_explicit ||
                     weft_node_has_value(node, "width") || weft_node_has_value(node, "height");
    if (rectangle == weft_node_has_value(node, "margin"))
        return weft_fail(
            error, WEFT_ERROR_PIPELINE,
            "give either 'margin', or a rectangle by 'left', 'top', 'width' and 'height'");
    return WEFT_OK;
}

static const weft_stage *lower_crop(weft_builder *builder, const weft_node *node,
                                    const weft_stage *const *inputs) {
    static const char *const origin_params[] = {"left", "top"};
    static const char *const size_params[] = {"width", "height"};
    const int *input_size = inputs[0]->size;
    int margin = weft_node_get_integer(node, "margin");
    int origin[2];
    int size[2];
    for (int axis = 0; axis < 2; axis++) {
        origin[axis] = margin + weft_node_get_integer(node, origin_params[axis]);
        size[axis] = weft_node_has_value(node, size_params[axis])
                         ? weft_node_get_integer(node, size_params[axis])
                         : input_size[axis] - margin - origin[axis];
    }
    if (size[WEFT_X] < 1 || size[WEFT_Y] < 1)
        return weft_builder_reject(builder, "nothing is left of the %dx%d image from %d,%d on",
                                   input_size[WEFT_X], input_size[WEFT_Y], origin[WEFT_X],
                                   origin[WEFT_Y]);
    if (origin[WEFT_X] + size[WEFT_X] > input_size[WEFT_X] ||
        origin[WEFT_Y] + size[WEFT_Y] > input_size[WEFT_Y])
        return weft_builder_reject(
            builder, "the %dx%d rectangle at %d,%d reaches outside the %dx%d image", size[WEFT_X],
            size[WEFT_Y], origin[WEFT_X], origin[WEFT_Y], input_size[WEFT_X], input_size[WEFT_Y]);
    return weft_add_view(builder, inputs[0], origin, size);
}

const weft_filter weft_filter_crop = {
    .name = "crop",
    .summary = "keep a rectangle",
    .definition = "The given rectangle, which must lie inside the image, or the image less a "
                  "margin on every side.",
    .example = "crop margin=20",
    .params =
        (const weft_param[]){
            {"left", WEFT_PARAM_INTEGER, "the first column", "0", .max = WEFT_MAX_DIMENSION},
            {"top", WEFT_PARAM_INTEGER, "the first row", "0", .max = WEFT_MAX_DIMENSION},
            {"width", WEFT_PARAM_INTEGER, "how many columns; all the rest if left out",
             .optional = true, .min = 1, .max = WEFT_MAX_DIMENSION},
            {"height", WEFT_PARAM_INTEGER, "how many rows; all the rest if left out",
             .optional = true, .min = 1, .max = WEFT_MAX_DIMENSION},
            {"margin", WEFT_PARAM_INTEGER, "pixels to remove from each side", .optional = true,
             .max = WEFT_MAX_DIMENSION},
            {0}},
    .prepare = check_crop,
    .lower = lower_crop,
    .get_error_gain = weft_get_unit_gain,
};

static const weft_stage *lower_flip(weft_builder *builder, const weft_node *node,
                                    const weft_stage *const *inputs) {
    return weft_add_orientation(builder, inputs[0],
                                weft_node_get_value(node, "axis")->choice == 0 ? 2 : 4);
}

const weft_filter weft_filter_flip = {
    .name = "flip",
    .summary = "mirror",
    .definition = "horizontal swaps left and right; vertical swaps top and bottom.",
    .example = "flip axis=horizontal",
    .params =
        (const weft_param[]){{"axis", WEFT_PARAM_CHOICE, "which way", "\"horizontal\"",
                              .choices = (const char *const[]){"horizontal", "vertical", nullptr}},
                             {0}},
    .lower = lower_flip,
    .get_error_gain = weft_get_unit_gain,
};

#include "filters.h"

#include "../kernels/blend.h"

#include <math.h>

const char *const weft_blend_modes[] = {[BLEND_NORMAL] = "normal",
                                        [BLEND_ADD] = "add",
                                        [BLEND_SUBTRACT] = "subtract",
                                        [BLEND_DIFFERENCE] = "difference",
                                        [BLEND_MULTIPLY] = "multiply",
                                        [BLEND_SCREEN] = "screen",
                                        [BLEND_OVERLAY] = "overlay",
                                        [BLEND_MIN] = "min",
                                        [BLEND_MAX] = "max",
                                        [BLEND_DIVIDE] = "divide",
                                        nullptr};

static const weft_stage *add_blend_stage(weft_builder *builder, const weft_node *node,
                                         const weft_stage *base, const weft_stage *top) {
    int channels = base->channels;
    return weft_add_combine_stage(
        builder, (const weft_stage *[]){base, top}, 2,
        top->channels < 3 ? channels : weft_channels_add_color(channels),
        &(weft_function){"blend", "blend.cl", .scope = WEFT_SCOPE_PIXEL, .overlays = true,
                         .constants = WEFT_INTS(weft_node_get_value(node, "mode")->choice,
                                                weft_has_alpha(channels)),
                         .numbers = WEFT_FLOATS(weft_node_get_number(node, "opacity"))});
}

const weft_stage *weft_add_blend(weft_builder *builder, const weft_node *node,
                                 const weft_stage *base, const weft_stage *top) {
    const weft_stage *result =
        add_blend_stage(builder, node, weft_add_without_extra_band(builder, base), top);
    if (!base->color.has_extra_band)
        return result;
    return weft_add_with_extra_band(builder, result, weft_add_extra_band_as_gray(builder, base));
}

static const weft_stage *add_mask(weft_builder *builder, const weft_stage *input,
                                  const weft_stage *mask) {
    mask = weft_add_grayscale(builder, weft_add_without_extra_band(builder, mask));
    return weft_add_combine_stage(
        builder, (const weft_stage *[]){input, mask}, 2, weft_channels_add_alpha(input->channels),
        &(weft_function){"apply_mask", "blend.cl", .scope = WEFT_SCOPE_PIXEL});
}

static const weft_stage *lower_blend(weft_builder *builder, const weft_node *node,
                                     const weft_stage *const *inputs) {
    const weft_stage *top = weft_add_profile_conversion(
        builder, weft_add_without_extra_band(builder, inputs[1]), inputs[0]->profile);
    if (inputs[2])
        top = add_mask(builder, top, inputs[2]);
    return weft_add_blend(builder, node, inputs[0], top);
}

double weft_get_blend_gain(const weft_node *node) {
    int mode = weft_node_get_value(node, "mode")->choice;
    return mode == BLEND_DIVIDE ? INFINITY : mode == BLEND_OVERLAY ? 2 : 1;
}

double weft_get_blend_magnitude(const weft_node *node, double input_magnitude) {
    switch (weft_node_get_value(node, "mode")->choice) {
    case BLEND_ADD:
    case BLEND_SUBTRACT:
    case BLEND_DIFFERENCE:
        return 2 * input_magnitude;
    case BLEND_MULTIPLY:
    case BLEND_SCREEN:
    case BLEND_OVERLAY:
        return weft_get_curve_magnitude(node, input_magnitude);
    case BLEND_DIVIDE:
        return INFINITY;
    default:
        return input_magnitude;
    }
}

const weft_filter weft_filter_blend = {
    .name = "blend",
    .summary = "lay one image over another of the same size",
    .definition = "base + opacity * (mode(base, top) - base) on opaque images. With alpha, it is "
                  "W3C source-over compositing with that blend mode, and opacity scales top's "
                  "alpha. subtract is base - top, and divide is base / top, where a top of 0 or "
                  "less counts as 1 / 65536. A mask "
                  "scales the opacity by its gray, clamped "
                  "to 0..1, times its alpha. top is first converted to base's colour profile.",
    .example = "gaussian_blur id=soft sigma=4 | blend inputs=[\"source\",\"soft\"] mode=screen",
    .params = (const weft_param[]){WEFT_BLEND_PARAMS, {0}},
    .inputs = {"base", "top", "mask"},
    .optional_inputs = 1,
    .lower = lower_blend,
    .get_error_gain = weft_get_blend_gain,
    .get_max_magnitude = weft_get_blend_magnitude,
};

// Filters that split and merge channels.
#include "filters.h"

#include <string.h>

// In the order of select_channel in kernels/channels.cl.
static const char channel_letters[] = "rgba01";

static weft_status check_pick(weft_node *node, weft_arena *, weft_error *error) {
    const char *pick = weft_node_get_value(node, "pick")->string;
    size_t count = strspn(pick, channel_letters);
    if (count < 1 || count > 4 || pick[count])
        return weft_fail(error, WEFT_ERROR_PIPELINE,
                         "'pick' must be 1 to 4 of r, g, b, a, 0 and 1, such as \"bgr\", not '%s'",
                         pick);
    return WEFT_OK;
}

static const weft_stage *lower_channels(weft_builder *builder, const weft_node *node,
                                        const weft_stage *const *inputs) {
    const char *pick = weft_node_get_value(node, "pick")->string;
    int count = (int)strlen(pick);
    int channel_indices[4];
    for (int c = 0; c < 4; c++)
        channel_indices[c] =
            (int)(strchr(channel_letters, pick[weft_min(c, count - 1)]) - channel_letters);
    return weft_add_point_stage(
        builder, inputs[0], count,
        &(weft_function){"swizzle_pixel_channels", "channels.cl", .scope = WEFT_SCOPE_PIXEL,
                         .constants = {channel_indices, 4}, .selects_channels = true});
}

const weft_filter weft_filter_channels = {
    .name = "channels",
    .summary = "pick and reorder channels",
    .definition = "One channel for each letter, so that one gives gray, two gray and alpha, three "
                  "RGB and four RGBA. Gray has r = g = b, and an image without alpha has a = 1.",
    .example = "channels pick=bgr",
    .params = (const weft_param[]){{"pick", WEFT_PARAM_STRING,
                                    .help = "1 to 4 of r, g, b and a, or 0 and 1 for constants"},
                                   {0}},
    .prepare = check_pick,
    .lower = lower_channels,
    .get_error_gain = weft_get_unit_gain,
};

static const weft_stage *lower_merge(weft_builder *builder, const weft_node *node,
                                     const weft_stage *const *inputs) {
    // The last channel of the result is alpha, whatever that of the first input is.
    const weft_stage *first = weft_add_without_extra_band(builder, inputs[0]);
    weft_function function = {"merge_grays", "channels.cl", .scope = WEFT_SCOPE_PIXEL};
    if (node->input_count == 2) {
        const weft_stage *pair[] = {first, weft_add_grayscale(builder, inputs[1])};
        function.name = "replace_alpha";
        return weft_add_combine_stage(builder, pair, 2, weft_channels_add_alpha(first->channels),
                                      &function);
    }
    const weft_stage *grays[4] = {weft_add_grayscale(builder, first)};
    for (int c = 1; c < 4; c++)
        grays[c] = inputs[c] ? weft_add_grayscale(builder, inputs[c]) : grays[0];
    return weft_add_combine_stage(builder, grays, 4, node->input_count, &function);
}

const weft_filter weft_filter_merge = {
    .name = "merge",
    .summary = "make one image of several images' channels",
    .definition = "Two inputs give the first's colour, with the second's gray as alpha. The grays "
                  "of three become red, green and blue, and a fourth's becomes alpha. Gray is as "
                  "in grayscale, and the inputs' own alpha is ignored. They must have one size.",
    .example = "flip id=mirrored | merge inputs=[\"mirrored\",\"source\",\"source\"]",
    .inputs = {"first", "second", "third", "fourth"},
    .optional_inputs = 2,
    .lower = lower_merge,
    .get_error_gain = weft_get_unit_gain,
};

static const weft_stage *lower_flatten(weft_builder *builder, const weft_node *node,
                                       const weft_stage *const *inputs) {
    float background[4];
    weft_value_get_color(builder, weft_node_get_value(node, "background"), inputs[0], background);
    return weft_add_flatten(builder, inputs[0], background);
}

const weft_filter weft_filter_flatten = {
    .name = "flatten",
    .summary = "replace transparency with a colour",
    .definition = "background + alpha * (v - background), without alpha. v and alpha are clamped "
                  "to 0..1 first. An image without alpha stays as it is.",
    .example = "rotate degrees=10 background=transparent | flatten background=teal",
    .params = (const weft_param[]){{"background", WEFT_PARAM_COLOUR,
                                    "what shows through; its own alpha is ignored",
                                    .fallback = "\"white\""},
                                   {0}},
    .lower = lower_flatten,
    .get_error_gain = weft_get_unit_gain,
};

#include "filters.h"

#include "../kernels/tone_curves.h"

#include <math.h>

static const weft_param params[] = {
    {"black", WEFT_PARAM_NUMBERS, "the value that becomes output_black", "0", .min = -16, .max = 16,
     .max_count = 3},
    {"white", WEFT_PARAM_NUMBERS, "the value that becomes output_white", "1", .min = -16, .max = 16,
     .max_count = 3},
    {"gamma", WEFT_PARAM_NUMBERS, "above 1 brightens the mid-tones", "1", .min = 0.01, .max = 100,
     .max_count = 3},
    {"output_black", WEFT_PARAM_NUMBERS, "the darkest result", "0", .max = 1, .max_count = 3},
    {"output_white", WEFT_PARAM_NUMBERS, "the lightest result", "1", .max = 1, .max_count = 3},
    {0},
};

static double get_channel_value(const weft_node *node, const char *name, int channel) {
    const weft_value *list = weft_node_get_value(node, name);
    return list->numbers[channel % list->count];
}

static weft_status check_levels(weft_node *node, weft_arena *, weft_error *error) {
    for (int i = 0; params[i].name; i++)
        if (node->values[i].count % 2 == 0)
            return weft_fail(error, WEFT_ERROR_PIPELINE,
                             "'%s' must be one number, or three for red, green and blue, not %d",
                             params[i].name, node->values[i].count);
    for (int c = 0; c < 3; c++)
        if (get_channel_value(node, "white", c) - get_channel_value(node, "black", c) < 1e-6)
            return weft_fail(error, WEFT_ERROR_PIPELINE, "'white' (%g) must be above 'black' (%g)",
                             get_channel_value(node, "white", c),
                             get_channel_value(node, "black", c));
    return WEFT_OK;
}

static const weft_stage *lower_levels(weft_builder *builder, const weft_node *node,
                                      const weft_stage *const *inputs) {
    int channels = inputs[0]->channels;
    for (int i = 0; params[i].name; i++)
        if (node->values[i].count == 3)
            channels = weft_channels_add_color(channels);
    level_settings table[3];
    for (int c = 0; c < 3; c++) {
        double black = get_channel_value(node, "black", c);
        weft_check_sample_scale(builder, inputs[0], "black", fmax(black, 0),
                                node->max_input_magnitude);
        double range = get_channel_value(node, "white", c) - black;
        double output_black = get_channel_value(node, "output_black", c);
        table[c] = (level_settings){
            .input_scale = 1 / range,
            .input_offset = -black / range,
            .output_scale = get_channel_value(node, "output_white", c) - output_black,
            .output_offset = output_black,
            .power = weft_tabulate_power(1 / get_channel_value(node, "gamma", c), 1),
        };
    }
    return weft_add_point_stage(
        builder, inputs[0], channels,
        &(weft_function){"levels", "tone_curves.cl", .scope = WEFT_SCOPE_PIXEL, .separable = true,
                         .table = WEFT_STRUCT_TABLE(table, 3), .costly = true});
}

static double get_levels_gain(const weft_node *node) {
    double gain = 0;
    for (int c = 0; c < 3; c++) {
        double gamma = get_channel_value(node, "gamma", c);
        double input_range =
            get_channel_value(node, "white", c) - get_channel_value(node, "black", c);
        double output_range =
            get_channel_value(node, "output_white", c) - get_channel_value(node, "output_black", c);
        gain = fmax(gain, gamma > 1 ? INFINITY : fabs(output_range) / input_range / gamma);
    }
    return gain;
}

const weft_filter weft_filter_levels = {
    .name = "levels",
    .summary = "set the black point, the white point and the mid-tones",
    .definition = "output_black + (output_white - output_black) * t ^ (1 / gamma), where t is (v - "
                  "black) / (white - black), clamped to 0..1. Values run from 0 to 1, not to 255. "
                  "Each parameter is one number, or three for RGB, which turn gray into RGB.",
    .example = "levels black=0.1 white=0.85 gamma=1.2",
    .params = params,
    .prepare = check_levels,
    .lower = lower_levels,
    .get_error_gain = get_levels_gain,
    .get_max_magnitude = weft_get_unit_magnitude,
};

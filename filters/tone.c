// Filters that map each color channel's value to another.
#include "filters.h"

#include <math.h>

static const weft_stage *add_tone_curve(weft_builder *builder, const weft_stage *input,
                                        const char *name, weft_floats numbers) {
    return weft_add_point_stage(builder, input, input->channels,
                                &(weft_function){name, "tone.cl", .numbers = numbers});
}

static const weft_stage *lower_invert(weft_builder *builder, const weft_node *,
                                      const weft_stage *const *inputs) {
    return add_tone_curve(builder, inputs[0], "invert", (weft_floats){0});
}

const weft_filter weft_filter_invert = {
    .name = "invert",
    .summary = "make a negative",
    .definition = "1 - v.",
    .example = "invert",
    .lower = lower_invert,
    .get_error_gain = weft_get_unit_gain,
};

static const weft_stage *lower_contrast(weft_builder *builder, const weft_node *node,
                                        const weft_stage *const *inputs) {
    double amount = weft_node_get_number(node, "amount");
    return add_tone_curve(builder, inputs[0], "scale_and_offset",
                          (weft_floats)WEFT_FLOATS(amount, (1 - amount) / 2));
}

const weft_filter weft_filter_contrast = {
    .name = "contrast",
    .summary = "spread values around mid-gray",
    .definition = "(v - 0.5) * amount + 0.5.",
    .example = "contrast amount=1.5",
    .params = (const weft_param[]){{"amount", WEFT_PARAM_NUMBER, "1 changes nothing",
                                    .min = -WEFT_PARAM_LIMIT, .max = WEFT_PARAM_LIMIT},
                                   {0}},
    .lower = lower_contrast,
    .get_error_gain = weft_get_amount_gain,
};

static const weft_stage *lower_gamma(weft_builder *builder, const weft_node *node,
                                     const weft_stage *const *inputs) {
    return weft_add_power(builder, inputs[0], "power", 1 / weft_node_get_number(node, "gamma"), 1);
}

// Above a gamma of 1, the slope at black is infinite.
static double get_gamma_gain(const weft_node *node) {
    double gamma = weft_node_get_number(node, "gamma");
    return gamma > 1 ? INFINITY : 1 / gamma;
}

const weft_filter weft_filter_gamma = {
    .name = "gamma",
    .summary = "brighten or darken the mid-tones",
    .definition = "max(v, 0) ^ (1 / gamma).",
    .example = "gamma gamma=1.8",
    .params =
        (const weft_param[]){
            {"gamma", WEFT_PARAM_NUMBER, "above 1 brightens", .min = 0.01, .max = 100}, {0}},
    .lower = lower_gamma,
    .get_error_gain = get_gamma_gain,
    .get_max_magnitude = weft_get_curve_magnitude,
};

static const weft_stage *lower_threshold(weft_builder *builder, const weft_node *node,
                                         const weft_stage *const *inputs) {
    if (weft_node_get_value(node, "level")->choice >= 0)
        return weft_add_otsu_threshold(builder, inputs[0], node->max_input_magnitude);
    weft_check_sample_param(builder, node, inputs[0], "level");
    return add_tone_curve(builder, inputs[0], "threshold",
                          (weft_floats)WEFT_FLOATS(weft_node_get_number(node, "level")));
}

const weft_filter weft_filter_threshold = {
    .name = "threshold",
    .summary = "make each channel black or white",
    .definition = "1 where v > level, else 0. The level \"otsu\" is the one that splits the values "
                  "into the two classes with the most variance between them, or 0.5 if all are "
                  "equal. It counts all colour channels together, without fully transparent "
                  "pixels, in 65536 levels. Those span 0..1, or the actual range of a float image "
                  "and of values that may exceed 4.",
    .example = "grayscale | threshold level=otsu",
    .params = (const weft_param[]){{"level", WEFT_PARAM_NUMBER, "where white begins; white is 1",
                                    "0.5", .choices = (const char *const[]){"otsu", nullptr},
                                    .min = -WEFT_PARAM_LIMIT, .max = WEFT_PARAM_LIMIT},
                                   {0}},
    .lower = lower_threshold,
    .get_max_magnitude = weft_get_unit_magnitude,
};

// The number that a list of 1 to 4 gives channel `c` of RGBA.
static float get_channel_value(const weft_value *list, int c, float neutral) {
    if (c == 3)
        return weft_has_alpha(list->count) ? (float)list->numbers[list->count - 1] : neutral;
    return (float)list->numbers[list->count < 3 ? 0 : c];
}

static double get_max_magnitude(const weft_value *list) {
    double max = 0;
    for (int i = 0; i < list->count; i++)
        max = fmax(max, fabs(list->numbers[i]));
    return max;
}

static double get_linear_gain(const weft_node *node) {
    return get_max_magnitude(weft_node_get_value(node, "gain"));
}

static double get_linear_magnitude(const weft_node *node, double input_magnitude) {
    return get_linear_gain(node) * input_magnitude +
           get_max_magnitude(weft_node_get_value(node, "offset"));
}

const weft_stage *weft_add_gains(weft_builder *builder, const weft_stage *input, int channels,
                                 const float gains[4], const float offsets[4]) {
    float numbers[8];
    memcpy(numbers, gains, 4 * sizeof(float));
    memcpy(numbers + 4, offsets, 4 * sizeof(float));
    return weft_add_point_stage(builder, input, channels,
                                &(weft_function){"linear", "tone.cl", .scope = WEFT_SCOPE_PIXEL,
                                                 .separable = true, .numbers = {numbers, 8}});
}

static const weft_stage *lower_linear(weft_builder *builder, const weft_node *node,
                                      const weft_stage *const *inputs) {
    const weft_value *gain = weft_node_get_value(node, "gain");
    const weft_value *offset = weft_node_get_value(node, "offset");
    float gains[4], offsets[4];
    for (int c = 0; c < 4; c++) {
        gains[c] = get_channel_value(gain, c, 1);
        offsets[c] = get_channel_value(offset, c, 0);
        weft_check_offset(builder, node, inputs[0], offsets[c], get_linear_gain(node));
    }
    int channels = inputs[0]->channels;
    if (gain->count >= 3 || offset->count >= 3)
        channels = weft_channels_add_color(channels);
    return weft_add_gains(builder, inputs[0], channels, gains, offsets);
}

const weft_filter weft_filter_linear = {
    .name = "linear",
    .summary = "multiply and add",
    .definition = "v * gain + offset. One number serves every colour channel; two are for colour "
                  "and alpha, three for RGB and four for RGBA. Three or four turn gray into RGB.",
    .example = "linear gain=[1.2,1,0.8] offset=0.02",
    .params =
        (const weft_param[]){{"gain", WEFT_PARAM_NUMBERS, "what to multiply by", "1",
                              .min = -WEFT_PARAM_LIMIT, .max = WEFT_PARAM_LIMIT, .max_count = 4},
                             {"offset", WEFT_PARAM_NUMBERS, "what to add; white is 1", "0",
                              .min = -WEFT_PARAM_LIMIT, .max = WEFT_PARAM_LIMIT, .max_count = 4},
                             {0}},
    .lower = lower_linear,
    .get_error_gain = get_linear_gain,
    .get_max_magnitude = get_linear_magnitude,
};

static const weft_stage *lower_posterize(weft_builder *builder, const weft_node *node,
                                         const weft_stage *const *inputs) {
    return add_tone_curve(builder, inputs[0], "posterize",
                          (weft_floats)WEFT_FLOATS(weft_node_get_number(node, "levels") - 1));
}

const weft_filter weft_filter_posterize = {
    .name = "posterize",
    .summary = "leave each channel only a few values",
    .definition = "round(v * (levels - 1)) / (levels - 1), with v clamped to 0..1.",
    .example = "posterize levels=4",
    .params = (const weft_param[]){{"levels", WEFT_PARAM_INTEGER, "how many values are left",
                                    .min = 2, .max = 65536},
                                   {0}},
    .lower = lower_posterize,
    .get_max_magnitude = weft_get_unit_magnitude,
};

static weft_status check_range(weft_node *node, weft_arena *, weft_error *error) {
    if (weft_node_get_number(node, "min") > weft_node_get_number(node, "max"))
        return weft_fail(error, WEFT_ERROR_PIPELINE, "'min' (%g) must not be above 'max' (%g)",
                         weft_node_get_number(node, "min"), weft_node_get_number(node, "max"));
    return WEFT_OK;
}

static const weft_stage *lower_clamp(weft_builder *builder, const weft_node *node,
                                     const weft_stage *const *inputs) {
    // A negative 'min' or a 'max' above 255 is a way to leave that side unbounded.
    if (weft_node_get_number(node, "min") > 0)
        weft_check_sample_param(builder, node, inputs[0], "min");
    if (weft_node_get_number(node, "max") <= 255)
        weft_check_sample_param(builder, node, inputs[0], "max");
    return add_tone_curve(builder, inputs[0], "lane_clamp",
                          (weft_floats)WEFT_FLOATS(weft_node_get_number(node, "min"),
                                                   weft_node_get_number(node, "max")));
}

static double get_clamp_magnitude(const weft_node *node, double input_magnitude) {
    return fmax(input_magnitude,
                fmax(weft_node_get_number(node, "min"), -weft_node_get_number(node, "max")));
}

const weft_filter weft_filter_clamp = {
    .name = "clamp",
    .summary = "limit values to a range",
    .definition = "v, but at least min and at most max.",
    .example = "clamp min=0.25 max=0.7",
    .params = (const weft_param[]){{"min", WEFT_PARAM_NUMBER, "the lowest value", "0",
                                    .min = -WEFT_PARAM_LIMIT, .max = WEFT_PARAM_LIMIT},
                                   {"max", WEFT_PARAM_NUMBER, "the highest value", "1",
                                    .min = -WEFT_PARAM_LIMIT, .max = WEFT_PARAM_LIMIT},
                                   {0}},
    .prepare = check_range,
    .lower = lower_clamp,
    .get_max_magnitude = get_clamp_magnitude,
    .get_error_gain = weft_get_unit_gain,
};

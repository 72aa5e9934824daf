// Filters that multiply linear light.
#include "filters.h"

#include "../kernels/tone_curves.h"

#include "color/color_space.h"
#include "plan/srgb_colors.h"

#include <math.h>

static light_gain tabulate_gain(double gain) {
    const double knee = 0.04045; // where the straight part of the sRGB curve ends
    double root = pow(gain, 1 / 2.4);
    // `knee_input` is the value whose result is the knee.
    double knee_input = gain > 1 ? knee / gain : (knee + 0.055) / root - 0.055;
    return (light_gain){
        .low = fmin(knee_input, knee),
        .high = fmax(knee_input, knee),
        .gain = gain,
        .root = root,
        .lift = 0.055 * (root - 1),
        .shift = gain > 1 ? 0 : 0.055,
        .offset = gain > 1 ? -0.055 : 0,
        .power = gain > 1 ? weft_tabulate_power(1 / 2.4, 1.055 * pow(gain / 12.92, 1 / 2.4))
                          : weft_tabulate_power(2.4, 12.92 * gain / pow(1.055, 2.4)),
    };
}

// Decodes, multiplies and encodes sRGB samples with one power function instead of two.
static const weft_stage *add_srgb_gain(weft_builder *builder, const weft_stage *input, int channels,
                                       const double gains[3]) {
    light_gain table[3];
    for (int c = 0; c < 3; c++)
        table[c] = tabulate_gain(gains[c]);
    return weft_add_point_stage(
        builder, input, channels,
        &(weft_function){"multiply_light", "tone_curves.cl", .scope = WEFT_SCOPE_PIXEL,
                         .separable = true, .table = WEFT_STRUCT_TABLE(table, 3), .costly = true});
}

static weft_transfer_function get_transfer_function(weft_builder *builder,
                                                    const weft_stage *stage) {
    weft_arena scratch = {};
    weft_transfer_function function = weft_profile_get_transfer_function(&scratch, stage->profile);
    weft_builder_free_scratch(builder, &scratch);
    return function;
}

static const weft_stage *add_light_gain(weft_builder *builder, const weft_stage *input,
                                        int channels, const double gains[3]) {
    if (get_transfer_function(builder, input).kind == WEFT_TRANSFER_SRGB)
        return add_srgb_gain(builder, input, channels, gains);
    const weft_stage *light =
        weft_add_gains(builder, weft_add_transfer_decoding(builder, input), channels,
                       (float[]){gains[0], gains[1], gains[2], 1}, (float[4]){});
    return weft_add_transfer_encoding(builder, light, input->profile);
}

static const weft_stage *lower_exposure(weft_builder *builder, const weft_node *node,
                                        const weft_stage *const *inputs) {
    double gain = exp2(weft_node_get_number(node, "stops"));
    return add_light_gain(builder, inputs[0], inputs[0]->channels, (double[]){gain, gain, gain});
}

static double get_exposure_gain(const weft_node *node) {
    return fmax(exp2(weft_node_get_number(node, "stops")), 1);
}

const weft_filter weft_filter_exposure = {
    .name = "exposure",
    .summary = "brighten or darken, as a camera would",
    .definition = "delinearize(linearize(v) * 2 ^ stops).",
    .example = "exposure stops=1",
    .params =
        (const weft_param[]){
            {"stops", WEFT_PARAM_NUMBER, "1 doubles the light", .min = -16, .max = 16}, {0}},
    .lower = lower_exposure,
    .get_error_gain = get_exposure_gain,
};

// The linear sRGB of a black body, from Krystek's fit of its CIE 1960 chromaticity.
static void get_black_body_rgb(double kelvin, double rgb[3]) {
    double u = (0.860117757 + (1.54118254e-4 + 1.28641212e-7 * kelvin) * kelvin) /
               (1 + (8.42420235e-4 + 7.08145163e-7 * kelvin) * kelvin);
    double v = (0.317398726 + (4.22806245e-5 + 4.20481691e-8 * kelvin) * kelvin) /
               (1 + (-2.89741816e-5 + 1.61456053e-7 * kelvin) * kelvin);
    double x = 1.5 * u / v;
    double z = (2 - 0.5 * u) / v - 5;
    rgb[0] = 3.2406 * x - 1.5372 - 0.4986 * z;
    rgb[1] = -0.9689 * x + 1.8758 + 0.0415 * z;
    rgb[2] = 0.0557 * x - 0.2040 + 1.0570 * z;
}

static const weft_stage *lower_white_balance(weft_builder *builder, const weft_node *node,
                                             const weft_stage *const *inputs) {
    float neutral[4] = {1, 1, 1};
    if (weft_node_has_value(node, "neutral"))
        weft_value_get_color(builder, weft_node_get_value(node, "neutral"), inputs[0], neutral);
    weft_transfer_function transfer = get_transfer_function(builder, inputs[0]);
    double illuminant[3];
    double gains[3];
    get_black_body_rgb(weft_node_get_number(node, "temperature"), illuminant);
    get_black_body_rgb(6500, gains);
    for (int c = 0; c < 3; c++)
        gains[c] /= illuminant[c] * weft_decode_sample(transfer, fmax(neutral[c], 1.0 / 65535));
    gains[1] /= exp2(weft_node_get_number(node, "tint"));
    // What becomes gray is 1 / gains, and keeps its luminance.
    double luminance = 0.2126 / gains[0] + 0.7152 / gains[1] + 0.0722 / gains[2];
    for (int c = 0; c < 3; c++)
        gains[c] *= luminance;
    return add_light_gain(builder, inputs[0], weft_channels_add_color(inputs[0]->channels), gains);
}

const weft_filter weft_filter_white_balance = {
    .name = "white_balance",
    .summary = "remove a colour cast, or add one",
    .definition =
        "Multiplies each channel's light, as exposure does, so that the cast becomes a gray of the "
        "same luminance. The cast is the product, in linear sRGB, of a black body at temperature "
        "over one at 6500 K, of 2 ^ tint in green, and of neutral, whose samples count as at least "
        "1 / 65535. Gray becomes RGB.",
    .example = "white_balance temperature=4200",
    .params =
        (const weft_param[]){{"temperature", WEFT_PARAM_NUMBER,
                              "of the scene's light, in kelvin; higher makes the picture warmer",
                              "6500", .min = 2200, .max = 15000},
                             {"tint", WEFT_PARAM_NUMBER,
                              "above 0 makes it more magenta, below 0 greener", "0", .min = -2,
                              .max = 2},
                             {"neutral", WEFT_PARAM_COLOUR,
                              "the colour of something that should be gray", .optional = true},
                             {0}},
    .lower = lower_white_balance,
};

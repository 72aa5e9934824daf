// Conversions between stored samples and linear light.
#include "filters.h"

#include "color/color_space.h"
#include "color/profile.h"
#include "color/profile_tables.h"
#include "plan/srgb_colors.h"

#include <math.h>

typedef enum direction { DECODE, ENCODE } direction;

static const weft_stage *add_tabulated_curves(weft_builder *builder, const weft_stage *input,
                                              weft_bytes profile, direction way,
                                              weft_arena *scratch) {
    weft_bytes linear = weft_profile_create_linear(scratch, profile);
    profile = weft_profile_as_rgb(scratch, profile);
    weft_profile_tables tables;
    if (scratch->failed || !weft_profile_build_tables(scratch, way == DECODE ? profile : linear,
                                                      way == DECODE ? linear : profile, 0, &tables))
        return weft_builder_reject(builder, "the tone curves of the ICC profile are invalid");
    if (tables.grid)
        return weft_add_lookup(
            builder, input, input->channels, "lookup_3d", WEFT_GRID_SIZE,
            (weft_floats){tables.grid, 4 * WEFT_GRID_SIZE * WEFT_GRID_SIZE * WEFT_GRID_SIZE});
    return weft_add_lookup(
        builder, input, input->channels, way == DECODE ? "lookup_1d" : "lookup_1d_by_root",
        WEFT_CURVE_SIZE,
        (weft_floats){way == DECODE ? tables.to_linear : tables.from_linear, 3 * WEFT_CURVE_SIZE});
}

static const weft_stage *add_transfer_function(weft_builder *builder, const weft_stage *input,
                                               weft_bytes profile, direction way) {
    weft_arena scratch = {};
    weft_transfer_function function = weft_profile_get_transfer_function(&scratch, profile);
    const weft_stage *result = input;
    switch (function.kind) {
    case WEFT_TRANSFER_LINEAR:
        break;
    case WEFT_TRANSFER_GAMMA:
        result = weft_add_power(builder, input, "power",
                                way == DECODE ? function.gamma : 1 / function.gamma, 1);
        break;
    case WEFT_TRANSFER_CURVES:
        result = add_tabulated_curves(builder, input, profile, way, &scratch);
        break;
    case WEFT_TRANSFER_SRGB:
    case WEFT_TRANSFER_UNKNOWN:
        result = way == DECODE ? weft_add_power(builder, input, "linearize", 2.4, pow(1.055, -2.4))
                               : weft_add_power(builder, input, "delinearize", 1 / 2.4, 1.055);
        break;
    }
    weft_builder_free_scratch(builder, &scratch);
    return result;
}

const weft_stage *weft_add_transfer_decoding(weft_builder *builder, const weft_stage *input) {
    return add_transfer_function(builder, input, input->profile, DECODE);
}

const weft_stage *weft_add_transfer_encoding(weft_builder *builder, const weft_stage *input,
                                             weft_bytes profile) {
    return add_transfer_function(builder, input, profile, ENCODE);
}

static const weft_stage *lower_linearize(weft_builder *builder, const weft_node *,
                                         const weft_stage *const *inputs) {
    const weft_stage *stage = inputs[0];
    weft_arena scratch = {};
    weft_transfer_kind kind = weft_profile_get_transfer_function(&scratch, stage->profile).kind;
    if (kind == WEFT_TRANSFER_UNKNOWN)
        stage = weft_add_profile_conversion(builder, stage, (weft_bytes){});
    if (kind != WEFT_TRANSFER_LINEAR)
        stage = weft_assign_profile(builder, weft_add_transfer_decoding(builder, stage),
                                    stage->channels,
                                    weft_profile_create_linear(&scratch, stage->profile));
    weft_builder_free_scratch(builder, &scratch);
    return stage;
}

static double get_linearize_gain(const weft_node *) {
    return 2.4; // the slope at white
}

const weft_filter weft_filter_linearize = {
    .name = "linearize",
    .summary = "convert to linear light",
    .definition =
        "Applies the transfer function of the image's colour profile, and tags the result "
        "with a linear profile of the same primaries. For sRGB that is v / 12.92 up to "
        "0.04045, and ((v + 0.055) / 1.055) ^ 2.4 above. An image whose profile has no "
        "primaries and curves is converted to sRGB first.",
    .example = "linearize",
    .lower = lower_linearize,
    .get_error_gain = get_linearize_gain,
    .get_max_magnitude = weft_get_curve_magnitude,
};

// The profile that the image had before `linearize`, or else its primaries with the sRGB curve.
static weft_bytes find_encoded_profile(weft_arena *arena, const weft_stage *stage) {
    weft_bytes current = stage->profile;
    while (stage->input_count > 0 && weft_bytes_equal(stage->profile, current))
        stage = stage->inputs[0];
    weft_bytes linearized = weft_profile_create_linear(arena, stage->profile);
    if (!weft_bytes_equal(stage->profile, current) && weft_bytes_equal(linearized, current))
        return stage->profile.size ? stage->profile : weft_profile_as_rgb(arena, stage->profile);
    if (weft_profile_get_transfer_function(arena, current).kind == WEFT_TRANSFER_SRGB)
        return current;
    return weft_profile_as_rgb(arena, weft_profile_apply_srgb_curve(arena, current));
}

static const weft_stage *lower_delinearize(weft_builder *builder, const weft_node *,
                                           const weft_stage *const *inputs) {
    weft_arena scratch = {};
    weft_bytes profile = find_encoded_profile(&scratch, inputs[0]);
    const weft_stage *stage = weft_add_transfer_encoding(builder, inputs[0], profile);
    if (!weft_bytes_equal(profile, stage->profile))
        stage = weft_assign_profile(builder, stage, stage->channels, profile);
    weft_builder_free_scratch(builder, &scratch);
    return stage;
}

const weft_filter weft_filter_delinearize = {
    .name = "delinearize",
    .summary = "convert from linear light",
    .definition =
        "After linearize, it restores the transfer function and the profile that the "
        "image had. On any other image it applies sRGB's, which is 12.92 * v up to "
        "0.0031308 and 1.055 * v ^ (1 / 2.4) - 0.055 above, and tags the result with that "
        "curve and the image's primaries.",
    .example = "linearize | gaussian_blur sigma=2 | delinearize",
    .lower = lower_delinearize,
    .get_max_magnitude = weft_get_input_magnitude,
};

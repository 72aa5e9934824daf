#include "filters.h"

#include "color/color_space.h"
#include "color/profile.h"
#include "color/profile_tables.h"
#include "plan/srgb_colors.h"

enum { MAX_FILE_SIZE = 16 << 20 };

// In ICC's order.
static const char *const intents[] = {"perceptual", "relative", "saturation", "absolute", nullptr};

static const weft_stage *add_profile_tables(weft_builder *builder, const weft_stage *stage,
                                            const weft_profile_tables *tables) {
    enum {
        CURVES = 3 * WEFT_CURVE_SIZE,
        GRID = 4 * WEFT_GRID_SIZE * WEFT_GRID_SIZE * WEFT_GRID_SIZE
    };
    int channels = weft_channels_add_color(stage->channels);
    if (tables->grid)
        return weft_add_lookup(builder, stage, channels, "lookup_3d", WEFT_GRID_SIZE,
                               (weft_floats){tables->grid, GRID});
    stage = weft_add_lookup(builder, stage, channels, "lookup_1d", WEFT_CURVE_SIZE,
                            (weft_floats){tables->to_linear, CURVES});
    stage = weft_add_color_matrix(builder, stage, tables->matrix);
    return weft_add_lookup(builder, stage, channels, "lookup_1d_by_root", WEFT_CURVE_SIZE,
                           (weft_floats){tables->from_linear, CURVES});
}

static const weft_stage *add_conversion(weft_builder *builder, const weft_stage *stage,
                                        int channels, weft_bytes profile, int intent) {
    weft_arena scratch = {0};
    weft_bytes from = weft_profile_as_rgb(&scratch, stage->profile);
    weft_bytes to = weft_profile_as_rgb(&scratch, profile);
    weft_profile_tables tables;
    if (!scratch.failed && !weft_bytes_equal(from, to))
        stage = weft_profile_build_tables(&scratch, from, to, intent, &tables)
                    ? add_profile_tables(builder, stage, &tables)
                    : weft_builder_reject(
                          builder, "the two ICC profiles have no conversion with intent '%s'",
                          intents[intent]);

    stage = weft_assign_profile(builder, stage, channels, to);
    weft_builder_free_scratch(builder, &scratch);
    return stage;
}

const weft_stage *weft_add_profile_conversion(weft_builder *builder, const weft_stage *input,
                                              weft_bytes profile) {
    if (weft_bytes_equal(input->profile, profile))
        return input;
    return add_conversion(builder, input, input->channels, profile, INTENT_PERCEPTUAL);
}

static weft_status parse_profile(weft_node *node, weft_bytes file, weft_arena *arena,
                                 weft_error *error) {
    weft_bytes profile = weft_profile_validate(file, 3);
    if (!profile.size)
        return weft_fail(
            error, WEFT_ERROR_PIPELINE,
            "it is not a valid ICC profile for RGB; gray and CMYK ones cannot be used");
    profile.data = weft_arena_copy(arena, profile.data, profile.size, 1);
    node->prepared = weft_arena_copy(arena, &profile, 1, sizeof profile);
    weft_bytes srgb = weft_profile_as_rgb(arena, (weft_bytes){0});
    weft_profile_tables tables;
    bool usable = !arena->failed && weft_profile_build_tables(arena, srgb, profile, 0, &tables);
    if (arena->failed)
        return weft_fail_memory(error);
    return usable ? WEFT_OK
                  : weft_fail(error, WEFT_ERROR_PIPELINE,
                              "colours can be converted from this profile, but not to it");
}

static weft_status prepare_color_profile(weft_node *node, weft_arena *arena, weft_error *error) {
    if (!weft_node_has_value(node, "file"))
        return WEFT_OK;
    return weft_node_read_file(node, MAX_FILE_SIZE, parse_profile, arena, error);
}

static const weft_stage *lower_color_profile(weft_builder *builder, const weft_node *node,
                                             const weft_stage *const *inputs) {
    const weft_bytes *file = node->prepared;
    int channels = inputs[0]->channels;
    return add_conversion(builder, inputs[0], file ? weft_channels_add_color(channels) : channels,
                          file ? *file : (weft_bytes){0},
                          weft_node_get_value(node, "intent")->choice);
}

const weft_filter weft_filter_color_profile = {
    .name = "color_profile",
    .summary = "convert to sRGB or another ICC profile",
    .definition =
        "Converts from the image's profile, or sRGB if it has none, and the output is tagged with "
        "the new one. Colours outside 0..1 in either are clipped. Little CMS supplies the "
        "conversion: as curves and a matrix if both profiles are of that kind, and otherwise as a "
        "table of 33 entries a side, which can be a few levels off at the gamut's edge. With a "
        "file, gray becomes RGB.",
    .example = "color_profile file=builtin:display-p3.icc",
    .params = (const weft_param[]){{"file", WEFT_PARAM_PATH, "an RGB profile; sRGB if left out",
                                    .optional = true},
                                   {"intent", WEFT_PARAM_CHOICE, "the ICC rendering intent",
                                    "\"perceptual\"", .choices = intents},
                                   {0}},
    .prepare = prepare_color_profile,
    .lower = lower_color_profile,
    .get_max_magnitude = weft_get_input_magnitude,
};

static const weft_stage *lower_to_srgb(weft_builder *builder, const weft_node *,
                                       const weft_stage *const *inputs) {
    if (weft_profile_is_srgb(inputs[0]->profile))
        return inputs[0];
    return weft_add_profile_conversion(builder, inputs[0], (weft_bytes){});
}

const weft_filter weft_filter_to_srgb = {
    .name = "to_srgb",
    .summary = "convert to sRGB, unless the image is sRGB already",
    .definition =
        "As color_profile without a file. An image without a profile, or with one that is "
        "within 1 level of sRGB, passes through unchanged and at no cost.",
    .example = "color_profile file=builtin:display-p3.icc | to_srgb",
    .lower = lower_to_srgb,
    .get_error_gain = weft_get_unit_gain, // an error looks the same before and after
};

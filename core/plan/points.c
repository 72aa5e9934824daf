// Point stages, and the ones that the planner itself needs.
#include "plan/builder.h"
#include "plan/stage_ops.h"

#include <string.h>

const weft_stage *weft_add_combine_stage(weft_builder *builder, const weft_stage *const *inputs,
                                         int count, int channels, const weft_function *function) {
    const int *size = inputs[0]->size;
    weft_stage stage = {
        .kind = WEFT_STAGE_POINT,
        .size = {size[WEFT_X], size[WEFT_Y]},
        .channels = channels,
        .input_count = count,
        .point.function = weft_builder_copy_function(builder, function),
    };
    for (int i = 0; i < count; i++) {
        const int *other = inputs[i]->size;
        if (other[WEFT_X] != size[WEFT_X] || other[WEFT_Y] != size[WEFT_Y])
            return weft_builder_reject(builder,
                                       "its inputs must have one size, but are %dx%d and %dx%d",
                                       size[WEFT_X], size[WEFT_Y], other[WEFT_X], other[WEFT_Y]);
        stage.inputs[i] = inputs[i];
    }
    return weft_add_stage(builder, &stage);
}

const weft_stage *weft_add_point_stage(weft_builder *builder, const weft_stage *input, int channels,
                                       const weft_function *function) {
    return weft_add_combine_stage(builder, &input, 1, channels, function);
}

weft_stage weft_make_identity_stage(const weft_stage *input) {
    weft_stage stage = weft_make_unary_stage(WEFT_STAGE_POINT, input);
    stage.point.function = (weft_function){.name = "pass_through_pixel", .scope = WEFT_SCOPE_PIXEL};
    return stage;
}

const weft_stage *weft_add_channel_conversion(weft_builder *builder, const weft_stage *input,
                                              int channels) {
    weft_stage stage = weft_make_identity_stage(input);
    stage.channels = channels;
    return weft_add_stage(builder, &stage);
}

const weft_stage *weft_add_persistent_copy(weft_builder *builder, const weft_stage *input) {
    weft_stage stage = weft_make_identity_stage(input);
    stage.format = input->format;
    stage.is_persistent = true;
    return weft_add_stage(builder, &stage);
}

static const weft_stage *add_alpha_stage(weft_builder *builder, const weft_stage *input,
                                         const char *name) {
    if (!weft_stage_has_alpha(input))
        return input;
    return weft_add_point_stage(builder, input, input->channels,
                                &(weft_function){.name = name, .scope = WEFT_SCOPE_PIXEL});
}

const weft_stage *weft_add_premultiply(weft_builder *builder, const weft_stage *input) {
    if (input->kind == WEFT_STAGE_POINT &&
        strcmp(input->point.function.name, "unpremultiply_pixel_alpha") == 0)
        return input->inputs[0];
    return add_alpha_stage(builder, input, "premultiply_pixel_alpha");
}

const weft_stage *weft_add_unpremultiply(weft_builder *builder, const weft_stage *input) {
    return add_alpha_stage(builder, input, "unpremultiply_pixel_alpha");
}

const weft_stage *weft_add_grayscale(weft_builder *builder, const weft_stage *input) {
    if (input->channels < 3)
        return input;
    return weft_add_point_stage(builder, input, input->channels - 2,
                                &(weft_function){.name = "to_gray", .scope = WEFT_SCOPE_PIXEL});
}

const weft_stage *weft_add_flatten(weft_builder *builder, const weft_stage *input,
                                   const float background[3]) {
    if (!weft_stage_has_alpha(input))
        return input;
    bool is_gray = background[0] == background[1] && background[1] == background[2];
    return weft_add_point_stage(builder, input, is_gray ? input->channels - 1 : 3,
                                &(weft_function){.name = "flatten_pixel_alpha",
                                                 .scope = WEFT_SCOPE_PIXEL,
                                                 .numbers = {background, 3}});
}

const weft_stage *weft_add_without_extra_band(weft_builder *builder, const weft_stage *input) {
    if (!input->color.has_extra_band)
        return input;
    weft_stage stage = weft_make_identity_stage(input);
    stage.channels--;
    stage.point.function.separable = true;
    return weft_add_stage(builder, &stage);
}

const weft_stage *weft_add_extra_band_as_gray(weft_builder *builder, const weft_stage *input) {
    return weft_add_point_stage(
        builder, input, 1,
        &(weft_function){"extract_extra_band", "extra_band.cl", .scope = WEFT_SCOPE_PIXEL});
}

const weft_stage *weft_add_with_extra_band(weft_builder *builder, const weft_stage *colors,
                                           const weft_stage *band) {
    weft_stage stage = weft_make_identity_stage(colors);
    stage.channels = weft_stage_get_color_channel_count(colors) + 1;
    stage.color.has_extra_band = true;
    stage.inputs[stage.input_count++] = band;
    stage.point.function =
        (weft_function){"attach_extra_band", "extra_band.cl", .scope = WEFT_SCOPE_PIXEL};
    return weft_add_stage(builder, &stage);
}

const weft_stage *weft_assign_profile(weft_builder *builder, const weft_stage *input, int channels,
                                      weft_bytes profile) {
    weft_stage stage = weft_make_identity_stage(input);
    stage.channels = channels;
    stage.profile = weft_builder_copy_bytes(builder, profile);
    return weft_add_stage(builder, &stage);
}

// A CPU overlaps a loop's iterations only if they are short, so a long chain is better cut in two.
static weft_fusion_traits get_fusion_traits(const weft_stage *stage, weft_schedule schedule) {
    bool splits_chain = schedule == WEFT_SCHEDULE_CPU && stage->point.function.costly;
    return (weft_fusion_traits){.input_access =
                                    splits_chain ? WEFT_ACCESS_INLINE_IF_CHEAP : WEFT_ACCESS_INLINE,
                                .is_cheap = true};
}

static void describe_point(const weft_stage *stage, weft_string_buffer *text) {
    weft_string_buffer_printf(text, "point %s", stage->point.function.name);
}

static const weft_function *get_function(const weft_stage *stage) {
    return &stage->point.function;
}

const weft_stage_ops weft_point_ops = {
    .get_fusion_traits = get_fusion_traits,
    .describe = describe_point,
    .get_function = get_function,
};

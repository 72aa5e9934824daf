#include "plan/outputs.h"

#include "plan/srgb_colors.h"
#include "plan/stage_ops.h"
#include "plan/ycbcr.h"

weft_sample weft_target_get_sample(const weft_target *target, const weft_plan *plan) {
    if (target->layout.plane_count)
        return target->layout.planes[0].format.sample;
    if (target->format.sample)
        return target->format.sample;
    const weft_image_layout *source = &plan->source_layouts[0];
    return source->color.range == WEFT_RANGE_EXTENDED ? WEFT_UNORM8
                                                      : source->planes[0].format.sample;
}

static weft_image_layout select_layout(const weft_plan *plan, const weft_stage *stage,
                                       const weft_target *target) {
    if (target->layout.plane_count)
        return target->layout;
    weft_pixel_format format = target->format;
    if (!format.order)
        format.order = weft_make_canonical_format(stage->channels, WEFT_UNORM8).order;
    format.sample = weft_target_get_sample(target, plan);
    if (!target->format.sample && !weft_pixel_size(format)) // a packed type, and no longer RGB
        format.sample = WEFT_UNORM16;
    return weft_make_interleaved_layout(format);
}

// Checks that only chroma is subsampled, by 1 or 2 and equally in Cb and Cr.
static weft_status get_chroma_step(const weft_image_layout *layout, int chroma_step[2],
                                   weft_error *error) {
    for (int i = 0, channel = 0; i < layout->plane_count; i++) {
        const weft_plane_layout *plane = &layout->planes[i];
        int end_channel = channel + weft_order_describe(plane->format.order)->channels;
        bool is_chroma = layout->color.model == WEFT_MODEL_YCBCR && channel > 0 && end_channel <= 3;
        for (int axis = 0; axis < 2; axis++) {
            if (is_chroma && channel == 1)
                chroma_step[axis] = weft_min(plane->step[axis], 2);
            if (plane->step[axis] != (is_chroma ? chroma_step[axis] : 1))
                return weft_fail(error, WEFT_ERROR_USAGE,
                                 "output plane %d: step is %dx%d; expected 1, or the same step of "
                                 "1 or 2 for both Cb and Cr",
                                 i, plane->step[WEFT_X], plane->step[WEFT_Y]);
        }
        channel = end_channel;
    }
    return WEFT_OK;
}

static const weft_stage *add_output_premultiply(weft_builder *builder, const weft_stage *stage,
                                                weft_sample sample) {
    stage = weft_add_premultiply(builder, stage);
    const weft_sample_info *info = weft_sample_describe(sample);
    if (!weft_stage_has_alpha(stage) || info->low != 0 || info->high == 0)
        return stage;
    return weft_add_point_stage(
        builder, stage, stage->channels,
        &(weft_function){.name = "clamp_color_to_alpha", .scope = WEFT_SCOPE_PIXEL});
}

// The output stage averages the chroma of each block of pixels, which centers it on the block. For
// cosited chroma, a window first moves it by half a pixel.
static const weft_stage *add_ycbcr_conversion(weft_builder *builder, const weft_stage *stage,
                                              const weft_image_layout *layout,
                                              const int chroma_step[2]) {
    weft_channel_transform transform = weft_compute_encoding_transform(layout);
    weft_function function = {
        "encode_channels", "planes.cl", .scope = WEFT_SCOPE_PIXEL,
        .table = {transform.coefficients, WEFT_ARRAY_LENGTH(transform.coefficients)},
        .encodes_planes = true};
    stage =
        weft_add_point_stage(builder, stage, weft_channels_add_color(stage->channels), &function);
    int radius[2];
    for (int axis = 0; axis < 2; axis++)
        radius[axis] = chroma_step[axis] > 1 && layout->color.siting[axis] == WEFT_SITING_COSITED;
    if (!radius[WEFT_X] && !radius[WEFT_Y])
        return stage;
    weft_window window = {.radius = {radius[WEFT_X], radius[WEFT_Y]},
                          .function = {"shift_chroma", "chroma_siting.cl",
                                       .scope = WEFT_SCOPE_PIXEL, .constants = {radius, 2}}};
    return weft_add_window(builder, stage, &window);
}

weft_status weft_add_output(weft_builder *builder, weft_plan *plan, int index,
                            const weft_stage *stage, const weft_target *target) {
    if (target->flatten)
        stage = weft_add_flatten_over_srgb(builder, stage, target->background);
    weft_image_layout *layout = &plan->output_layouts[index];
    *layout = select_layout(plan, stage, target);
    int chroma_step[2] = {1, 1};
    WEFT_TRY(weft_image_layout_check(layout, builder->error));
    WEFT_TRY(get_chroma_step(layout, chroma_step, builder->error));
    int channel_count = weft_image_layout_get_channel_count(layout);
    layout->color.has_extra_band = stage->color.has_extra_band && channel_count % 2 == 0;

    weft_pixel_format format = layout->planes[0].format;
    if (channel_count < 3)
        stage = weft_add_grayscale(builder, stage);
    if (format.premultiplied)
        stage = add_output_premultiply(builder, stage, format.sample);
    if (layout->color.model == WEFT_MODEL_YCBCR)
        stage = add_ycbcr_conversion(builder, stage, layout, chroma_step);
    int row_alignment = weft_max(target->row_alignment, 1);
    if (row_alignment % chroma_step[WEFT_Y])
        row_alignment *= chroma_step[WEFT_Y];

    weft_stage output = weft_make_unary_stage(WEFT_STAGE_OUTPUT, stage);
    output.color = layout->color;
    output.format = format;
    output.output = (struct weft_output_stage){
        index, layout, {chroma_step[WEFT_X], chroma_step[WEFT_Y]}, row_alignment};
    plan->outputs[index] = weft_add_stage(builder, &output);
    return builder->status;
}

static weft_fusion_traits get_fusion_traits(const weft_stage *stage, weft_schedule) {
    return (weft_fusion_traits){.ends_kernel = true,
                                .block_rows = stage->output.chroma_step[WEFT_Y]};
}

static void describe_output(const weft_stage *stage, weft_string_buffer *text) {
    weft_string_buffer_printf(text, "output %d", stage->output.image_index);
    if (stage->output.layout->plane_count > 1)
        weft_string_buffer_printf(text, ", %d planes", stage->output.layout->plane_count);
}

const weft_stage_ops weft_output_ops = {
    .get_fusion_traits = get_fusion_traits,
    .describe = describe_output,
};

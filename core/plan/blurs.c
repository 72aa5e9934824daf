// Blur stages: the same symmetric weights all along one axis.
#include "plan/stage_ops.h"
#include "plan/stencil.h"

static weft_floats compute_taps(weft_builder *builder, double (*shape)(double), double scale,
                                int radius) {
    double taps[WEFT_MAX_BLUR_RADIUS + 1];
    double total = 0;
    for (int k = -radius; k <= radius; k++)
        total += shape(k / scale);
    for (int k = 0; k <= radius; k++)
        taps[k] = shape(k / scale) / total;
    return weft_builder_create_floats(builder, taps, radius + 1);
}

const weft_stage *weft_add_blur(weft_builder *builder, const weft_stage *input,
                                double (*shape)(double distance), double scale, int radius,
                                weft_border border) {
    if (radius > WEFT_MAX_BLUR_RADIUS) {
        weft_sampling sampling[2];
        for (int axis = 0; axis < 2; axis++)
            sampling[axis] = (weft_sampling){input->size[axis], .step = 1, .shape = shape,
                                             .scale = scale, .support_radius = radius};
        return weft_add_resample(builder, input, sampling, border);
    }
    input = weft_add_border_margin(builder, input, (int[]){radius, radius}, border);
    input = weft_add_premultiply(builder, input);
    weft_floats taps = compute_taps(builder, shape, scale, radius);
    for (int axis = WEFT_Y; axis >= WEFT_X; axis--) {
        weft_stage stage = weft_make_unary_stage(WEFT_STAGE_BLUR, input);
        weft_stencil stencil = weft_stage_apply_axis_radius(&stage, axis, radius, border);
        stage.blur = (struct weft_blur_stage){axis, stencil, taps};
        input = weft_add_stage(builder, &stage);
    }
    return weft_add_unpremultiply(builder, input);
}

static weft_fusion_traits get_fusion_traits(const weft_stage *stage, weft_schedule schedule) {
    bool is_vertical = stage->blur.axis == WEFT_Y;
    return (weft_fusion_traits){.input_access = schedule == WEFT_SCHEDULE_GPU && is_vertical
                                                    ? WEFT_ACCESS_INLINE_IF_CHEAP
                                                    : WEFT_ACCESS_MATERIALIZED,
                                .needs_own_pass = true,
                                .block_rows = is_vertical ? WEFT_CPU_BLUR_ROWS : 1};
}

static void describe_blur(const weft_stage *stage, weft_string_buffer *text) {
    weft_string_buffer_printf(text, "blur %s, %d taps", weft_axis_get_adverb(stage->blur.axis),
                              2 * stage->blur.taps.count - 1);
}

static weft_stencil get_stencil(const weft_stage *stage) {
    return stage->blur.stencil;
}

static weft_stage_arguments get_arguments(const weft_stage *stage) {
    const struct weft_blur_stage *blur = &stage->blur;
    return (weft_stage_arguments){.extent = blur->stencil.radius[blur->axis],
                                  .shift = blur->stencil.shift[blur->axis],
                                  .table = blur->taps};
}

const weft_stage_ops weft_blur_ops = {
    .get_fusion_traits = get_fusion_traits,
    .describe = describe_blur,
    .get_stencil = get_stencil,
    .get_arguments = get_arguments,
};

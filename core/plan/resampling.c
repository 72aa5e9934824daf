// Resample stages: separate weights for each position along one axis.
#include "plan/stage_ops.h"
#include "plan/stencil.h"
#include "plan/weights.h"

#include <math.h>

static const weft_stage *add_axis_resample(weft_builder *builder, const weft_stage *input,
                                           weft_axis axis, weft_sampling sampling, int margin) {
    sampling.first += margin;
    weft_stage stage = weft_make_unary_stage(WEFT_STAGE_RESAMPLE, input);
    stage.size[axis] = sampling.size;
    double scale[2] = {1, 1}, offset[2] = {};
    scale[axis] = 1 / sampling.step;
    offset[axis] = 0.5 - (sampling.first + 0.5) / sampling.step;
    stage.geometry = weft_make_axis_geometry(scale, offset, false);
    stage.resample.axis = axis;
    stage.resample.weights = weft_compute_weights(builder, &sampling, input->size[axis], axis);
    return weft_add_stage(builder, &stage);
}

// How far a sampling reads beyond either end of its input.
static int compute_margin(const weft_sampling *sampling, int size) {
    double last = sampling->first + (sampling->size - 1) * sampling->step;
    return (int)ceil(sampling->support_radius + fmax(fmax(-sampling->first, last - (size - 1)), 0));
}

const weft_stage *weft_add_resample(weft_builder *builder, const weft_stage *input,
                                    const weft_sampling sampling[2], weft_border border) {
    int margin[2] = {};
    for (int axis = 0; axis < 2 && border != WEFT_BORDER_REPEAT; axis++)
        margin[axis] = compute_margin(&sampling[axis], input->size[axis]);
    const weft_stage *stage =
        weft_add_premultiply(builder, weft_add_border_margin(builder, input, margin, border));
    // The horizontal pass costs more on a CPU, so it runs where there are fewer rows.
    weft_axis first = sampling[WEFT_X].enlarges && !builder->on_gpu ? WEFT_X : WEFT_Y;
    stage = add_axis_resample(builder, stage, first, sampling[first], margin[first]);
    stage = add_axis_resample(builder, stage, !first, sampling[!first], margin[!first]);
    return weft_add_unpremultiply(builder, stage);
}

static weft_fusion_traits get_fusion_traits(const weft_stage *stage, weft_schedule schedule) {
    if (schedule == WEFT_SCHEDULE_GPU)
        return (weft_fusion_traits){.input_access = WEFT_ACCESS_RECOMPUTED};
    bool is_vertical = stage->resample.axis == WEFT_Y;
    return (weft_fusion_traits){
        .input_access = is_vertical ? WEFT_ACCESS_DIRECT_OR_MATERIALIZED : WEFT_ACCESS_MATERIALIZED,
        .needs_own_pass = true,
        .block_rows = is_vertical ? WEFT_CPU_ROW_BLOCK : WEFT_LANES,
        .is_block_aligned = true,
        .needs_transpose_buffer = !is_vertical,
    };
}

static void describe_resample(const weft_stage *stage, weft_string_buffer *text) {
    weft_axis axis = stage->resample.axis;
    weft_string_buffer_printf(text, "resample %s to %d, %d taps", weft_axis_get_adverb(axis),
                              stage->size[axis], stage->resample.weights.tap_count);
}

static weft_span get_input_span(const weft_stage *stage, weft_axis axis, weft_span span) {
    if (axis != stage->resample.axis)
        return span;
    const weft_weights *weights = &stage->resample.weights;
    const int *starts = weights->starts.values;
    return (weft_span){starts[span.begin], starts[span.end - 1] + weights->tap_count};
}

static weft_stage_arguments get_arguments(const weft_stage *stage) {
    const weft_weights *weights = &stage->resample.weights;
    return (weft_stage_arguments){
        .extent = weights->tap_count, .table = weights->values, .index_tables = {weights->starts}};
}

const weft_stage_ops weft_resample_ops = {
    .get_fusion_traits = get_fusion_traits,
    .describe = describe_resample,
    .get_input_span = get_input_span,
    .get_arguments = get_arguments,
};

// View and remap stages, which only move pixels. Each is merged with a remap before it, so a
// sequence of them costs one.
#include "plan/builder.h"
#include "plan/stage_ops.h"

// What `indices` select after `earlier`, which may be nullptr, has selected its own; padded.
static weft_ints compose_indices(weft_builder *builder, const weft_ints *earlier,
                                 const weft_ints *indices) {
    int padded_count = weft_round_up(indices->count, WEFT_LANES);
    int *values =
        indices->values ? weft_builder_alloc(builder, padded_count, sizeof(int)) : nullptr;
    for (int i = 0; values && i < padded_count; i++) {
        int index = indices->values[weft_min(i, indices->count - 1)];
        if (earlier)
            index = index < 0 ? ~earlier->values[~index] : earlier->values[index];
        values[i] = index;
    }
    return (weft_ints){values, padded_count};
}

static int classify_vector(const int *indices) {
    int run = indices[1] > indices[0] ? WEFT_RUN_ASCENDING : WEFT_RUN_DESCENDING;
    int signs = -1;
    for (int i = 0; i < WEFT_LANES; i++) {
        run = indices[i] >= 0 && indices[i] == indices[0] + i * run ? run : WEFT_RUN_NONE;
        signs &= indices[i];
    }
    return signs < 0 ? WEFT_RUN_BACKGROUND : run;
}

static weft_ints find_runs(weft_builder *builder, const weft_ints *padded_indices) {
    const int *indices = padded_indices->values;
    int count = padded_indices->count, length = 0;
    int *runs = indices ? weft_builder_alloc(builder, count / WEFT_LANES, sizeof(int[2])) : nullptr;
    for (int start = 0, end = 0; runs && start < count;) {
        int run = classify_vector(indices + start);
        do
            end += WEFT_LANES;
        while (end < count && classify_vector(indices + end) == run &&
               (run == WEFT_RUN_BACKGROUND || indices[end] == indices[end - 1] + run));
        for (; start < end; start += WEFT_LANES) {
            runs[length++] = run;
            runs[length++] = end;
        }
    }
    return (weft_ints){runs, length};
}

static bool is_mergeable(const weft_stage *stage) {
    return stage->kind == WEFT_STAGE_REMAP && !stage->remap.has_background;
}

// Assumes that the indices are those of the pixels nearest to evenly spaced positions.
static weft_geometry estimate_geometry(const weft_remap *remap) {
    double scale[2], offset[2];
    for (int axis = 0; axis < 2; axis++) {
        const weft_ints *indices = &remap->indices[axis];
        if (!indices->values)
            return (weft_geometry){.kind = WEFT_GEOMETRY_UNKNOWN};
        int first = indices->values[0], last = indices->values[indices->count - 1];
        scale[axis] = last == first ? indices->count : (indices->count - 1.0) / (last - first);
        offset[axis] = indices->count / 2.0 - scale[axis] * (first + last + 1) / 2;
    }
    return weft_make_axis_geometry(scale, offset, remap->transposed);
}

const weft_stage *weft_add_remap(weft_builder *builder, const weft_stage *input,
                                 const weft_remap *remap) {
    const struct weft_remap_stage *earlier = is_mergeable(input) ? &input->remap : nullptr;
    weft_stage stage = weft_make_unary_stage(WEFT_STAGE_REMAP, earlier ? input->inputs[0] : input);
    stage.channels = remap->channels ? remap->channels : input->channels;
    stage.geometry = remap->geometry.kind ? remap->geometry : estimate_geometry(remap);
    if (earlier)
        stage.geometry = weft_geometry_compose(&input->geometry, &stage.geometry);
    stage.remap = (struct weft_remap_stage){.transposed = remap->transposed !=
                                                          (earlier && earlier->transposed),
                                            .has_background = remap->has_background};
    memcpy(stage.remap.background, remap->background, sizeof remap->background);
    for (int axis = 0; axis < 2; axis++) {
        stage.size[axis] = remap->indices[axis].count;
        stage.remap.indices[axis] = compose_indices(
            builder, earlier ? &earlier->indices[axis ^ remap->transposed] : nullptr,
            &remap->indices[axis]);
    }
    stage.remap.runs = find_runs(builder, &stage.remap.indices[stage.remap.transposed]);
    // Each band of a transposed image reads every row, and must not convert them all again.
    if (stage.remap.transposed && weft_stage_get_function(stage.inputs[0])->decodes_planes)
        stage.inputs[0] = weft_add_persistent_copy(builder, stage.inputs[0]);
    return weft_add_stage(builder, &stage);
}

// The index that position `i`, which may lie outside 0..size, takes its pixel from.
static int apply_border(int i, int size, weft_border border) {
    int nearest = weft_clamp(i, 0, size - 1);
    if (i == nearest || border == WEFT_BORDER_REPEAT)
        return nearest;
    if (border == WEFT_BORDER_ZERO)
        return ~nearest;
    int period = border == WEFT_BORDER_WRAP ? size : weft_max(2 * size - 2, 1);
    int phase = (i % period + period) % period;
    return phase < size ? phase : period - phase;
}

// `count` indices from `first` on, among `size` positions.
static weft_ints create_index_sequence(weft_builder *builder, int count, int first, int step,
                                       int size, weft_border border) {
    int *values = weft_builder_alloc(builder, count, sizeof(int));
    for (int i = 0; values && i < count; i++)
        values[i] = apply_border(first + i * step, size, border);
    return (weft_ints){values, count};
}

const weft_stage *weft_add_view(weft_builder *builder, const weft_stage *input, const int offset[2],
                                const int size[2]) {
    weft_geometry geometry = weft_make_translation(-offset[WEFT_X], -offset[WEFT_Y]);
    if (is_mergeable(input)) {
        weft_remap remap = {.geometry = geometry};
        for (int axis = 0; axis < 2; axis++)
            remap.indices[axis] = create_index_sequence(builder, size[axis], offset[axis], 1,
                                                        input->size[axis], WEFT_BORDER_REPEAT);
        return weft_add_remap(builder, input, &remap);
    }
    weft_stage stage = weft_make_unary_stage(WEFT_STAGE_VIEW, input);
    stage.geometry = geometry;
    for (int axis = 0; axis < 2; axis++) {
        stage.size[axis] = size[axis];
        stage.view.offset[axis] = offset[axis];
    }
    return weft_add_stage(builder, &stage);
}

const weft_stage *weft_add_orientation(weft_builder *builder, const weft_stage *input,
                                       int orientation) {
    if (orientation <= 1)
        return input;
    weft_remap remap = {.transposed = orientation >= 5,
                        .geometry = weft_orientation_get_geometry(orientation, input->size)};
    for (int axis = 0; axis < 2; axis++) {
        int size = input->size[axis ^ remap.transposed];
        bool is_reversed = weft_orientation_reverses_axis(orientation, axis);
        remap.indices[axis] = create_index_sequence(builder, size, is_reversed ? size - 1 : 0,
                                                    is_reversed ? -1 : 1, size, WEFT_BORDER_REPEAT);
    }
    return weft_add_remap(builder, input, &remap);
}

const weft_stage *weft_add_padding(weft_builder *builder, const weft_stage *input,
                                   const int before[2], const int after[2], weft_border border,
                                   const float *background) {
    weft_remap remap = {.has_background = border == WEFT_BORDER_ZERO,
                        .geometry = weft_make_translation(before[WEFT_X], before[WEFT_Y])};
    if (background) {
        memcpy(remap.background, background, sizeof remap.background);
        remap.channels = weft_channels_for_background(input->channels, background);
    }
    if (input->color.has_extra_band)
        remap.background[3] = 0;
    for (int axis = 0; axis < 2; axis++) {
        int size = input->size[axis];
        remap.indices[axis] = create_index_sequence(builder, before[axis] + size + after[axis],
                                                    -before[axis], 1, size, border);
    }
    return weft_add_remap(builder, input, &remap);
}

static weft_fusion_traits get_view_fusion_traits(const weft_stage *, weft_schedule) {
    return (weft_fusion_traits){.input_access = WEFT_ACCESS_DIRECT, .has_buffer = true};
}

static void describe_view(const weft_stage *stage, weft_string_buffer *text) {
    weft_string_buffer_printf(text, "view at %d, %d", stage->view.offset[WEFT_X],
                              stage->view.offset[WEFT_Y]);
}

static weft_stencil get_view_stencil(const weft_stage *stage) {
    return (weft_stencil){.shift = {stage->view.offset[WEFT_X], stage->view.offset[WEFT_Y]}};
}

const weft_stage_ops weft_view_ops = {
    .get_fusion_traits = get_view_fusion_traits,
    .describe = describe_view,
    .get_stencil = get_view_stencil,
};

static weft_fusion_traits get_remap_fusion_traits(const weft_stage *stage, weft_schedule schedule) {
    if (schedule == WEFT_SCHEDULE_GPU || !stage->remap.transposed)
        return (weft_fusion_traits){.input_access = WEFT_ACCESS_DIRECT, .is_cheap = true};
    return (weft_fusion_traits){.input_access = WEFT_ACCESS_DIRECT,
                                .needs_own_pass = true,
                                .block_rows = WEFT_LANES,
                                .is_block_aligned = true};
}

static void describe_remap(const weft_stage *stage, weft_string_buffer *text) {
    weft_string_buffer_printf(text, "remap to %dx%d", stage->size[WEFT_X], stage->size[WEFT_Y]);
}

weft_span weft_remap_get_index_span(const weft_ints *indices, weft_span span) {
    weft_span result = {};
    for (int i = span.begin; i < span.end; i++) {
        int index = indices->values[i] < 0 ? ~indices->values[i] : indices->values[i];
        result = weft_span_union(result, (weft_span){index, index + 1});
    }
    return result;
}

static weft_span get_remap_input_span(const weft_stage *stage, weft_axis axis, weft_span span) {
    if (stage->remap.transposed)
        return (weft_span){0, stage->inputs[0]->size[axis]};
    return weft_remap_get_index_span(&stage->remap.indices[axis], span);
}

static weft_stage_arguments get_remap_arguments(const weft_stage *stage) {
    const struct weft_remap_stage *remap = &stage->remap;
    return (weft_stage_arguments){
        .numbers = {remap->background, 4},
        .index_tables = {remap->indices[WEFT_X], remap->indices[WEFT_Y], remap->runs}};
}

const weft_stage_ops weft_remap_ops = {
    .get_fusion_traits = get_remap_fusion_traits,
    .describe = describe_remap,
    .get_input_span = get_remap_input_span,
    .get_arguments = get_remap_arguments,
};

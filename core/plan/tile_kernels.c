#include "plan/tile_kernels.h"

#include "../kernels/tile_schedule.h"
#include "plan/stencil.h"

enum {
    CACHE_LINE_SIZE = 64,
    GPU_WORK_ITEMS_PER_UNIT = 1024, // in flight at once; each work-group needs its own scratch
};

// Whether the stage's values are its input's, or zeros.
static bool only_moves_samples(const weft_stage *stage) {
    if (stage->kind != WEFT_STAGE_REMAP)
        return stage->kind == WEFT_STAGE_VIEW;
    const float *background = stage->remap.background;
    return background[0] == 0 && background[1] == 0 && background[2] == 0 && background[3] == 0;
}

weft_sample weft_stage_get_narrowest_sample(const weft_stage *stage) {
    while (only_moves_samples(stage))
        stage = stage->inputs[0];
    weft_sample sample = stage->format.sample;
    return sample == WEFT_UNORM8 || sample == WEFT_UNORM16 ? sample : WEFT_FLOAT;
}

static const weft_stage *add_format_conversion(weft_builder *builder, const weft_stage *input,
                                               weft_pixel_format format, bool is_persistent) {
    if (!is_persistent &&
        weft_pixel_format_equal(weft_stage_get_buffer_owner(input)->format, format))
        return input;
    weft_stage stage = weft_make_identity_stage(input);
    stage.format = format;
    stage.is_persistent = is_persistent;
    return weft_add_stage(builder, &stage);
}

const weft_stage *weft_add_tile_kernel(weft_builder *builder, const weft_stage *input,
                                       const weft_tile_kernel_call *call) {
    const int radius[] = {call->radius, call->radius};
    weft_tile_kernel tiling = call->tiling;
    tiling.launch_count = weft_max(tiling.launch_count, 1);
    input = weft_add_border_margin(builder, input, radius, call->border);
    weft_stage stage = weft_make_unary_stage(WEFT_STAGE_TILE_KERNEL, input);
    weft_stencil stencil = weft_stage_apply_radius(&stage, radius, call->border);
    if (call->sample) {
        stage.format = weft_make_canonical_format(input->channels, call->sample);
        stage.inputs[0] =
            add_format_conversion(builder, input, stage.format, tiling.needs_full_image);
    }
    if (call->width)
        stage.size[WEFT_X] = call->width;
    stage.is_persistent = tiling.needs_full_image;
    stage.tile_kernel = (struct weft_tile_kernel_stage){
        weft_builder_copy_function(builder, &call->function), stencil, tiling};
    return weft_add_stage(builder, &stage);
}

const weft_stage *weft_group_get_tile_kernel(const weft_fusion_group *group) {
    return group->stage_count > 1 && weft_fused_stage_is(&group->stages[1], WEFT_STAGE_TILE_KERNEL)
               ? group->stages[1].stage
               : nullptr;
}

bool weft_stage_must_end_kernel(const weft_stage *stage, const weft_stage *reader) {
    bool is_compatible =
        reader->kind == WEFT_STAGE_OUTPUT && !weft_stage_is_planar_output(reader) &&
        (!stage->format.order || weft_pixel_format_equal(stage->format, reader->format));
    return stage->kind == WEFT_STAGE_TILE_KERNEL && (!is_compatible || stage->is_persistent);
}

void weft_tile_kernel_build_schedule(const weft_plan *plan, const weft_stage *stage,
                                     const weft_launch_request *request,
                                     weft_launch_schedule *schedule) {
    const weft_tile_kernel *tiling = &stage->tile_kernel.tiling;
    bool on_gpu = plan->schedule == WEFT_SCHEDULE_GPU;
    int height = weft_span_get_length(request->rows);
    int column_count = weft_divide_up(stage->size[WEFT_X], tiling->tile_size[WEFT_X]);
    int row_count = weft_divide_up(height, tiling->tile_size[WEFT_Y]);
    // The preferred size, so that the scratch memory does not grow with a lower limit.
    int group_count = request->compute_unit_count *
                      (on_gpu ? GPU_WORK_ITEMS_PER_UNIT / tiling->work_group_size : 1);
    if (!on_gpu && column_count * row_count < 4 * group_count) // few tiles must divide evenly
        row_count = weft_round_up(row_count, group_count);
    int tile_height = weft_divide_up(height, row_count);
    weft_tile_schedule table = {
        .tile_count = column_count * weft_divide_up(height, tile_height),
        .column_count = column_count,
        .tile_width = tiling->tile_size[WEFT_X],
        .tile_height = tile_height,
        .first_row = request->rows.begin,
        .end_row = request->rows.end,
        .scratch_size = weft_round_up(tiling->scratch_size, CACHE_LINE_SIZE),
    };
    group_count = weft_min(group_count, table.tile_count);
    *schedule = (weft_launch_schedule){.group_counts = {group_count, 1},
                                       .scratch_size = WEFT_SCRATCH_HEADER_SIZE +
                                                       (size_t)group_count * table.scratch_size};
    weft_string_buffer_append(&schedule->table, &table, sizeof table);
}

static weft_fusion_traits get_fusion_traits(const weft_stage *, weft_schedule) {
    return (weft_fusion_traits){.input_access = WEFT_ACCESS_DIRECT};
}

static void describe_tile_kernel(const weft_stage *stage, weft_string_buffer *text) {
    weft_string_buffer_printf(text, "tile kernel %s", stage->tile_kernel.function.name);
}

static const weft_function *get_function(const weft_stage *stage) {
    return &stage->tile_kernel.function;
}

static weft_stencil get_stencil(const weft_stage *stage) {
    return stage->tile_kernel.stencil;
}

const weft_stage_ops weft_tile_kernel_ops = {
    .get_fusion_traits = get_fusion_traits,
    .describe = describe_tile_kernel,
    .get_function = get_function,
    .get_stencil = get_stencil,
};

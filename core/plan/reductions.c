#include "plan/reductions.h"

#include "plan/builder.h"

enum { GPU_JOBS_PER_UNIT = 8, MIN_JOB_PIXELS = 16 * 1024 };

int weft_stage_get_level_count(const weft_stage *stage) {
    weft_sample sample = weft_stage_get_narrowest_sample(stage);
    if (sample == WEFT_FLOAT)
        return WEFT_LEVELS_UNBOUNDED;
    return sample == WEFT_UNORM8 ? WEFT_LEVELS_8 : WEFT_LEVELS_16;
}

const weft_stage *weft_add_reduction(weft_builder *builder, const weft_stage *input,
                                     const weft_reduction *reduction,
                                     const weft_function *function) {
    input = weft_add_without_extra_band(builder, input);
    weft_stage stage = {
        .kind = WEFT_STAGE_REDUCE,
        .size = {input->size[WEFT_X], input->size[WEFT_Y]},
        .channels = 1,
        .input_count = 1,
        .inputs = {input},
        .format = weft_make_canonical_format(1, WEFT_UNORM8),
        .reduction = *reduction,
    };
    stage.reduction.function = weft_builder_copy_function(builder, function);
    uint64_t samples =
        input->channels < 3 || reduction->luminance ? 1 : 3 / reduction->histogram_count;
    for (int axis = 0; axis < 2; axis++) {
        int *cells = &stage.reduction.cells[axis];
        *cells = weft_clamp(*cells, 1, input->size[axis]);
        samples *= weft_divide_up(input->size[axis], *cells);
    }
    if (samples > UINT32_MAX)
        return weft_builder_reject(builder, "a histogram cannot count more than %u samples",
                                   UINT32_MAX);
    return weft_add_stage(builder, &stage);
}

// The row of cells that holds row `y`. Row i of them begins at i * height / cells, rounded down.
static int get_cell_row(const weft_stage *stage, int y) {
    return (int)(((y + 1LL) * stage->reduction.cells[WEFT_Y] - 1) / stage->size[WEFT_Y]);
}

void weft_reduction_build_schedule(const weft_plan *plan, const weft_stage *stage,
                                   const weft_launch_request *request,
                                   weft_launch_schedule *schedule) {
    const weft_reduction *reduction = &stage->reduction;
    bool on_gpu = plan->schedule == WEFT_SCHEDULE_GPU;
    weft_span rows = request->rows;
    int cell_columns = reduction->cells[WEFT_X];
    int first_cell = get_cell_row(stage, rows.begin) * cell_columns;
    int cell_count = (get_cell_row(stage, rows.end - 1) + 1) * cell_columns - first_cell;
    // Each job ends by adding its own histogram to the cell's, so it must have enough to count.
    int64_t max_task_count = (int64_t)stage->size[WEFT_X] * weft_span_get_length(rows) /
                             weft_max(MIN_JOB_PIXELS, on_gpu ? 0 : 2 * reduction->level_count);
    int worker_count = request->compute_unit_count * (on_gpu ? GPU_JOBS_PER_UNIT : 1);
    if (max_task_count < worker_count)
        worker_count = weft_max((int)max_task_count, 1);
    int slices_per_cell = weft_divide_up(worker_count, cell_count);
    int counter_count = reduction->histogram_count * reduction->level_count;
    weft_reduction_schedule table = {
        .cell_columns = cell_columns,
        .cell_rows = reduction->cells[WEFT_Y],
        .first_cell = first_cell,
        .task_count = cell_count * slices_per_cell,
        .slices_per_cell = slices_per_cell,
        .first_row = rows.begin,
        .end_row = rows.end,
        .scratch_size = on_gpu ? 0 : WEFT_CPU_REDUCTION_SCRATCH_SIZE(counter_count),
    };
    *schedule = (weft_launch_schedule){
        .group_counts = {on_gpu ? table.task_count : worker_count, 1},
        .scratch_size = WEFT_SCRATCH_HEADER_SIZE + (size_t)worker_count * table.scratch_size};
    weft_string_buffer_append(&schedule->table, &table, sizeof table);
}

static weft_fusion_traits get_fusion_traits(const weft_stage *, weft_schedule) {
    return (weft_fusion_traits){.input_access = WEFT_ACCESS_RECOMPUTED, .ends_kernel = true};
}

static void describe_reduction(const weft_stage *stage, weft_string_buffer *text) {
    weft_string_buffer_printf(text, "histograms of %d levels, %s", stage->reduction.level_count,
                              stage->reduction.function.name);
}

static const weft_function *get_function(const weft_stage *stage) {
    return &stage->reduction.function;
}

// All the tables, and then all the counts.
static size_t get_state_size(const weft_stage *stage) {
    size_t level_count = stage->reduction.level_count;
    return weft_reduction_get_histogram_count(&stage->reduction) *
           (WEFT_LEVEL_TABLE_SIZE(level_count) + level_count * sizeof(uint32_t));
}

const weft_stage_ops weft_reduce_ops = {
    .get_fusion_traits = get_fusion_traits,
    .describe = describe_reduction,
    .get_function = get_function,
    .get_state_size = get_state_size,
};

#include "plan/gpu_schedule.h"

#include "../kernels/gpu_schedule.h"

#include <math.h>

enum { BANK_COUNT = 32, MAX_HALO = 2 * WEFT_MAX_BLUR_RADIUS };

// Finds how far beyond the result's tile each stage is read, on either side.
static void find_halos(const weft_fusion_group *group, weft_axis axis, weft_span *halos) {
    for (int m = 0; m < group->stage_count; m++)
        halos[m] = (weft_span){0};
    for (int m = weft_group_get_result_index(group); m >= 0; m--) {
        const weft_fused_stage *fused = &group->stages[m];
        weft_stencil stencil = weft_stage_get_stencil(fused->stage);
        for (int k = 0; k < fused->input_count; k++) {
            weft_span *halo = &halos[fused->inputs[k]];
            halo->begin =
                weft_min(halo->begin, halos[m].begin + stencil.shift[axis] - stencil.radius[axis]);
            halo->end =
                weft_max(halo->end, halos[m].end + stencil.shift[axis] + stencil.radius[axis]);
        }
    }
}

// A horizontal blur writes each plane over the one before in its input, which only it reads.
static bool overwrites_input(const weft_fusion_group *group, const weft_fused_stage *fused) {
    return weft_fused_stage_is(fused, WEFT_STAGE_BLUR) && fused->stage->blur.axis == WEFT_X &&
           weft_fused_stage_is(&group->stages[fused->inputs[0]], WEFT_STAGE_BLUR);
}

// Sizes every materialized stage's tile for a result of `tiling->size`, and returns their floats in
// all.
static int compute_tile_sizes(const weft_fusion_group *group,
                              weft_span halos[2][WEFT_MAX_FUSED_STAGES], weft_tiling *tiling) {
    int total = 0;
    for (int m = 0; m < group->stage_count; m++) {
        const weft_fused_stage *fused = &group->stages[m];
        weft_tile *tile = &tiling->tiles[m];
        *tile = (weft_tile){0};
        for (int axis = 0; axis < 2; axis++) {
            tile->origin[axis] = halos[axis][m].begin;
            tile->size[axis] = tiling->size[axis] + weft_span_get_length(halos[axis][m]);
        }
        if (overwrites_input(group, fused)) {
            weft_tile *input = &tiling->tiles[fused->inputs[0]];
            tile->pitch = input->pitch;
            input->offset = input->pitch * input->size[WEFT_Y];
            input->float_count += input->offset;
            total += input->offset;
        } else if (fused->is_materialized) {
            // With a pitch of 1 modulo the banks, work-items on different rows never share a bank.
            tile->pitch = weft_round_up(tile->size[WEFT_X] - 1, BANK_COUNT) + 1;
            // A horizontal blur's last block reads a little past the end.
            tile->float_count = (tile->pitch * fused->stage->channels + 1) * tile->size[WEFT_Y];
            total += tile->float_count;
        }
    }
    return total;
}

// A work-group's part of the result consists of whole blocks of this size along `axis`.
static int get_result_alignment(const weft_fusion_group *group, weft_axis axis) {
    const weft_stage *result = weft_group_get_result(group);
    return result->kind == WEFT_STAGE_OUTPUT ? result->output.chroma_step[axis] : 1;
}

bool weft_group_compute_tiling(const weft_plan *plan, const weft_fusion_group *group,
                               weft_tiling *tiling) {
    weft_span halos[2][WEFT_MAX_FUSED_STAGES];
    int max_halo[2] = {0};
    bool has_tiles = false;
    for (int axis = 0; axis < 2; axis++) {
        find_halos(group, axis, halos[axis]);
        for (int m = 0; m < group->stage_count; m++)
            if (group->stages[m].is_materialized) {
                max_halo[axis] = weft_max(max_halo[axis], weft_span_get_length(halos[axis][m]));
                has_tiles = true;
            }
    }
    // From best to worst. The widths include the halo, so that the widest pass fills every
    // work-item.
    static const int shapes[][2] = {{128, 12}, {128, 10}, {128, 8}, {128, 7}, {64, 12},
                                    {64, 8},   {32, 16},  {32, 8},  {32, 4}};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(shapes) && max_halo[WEFT_X] <= MAX_HALO; i++) {
        tiling->size[WEFT_X] = shapes[i][WEFT_X] - max_halo[WEFT_X];
        tiling->size[WEFT_Y] = has_tiles ? shapes[i][WEFT_Y] : 8;
        for (int axis = 0; axis < 2; axis++)
            tiling->size[axis] -= tiling->size[axis] % get_result_alignment(group, axis);
        if (tiling->size[WEFT_X] > 0 && compute_tile_sizes(group, halos, tiling) <=
                                            plan->local_memory_size / (int)sizeof(float))
            return true;
    }
    return false;
}

int weft_group_find_last_resample(const weft_fusion_group *group) {
    int m = weft_group_get_result_index(group);
    while (m >= 0 && !weft_fused_stage_is(&group->stages[m], WEFT_STAGE_RESAMPLE))
        m--;
    return m;
}

int weft_gpu_get_segment_length(const weft_plan *plan, const weft_stage *stage) {
    // The longer one takes 18 KiB.
    bool is_short = stage->resample.weights.enlarges ||
                    plan->local_memory_size < WEFT_DEFAULT_LOCAL_MEMORY_SIZE;
    return is_short ? 512 : 1024;
}

// How many columns a work-group resamples: about as many as one segment of input serves.
static int select_resampled_column_count(const weft_plan *plan, const weft_stage *stage) {
    if (stage->resample.axis == WEFT_Y)
        return WEFT_GPU_WORK_GROUP_SIZE;
    const weft_weights *weights = &stage->resample.weights;
    int low = stage->size[WEFT_X] / 4;
    int high = stage->size[WEFT_X] * 3 / 4;
    double step = (weights->starts.values[high] - weights->starts.values[low] + 1.0) /
                  weft_max(high - low, 1);
    double input_columns = (weft_gpu_get_segment_length(plan, stage) - 3.0) / stage->channels;
    int count =
        (int)fmin((input_columns - 1 - weights->tap_count) / step, 8 * WEFT_GPU_WORK_GROUP_SIZE);
    return count > 64 ? count - count % 32 : weft_max(count, 16);
}

void weft_gpu_build_schedule(const weft_plan *plan, const weft_fusion_group *group,
                             const weft_launch_request *request, weft_launch_schedule *schedule) {
    weft_span rows = request->rows;
    weft_gpu_schedule table = {};
    weft_group_compute_spans(group, WEFT_Y, rows, table.rows);
    for (int m = 0; m < group->stage_count; m++)
        table.rows[m] = weft_span_clamp(table.rows[m], group->stages[m].stage->size[WEFT_Y]);

    weft_tiling tiling = {.size[WEFT_Y] = WEFT_GPU_ROW_BLOCK};
    int resample = weft_group_find_last_resample(group);
    if (resample < 0) {
        weft_group_compute_tiling(plan, group, &tiling);
    } else {
        int column_count = select_resampled_column_count(plan, group->stages[resample].stage);
        tiling.size[WEFT_X] = column_count - column_count % get_result_alignment(group, WEFT_X);
        rows.begin -= rows.begin % WEFT_GPU_ROW_BLOCK;
    }
    assert(tiling.size[WEFT_X] > 0); // fusion accepts only groups that have a tiling
    *schedule = (weft_launch_schedule){
        .group_counts = {
            weft_divide_up(weft_group_get_result(group)->size[WEFT_X], tiling.size[WEFT_X]),
            weft_divide_up(weft_span_get_length(rows), tiling.size[WEFT_Y])}};
    table.column_count = tiling.size[WEFT_X];
    weft_string_buffer_append(&schedule->table, &table, sizeof table);
}

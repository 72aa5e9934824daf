#include "plan/fusion_group.h"

#include "plan/gpu_schedule.h"
#include "plan/reductions.h"

enum {
    MAX_CHEAP_COST = 4,  // in loads and point functions
    MAX_CPU_PASSES = 12, // beyond this, the rings outgrow the cache
};

// Returns the index of `stage` in the group, or -1 if the group is full.
static int add_fused_stage(const weft_plan *plan, const weft_stage *stage, bool is_loaded,
                           weft_fusion_group *group, int depth) {
    for (int m = 0; m < group->stage_count; m++)
        if (group->stages[m].stage == stage)
            return m;
    weft_fused_stage fused = {
        .stage = stage,
        .traits = is_loaded ? (weft_fusion_traits){.is_cheap = true, .block_rows = 1}
                            : weft_stage_get_fusion_traits(stage, plan->schedule),
        .buffer = is_loaded ? group->buffer_count++ : -1};
    for (int k = 0; !is_loaded && k < stage->input_count; k++) {
        const weft_stage *input = stage->inputs[k];
        if (depth == WEFT_MAX_FUSED_STAGES)
            return -1;
        fused.inputs[k] =
            add_fused_stage(plan, input, plan->storage[input->index].is_stored, group, depth + 1);
        if (fused.inputs[fused.input_count++] < 0)
            return -1;
    }
    if (group->stage_count == WEFT_MAX_FUSED_STAGES)
        return -1;
    group->stages[group->stage_count] = fused;
    return group->stage_count++;
}

static void mark_cheap_stages(weft_fusion_group *group) {
    int costs[WEFT_MAX_FUSED_STAGES];
    for (int m = 0; m < group->stage_count; m++) {
        weft_fused_stage *fused = &group->stages[m];
        bool are_inputs_cheap = true;
        costs[m] = fused->traits.is_cheap ? 1 : MAX_CHEAP_COST + 1;
        for (int k = 0; k < fused->input_count; k++) {
            costs[m] = weft_min(costs[m] + costs[fused->inputs[k]], MAX_CHEAP_COST + 1);
            are_inputs_cheap &= group->stages[fused->inputs[k]].is_cheap;
        }
        if (are_inputs_cheap && weft_stage_get_function(fused->stage)->decodes_planes)
            costs[m] = 1;
        fused->is_cheap = costs[m] <= MAX_CHEAP_COST;
    }
}

static bool reads_buffer_directly(const weft_fusion_group *group, const weft_fused_stage *fused) {
    if (fused->traits.input_access != WEFT_ACCESS_DIRECT_OR_MATERIALIZED)
        return fused->traits.input_access == WEFT_ACCESS_DIRECT;
    const weft_fused_stage *input = &group->stages[fused->inputs[0]];
    weft_sample sample = weft_stage_get_buffer_owner(input->stage)->format.sample;
    // The samples are summed before they are decoded, which a packed type does not allow.
    return input->buffer >= 0 && !(sample && weft_sample_describe(sample)->bits[0]);
}

static bool needs_materialized_input(const weft_fusion_group *group,
                                     const weft_fused_stage *fused) {
    switch (fused->traits.input_access) {
    case WEFT_ACCESS_INLINE_IF_CHEAP:
        return !group->stages[fused->inputs[0]].is_cheap;
    case WEFT_ACCESS_DIRECT_OR_MATERIALIZED:
        return !fused->is_direct;
    default:
        return fused->traits.input_access == WEFT_ACCESS_MATERIALIZED;
    }
}

static void mark_materialized_stages(weft_fusion_group *group) {
    uint64_t passes[WEFT_MAX_FUSED_STAGES] = {}; // that compute or read each stage
    passes[weft_group_get_result_index(group)] = weft_get_stage_bit(group->stage_count);
    for (int m = weft_group_get_result_index(group); m >= 0; m--) {
        weft_fused_stage *fused = &group->stages[m];
        bool is_shared = passes[m] & (passes[m] - 1);
        fused->is_direct = reads_buffer_directly(group, fused);
        fused->is_materialized |= fused->traits.needs_own_pass || (is_shared && !fused->is_cheap);
        if (needs_materialized_input(group, fused))
            group->stages[fused->inputs[0]].is_materialized = true;
        for (int k = 0; k < fused->input_count; k++)
            passes[fused->inputs[k]] |= fused->is_materialized ? weft_get_stage_bit(m) : passes[m];
    }
}

uint64_t weft_group_get_pass_inputs(const weft_fusion_group *group, int m) {
    if (m == group->stage_count) {
        m--;
        if (group->stages[m].is_materialized)
            return weft_get_stage_bit(m);
    }
    uint64_t materialized = 0;
    for (uint64_t computed = weft_get_stage_bit(m); m >= 0; m--) {
        const weft_fused_stage *fused = &group->stages[m];
        if (!(computed & weft_get_stage_bit(m)) || fused->is_direct)
            continue;
        for (int k = 0; k < fused->input_count; k++)
            *(group->stages[fused->inputs[k]].is_materialized ? &materialized : &computed) |=
                weft_get_stage_bit(fused->inputs[k]);
    }
    return materialized;
}

static bool fits_cpu_kernel(const weft_fusion_group *group) {
    int pass_count = 0;
    for (int m = 0; m < group->stage_count; m++)
        pass_count += group->stages[m].is_materialized;
    return pass_count <= MAX_CPU_PASSES;
}

// A resampling kernel holds one resampling of a cheap image, vertical and then horizontal, and
// otherwise only point stages.
static bool fits_gpu_resampling_kernel(const weft_fusion_group *group, int last) {
    int first = group->stages[last].inputs[0];
    if (group->stages[last].stage->resample.axis == WEFT_Y ||
        !weft_fused_stage_is(&group->stages[first], WEFT_STAGE_RESAMPLE))
        first = last;
    for (int m = 0; m < group->stage_count; m++) {
        const weft_fused_stage *fused = &group->stages[m];
        weft_input_access access = fused->traits.input_access;
        bool is_expression = access == WEFT_ACCESS_INLINE || access == WEFT_ACCESS_DIRECT;
        if (fused->is_materialized || (!is_expression && m != first && m != last))
            return false;
    }
    return group->stages[group->stages[first].inputs[0]].is_cheap;
}

static bool fits_gpu_kernel(const weft_plan *plan, const weft_fusion_group *group) {
    int resample = weft_group_find_last_resample(group);
    if (resample >= 0)
        return fits_gpu_resampling_kernel(group, resample);
    // A kernel has one type of window, and one onto a buffer is tied to that buffer.
    int window_count = 0;
    bool has_buffer_window = false;
    for (int m = 0; m < group->stage_count; m++) {
        const weft_fused_stage *fused = &group->stages[m];
        if (fused->traits.input_access == WEFT_ACCESS_RECOMPUTED &&
            !group->stages[fused->inputs[0]].is_cheap)
            return false;
        window_count += weft_fused_stage_is(fused, WEFT_STAGE_WINDOW);
        has_buffer_window |= fused->traits.input_access == WEFT_ACCESS_BUFFER_WINDOW;
    }
    weft_tiling tiling;
    return !(has_buffer_window && window_count > 1) &&
           weft_group_compute_tiling(plan, group, &tiling);
}

// A reduce stage computes its input as it counts, if that is cheap. It counts from any column on,
// whereas a CPU remaps only aligned vectors.
static bool fits_reduction_kernel(const weft_fusion_group *group) {
    for (int m = 0; m < weft_group_get_result_index(group); m++)
        if (!group->stages[m].is_cheap || weft_fused_stage_is(&group->stages[m], WEFT_STAGE_REMAP))
            return false;
    return true;
}

bool weft_group_gather_stages(const weft_plan *plan, const weft_stage *result,
                              weft_fusion_group *group) {
    group->stage_count = group->buffer_count = 0;
    if (add_fused_stage(plan, result, false, group, 0) < 0)
        return false;
    mark_cheap_stages(group);
    if (weft_group_get_reduction(group))
        return fits_reduction_kernel(group);
    mark_materialized_stages(group);
    return plan->schedule == WEFT_SCHEDULE_CPU ? fits_cpu_kernel(group)
                                               : fits_gpu_kernel(plan, group);
}

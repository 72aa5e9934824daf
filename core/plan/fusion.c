// Decides which stages go through a buffer. Everything between them is one kernel.
#include "base/error.h"
#include "plan/fusion_group.h"
#include "plan/tile_kernels.h"

enum { NO_KERNEL = -1, SEVERAL_KERNELS = -2 };

static bool has_buffer(const weft_plan *plan, const weft_stage *stage) {
    return weft_stage_get_fusion_traits(stage, plan->schedule).has_buffer;
}

static void mark_used_stages(const weft_plan *plan, bool *is_used) {
    for (int i = plan->stage_count - 1; i >= 0; i--) {
        const weft_stage *stage = plan->stages[i];
        is_used[i] |= stage->kind == WEFT_STAGE_OUTPUT;
        for (int k = 0; is_used[i] && k < stage->input_count; k++)
            is_used[stage->inputs[k]->index] = true;
    }
}

static void store_required_stages(weft_plan *plan, const weft_stage *stage, bool unfused) {
    weft_fusion_traits traits = weft_stage_get_fusion_traits(stage, plan->schedule);
    plan->storage[stage->index].is_stored = traits.has_buffer || traits.ends_kernel;
    bool reads_buffer = traits.input_access == WEFT_ACCESS_DIRECT ||
                        traits.input_access == WEFT_ACCESS_BUFFER_WINDOW;
    for (int k = 0; k < stage->input_count; k++)
        plan->storage[stage->inputs[k]->index].is_stored |=
            unfused || reads_buffer || weft_stage_must_end_kernel(stage->inputs[k], stage);
}

// Stores a stage's inputs, the last first, until it fits in a kernel with the rest. Returns whether
// it is cheap enough to compute in every kernel that reads it.
static bool store_inputs_until_fit(weft_plan *plan, const weft_stage *stage) {
    weft_fused_stage stages[WEFT_MAX_FUSED_STAGES];
    weft_fusion_group group = {.stages = stages};
    for (int k = stage->input_count; !weft_group_gather_stages(plan, stage, &group) && k > 0;)
        plan->storage[stage->inputs[--k]->index].is_stored = true;
    return stage->kind == WEFT_STAGE_REMAP || stages[group.stage_count - 1].is_cheap;
}

// Stores what several kernels read. `kernels` is the kernel of each stage, by its result's index.
static void store_shared_stages(weft_plan *plan, const bool *is_used, const bool *is_cheap,
                                int *kernels) {
    for (int i = 0; i < plan->stage_count; i++)
        kernels[i] = NO_KERNEL;
    for (int i = plan->stage_count - 1; i >= 0; i--) {
        const weft_stage *stage = plan->stages[i];
        plan->storage[i].is_stored |= kernels[i] == SEVERAL_KERNELS && !is_cheap[i];
        if (plan->storage[i].is_stored)
            kernels[i] = i;
        for (int k = 0; is_used[i] && k < stage->input_count; k++) {
            int *kernel = &kernels[stage->inputs[k]->index];
            *kernel = *kernel == NO_KERNEL || *kernel == kernels[i] ? kernels[i] : SEVERAL_KERNELS;
        }
    }
}

static weft_status add_group(weft_plan *plan, const weft_stage *result, weft_error *error) {
    weft_fused_stage stages[WEFT_MAX_FUSED_STAGES];
    weft_fusion_group group = {.stages = stages};
    if (!weft_group_gather_stages(plan, result, &group))
        return weft_fail(error, WEFT_ERROR_DEVICE,
                         "node '%s' needs more than the device's %d bytes of local memory",
                         result->label, plan->local_memory_size);
    group.stages = weft_arena_copy(&plan->arena, stages, group.stage_count, sizeof *stages);
    plan->groups[plan->group_count++] = group;
    return group.stages ? WEFT_OK : weft_fail_memory(error);
}

weft_status weft_plan_fuse(weft_plan *plan, bool unfused, weft_error *error) {
    int count = plan->stage_count;
    bool *is_used = WEFT_NEW(&plan->arena, bool, count);
    bool *is_cheap = WEFT_NEW(&plan->arena, bool, count);
    int *kernels = WEFT_NEW(&plan->arena, int, count);
    plan->storage = WEFT_NEW(&plan->arena, weft_storage, count);
    plan->groups = WEFT_NEW(&plan->arena, weft_fusion_group, count);
    if (!is_used || !is_cheap || !kernels || !plan->storage || !plan->groups)
        return weft_fail_memory(error);

    mark_used_stages(plan, is_used);
    for (int i = 0; i < count; i++)
        if (is_used[i])
            store_required_stages(plan, plan->stages[i], unfused);
    for (int i = 0; i < count; i++)
        if (is_used[i] && !has_buffer(plan, plan->stages[i]))
            is_cheap[i] = store_inputs_until_fit(plan, plan->stages[i]);
    store_shared_stages(plan, is_used, is_cheap, kernels);
    for (int i = 0; i < count; i++)
        if (plan->storage[i].is_stored && !has_buffer(plan, plan->stages[i]))
            WEFT_TRY(add_group(plan, plan->stages[i], error));
    return WEFT_OK;
}

// The pixel format and the buffer of each image that kernels exchange.
#include "base/error.h"
#include "plan/plan.h"

// Whether rounding the stage's input to the type of its result loses nothing that matters.
static bool accepts_rounded_input(const weft_stage *stage) {
    return stage->kind == WEFT_STAGE_OUTPUT || stage->kind == WEFT_STAGE_VIEW ||
           stage->kind == WEFT_STAGE_REMAP || weft_stage_get_function(stage)->encodes_planes;
}

static weft_sample get_intermediate_sample(weft_sample sample) {
    return sample == WEFT_UNORM8 || sample == WEFT_UNORM16 ? sample : WEFT_FLOAT;
}

// Floats, except for a stage that is only moved on its way to one output: rounding it early gives
// the same result through a smaller buffer. Nor does a moved input need more bits than it had.
static weft_status select_formats(weft_plan *plan, weft_error *error) {
    weft_sample *samples = WEFT_NEW(&plan->arena, weft_sample, plan->stage_count);
    if (!samples)
        return weft_fail_memory(error);
    for (int i = plan->stage_count - 1; i >= 0; i--) {
        const weft_stage *stage = plan->stages[i];
        weft_sample required = stage->kind == WEFT_STAGE_OUTPUT ? stage->format.sample : samples[i];
        if (!required)
            continue;
        required = accepts_rounded_input(stage) ? get_intermediate_sample(required) : WEFT_FLOAT;
        for (int k = 0; k < stage->input_count; k++) {
            weft_sample *sample = &samples[stage->inputs[k]->index];
            *sample = *sample && *sample != required ? WEFT_FLOAT : required;
        }
    }
    for (int i = 0; i < plan->stage_count; i++) {
        const weft_stage *stage = weft_stage_get_buffer_owner(plan->stages[i]);
        if (samples[i] == WEFT_FLOAT && stage->kind == WEFT_STAGE_REMAP &&
            !stage->remap.has_background)
            samples[i] = get_intermediate_sample(
                weft_stage_get_buffer_owner(stage->inputs[0])->format.sample);
        plan->storage[i].format =
            stage->format.order
                ? stage->format
                : weft_make_canonical_format(stage->channels, samples[stage->index]);
    }
    return WEFT_OK;
}

// Gives each intermediate image a buffer that holds no image which is still to be read.
static weft_status assign_slots(weft_plan *plan, weft_error *error) {
    int *last_reader = WEFT_NEW(&plan->arena, int, plan->stage_count);
    int *busy_until = WEFT_NEW(&plan->arena, int, plan->group_count);
    if (!last_reader || !busy_until)
        return weft_fail_memory(error);
    for (int i = 0; i < plan->stage_count; i++)
        plan->storage[i].slot = -1;
    for (int g = 0; g < plan->group_count; g++)
        for (int m = 0; m < plan->groups[g].stage_count; m++)
            last_reader[weft_stage_get_buffer_owner(plan->groups[g].stages[m].stage)->index] = g;
    for (int g = 0; g < plan->group_count; g++) {
        const weft_stage *result = weft_group_get_result(&plan->groups[g]);
        if (result->kind == WEFT_STAGE_OUTPUT || weft_stage_get_state_size(result))
            continue;
        int slot = result->is_persistent ? plan->slot_count : 0;
        while (slot < plan->slot_count && busy_until[slot] >= g)
            slot++;
        busy_until[slot] = result->is_persistent ? plan->group_count : last_reader[result->index];
        plan->storage[result->index].slot = slot;
        plan->slot_count = weft_max(plan->slot_count, slot + 1);
    }
    return WEFT_OK;
}

weft_status weft_plan_assign_storage(weft_plan *plan, weft_error *error) {
    WEFT_TRY(select_formats(plan, error));
    return assign_slots(plan, error);
}

size_t weft_plan_get_row_size(const weft_plan *plan, const weft_stage *stage) {
    return stage->size[WEFT_X] * weft_pixel_size(plan->storage[stage->index].format);
}

size_t weft_plan_get_slot_size(const weft_plan *plan, const weft_span *rows, int slot) {
    size_t max_size = 0;
    for (int i = 0; i < plan->stage_count; i++)
        if (plan->storage[i].slot == slot) {
            const weft_stage *stage = plan->stages[i];
            int height = stage->is_persistent ? stage->size[WEFT_Y] : weft_span_get_length(rows[i]);
            size_t size = height * weft_plan_get_row_size(plan, stage);
            max_size = size > max_size ? size : max_size;
        }
    return max_size;
}

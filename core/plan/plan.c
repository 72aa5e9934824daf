#include "plan/plan.h"

#include <stdio.h>

void weft_plan_free(weft_plan *plan) {
    weft_arena_free(&plan->arena);
}

void weft_group_format_label(const weft_fusion_group *group, char *label, size_t size) {
    const char *previous_id = "";
    size_t length = 0;
    for (int m = 0; m < group->stage_count && length < size; m++) {
        const weft_fused_stage *fused = &group->stages[m];
        bool only_stores = fused->stage->kind == WEFT_STAGE_OUTPUT && length > 0;
        if (fused->buffer >= 0 || only_stores || strcmp(fused->stage->label, previous_id) == 0)
            continue;
        previous_id = fused->stage->label;
        length += snprintf(label + length, size - length, "%s%s", length ? " + " : "", previous_id);
    }
}

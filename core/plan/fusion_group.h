// Gathers the stages of one kernel, and decides which of them get a pass of their own.
#pragma once

#include "plan/plan.h"

// Fills `group`, whose `stages` has a capacity of WEFT_MAX_FUSED_STAGES, with `result` and all that
// it reads as far back as the stored stages. False if that is too much for one kernel.
bool weft_group_gather_stages(const weft_plan *plan, const weft_stage *result,
                              weft_fusion_group *group);

// The materialized stages that the pass of stage `m` reads, as a bit set. The pass that stores the
// result has the index `stage_count`.
uint64_t weft_group_get_pass_inputs(const weft_fusion_group *group, int m);

static inline uint64_t weft_get_stage_bit(int m) {
    return (uint64_t)1 << (m & 63);
}

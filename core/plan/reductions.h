// The kernels that count histograms, and make tables of them (kernels/reduce.cl).
#pragma once

#include "plan/launch_request.h"

// The reduce stage that a kernel computes, or nullptr.
static inline const weft_stage *weft_group_get_reduction(const weft_fusion_group *group) {
    const weft_stage *result = weft_group_get_result(group);
    return result->kind == WEFT_STAGE_REDUCE ? result : nullptr;
}

// Also the number of work-groups that clear and tabulate.
static inline int weft_reduction_get_histogram_count(const weft_reduction *reduction) {
    return reduction->cells[WEFT_X] * reduction->cells[WEFT_Y] * reduction->histogram_count;
}

// Its table is a weft_reduction_schedule (kernels/reduction.h), and its grid is for counting.
void weft_reduction_build_schedule(const weft_plan *plan, const weft_stage *stage,
                                   const weft_launch_request *request,
                                   weft_launch_schedule *schedule);

// How one kernel of a plan is launched for some rows of its result.
#pragma once

#include "plan/launch_request.h"

// The kernel's preferred work-group size, reduced to at most `limit`.
int weft_group_select_work_group_size(const weft_plan *plan, const weft_fusion_group *group,
                                      size_t limit);

// False if memory runs out.
bool weft_group_build_schedule(const weft_plan *plan, const weft_fusion_group *group,
                               const weft_launch_request *request, weft_launch_schedule *schedule);

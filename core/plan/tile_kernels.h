// A tile kernel is a kernel of its own, which reads one buffer and writes another, tile by tile.
#pragma once

#include "plan/launch_request.h"

// The tile kernel stage that a group computes, or nullptr. It is stage 1, and its input is stage 0.
const weft_stage *weft_group_get_tile_kernel(const weft_fusion_group *group);

// Whether `stage` is a tile kernel that cannot write `reader`'s pixels for it.
bool weft_stage_must_end_kernel(const weft_stage *stage, const weft_stage *reader);

// Its table is a weft_tile_schedule (kernels/tile_schedule.h).
void weft_tile_kernel_build_schedule(const weft_plan *plan, const weft_stage *stage,
                                     const weft_launch_request *request,
                                     weft_launch_schedule *schedule);

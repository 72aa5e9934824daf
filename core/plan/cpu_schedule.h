// The CPU schedule's geometry. A worker takes one tile at a time and moves down it, and each
// materialized stage holds only its last few rows, in a ring. The schedule table says which pass
// computes which rows in what order, so that the kernel needs no arithmetic about halos or scales.
#pragma once

#include "plan/launch_request.h"

// Its table is as in kernels/cpu_schedule.h. False if memory runs out.
bool weft_cpu_build_schedule(const weft_fusion_group *group, const weft_launch_request *request,
                             weft_launch_schedule *schedule);

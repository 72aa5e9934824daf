// The GPU schedule's table, which core/plan/gpu_schedule.c writes and the generated kernel reads.
#pragma once

#include "stage_constants.h"

typedef struct weft_gpu_schedule {
    weft_span rows[WEFT_MAX_FUSED_STAGES]; // of each fused stage, that this launch may access
    int column_count;                      // that one work-group computes
} weft_gpu_schedule;

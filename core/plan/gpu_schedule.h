// The GPU schedule's geometry. A work-group computes one tile of the result, and holds a tile of
// each materialized stage, with its halo, in local memory. None of it depends on the image's size
// or on the work-group's.
#pragma once

#include "plan/launch_request.h"

enum { WEFT_GPU_WORK_GROUP_SIZE = 128 }; // unless the device's or the kernel's limit is lower

typedef struct weft_tile {
    int origin[2]; // relative to the result's tile
    int size[2];
    int pitch;       // floats from one row to the next
    int float_count; // of local memory; 0 if it reuses its input's
    int offset;      // of its first cell in that memory
} weft_tile;

typedef struct weft_tiling {
    int size[2]; // of the result's tile
    weft_tile tiles[WEFT_MAX_FUSED_STAGES];
} weft_tiling;

// False if the halos are too wide, or the tiles too many, for one kernel.
bool weft_group_compute_tiling(const weft_plan *plan, const weft_fusion_group *group,
                               weft_tiling *tiling);

// The index of the group's last resample stage, or -1. A kernel that has one has no tiles.
int weft_group_find_last_resample(const weft_fusion_group *group);

// How many samples of its input a horizontal resample stage holds in local memory.
int weft_gpu_get_segment_length(const weft_plan *plan, const weft_stage *stage);

// The table is a weft_gpu_schedule (kernels/gpu_schedule.h).
void weft_gpu_build_schedule(const weft_plan *plan, const weft_fusion_group *group,
                             const weft_launch_request *request, weft_launch_schedule *schedule);

// What a launch of one kernel is asked to compute, and the schedule that results.
#pragma once

#include "plan/plan.h"

typedef struct weft_launch_request {
    weft_span rows;
    int compute_unit_count; // that the launch may keep busy
    size_t cache_size;      // the bytes of cache that a CPU's core has to itself
} weft_launch_request;

// A zeroed one is empty. Free its table afterwards.
typedef struct weft_launch_schedule {
    weft_string_buffer table; // the kernel's `schedule_table` argument
    int group_counts[2];
    size_t scratch_size; // in bytes
} weft_launch_schedule;

// Writes the OpenCL C for one kernel of a plan. This is a pure function, and needs no device.
#pragma once

#include "base/string_buffer.h"
#include "plan/plan.h"

// The kernel's arguments are, in order:
//   for each input buffer, and then each plane of the result: its memory, and a long4 with the
//   WEFT_BUFFER_ fields of kernels/stage_constants.h
//   `table`, twice: as ints and as floats
//   the schedule table for the requested rows (plan/launch_schedule.h)
//   scratch memory, if the schedule has any
//   the launch index of a tile kernel, or the phase of a reduction
typedef struct weft_kernel_code {
    weft_string_buffer source; // depends on structure alone: not on sizes, numbers or node ids
    weft_string_buffer table;  // those sizes and numbers
    const char *entry;
    char label[256]; // the ids of the nodes that it computes, as far as they fit
} weft_kernel_code;

// `work_group_size` is from weft_group_select_work_group_size. Whatever the outcome, free `code`
// afterwards.
weft_status weft_generate_kernel(const weft_plan *plan, const weft_fusion_group *group,
                                 int work_group_size, weft_kernel_code *code, weft_error *error);
void weft_kernel_code_free(weft_kernel_code *code);

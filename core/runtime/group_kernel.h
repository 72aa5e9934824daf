// The kernel of one fusion group on a device: compiling it, and launching it.
#pragma once

#include "plan/launch_schedule.h"
#include "runtime/memory.h"

// Some rows of an image in a device's buffer. A pixel of four samples must be aligned to its size
// on the GPU schedule, and any other to its sample's.
typedef struct weft_binding {
    cl_mem memory;
    int64_t origin; // the offset that row 0 would have, which is negative if it is not there
    int64_t stride;
    int64_t size; // of the buffer
} weft_binding;

// Set `plan` and `group`, and zero the rest.
typedef struct weft_group_kernel {
    const weft_plan *plan;
    const weft_fusion_group *group;
    weft_kernel *kernel; // nullptr until it is compiled
    int work_group_size;
    weft_device_buffer argument_table, schedule_table;
    weft_device_buffer state;    // a reduce stage's tables and counts, which outlast a band
    weft_launch_request request; // that the schedule is for
    int group_counts[2];
    size_t scratch_size;
} weft_group_kernel;

// Builds the kernel or loads it from the cache, with a work-group size that the driver accepts.
weft_status weft_group_kernel_compile(weft_group_kernel *kernel, weft_device *device,
                                      weft_error *error);

// Prepares the launches that compute `rows` on `compute_unit_count` units, and sets `scratch_size`.
weft_status weft_group_kernel_schedule(weft_group_kernel *kernel, weft_device *device,
                                       weft_span rows, int compute_unit_count, weft_error *error);

// Enqueues those launches. `bindings` has the group's input buffers, and then the result's planes.
weft_status weft_group_kernel_launch(const weft_group_kernel *kernel, weft_queue *queue,
                                     const weft_binding *bindings, cl_mem scratch,
                                     double *milliseconds, weft_error *error);

// The maximum scratch size of any launch. The kernel need not be compiled.
weft_status weft_group_kernel_get_scratch_size(const weft_group_kernel *kernel,
                                               const weft_device *device, size_t *size,
                                               weft_error *error);

void weft_group_kernel_free(weft_group_kernel *kernel);

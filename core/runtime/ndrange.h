// One launch as OpenCL takes it: a kernel whose arguments are set, and its two-dimensional grid.
#pragma once

#include "runtime/driver.h"
#include "runtime/launch_lock.h"

typedef struct weft_ndrange {
    cl_kernel kernel;
    size_t offset[2], global_size[2], local_size[2];
    weft_launch_signature signature;
} weft_ndrange;

// The launch also waits for `dependency`, unless that is nullptr.
static inline weft_status weft_ndrange_enqueue(const weft_ndrange *range, cl_command_queue queue,
                                               cl_event dependency, cl_event *event,
                                               weft_error *error) {
    return WEFT_CL(error, clEnqueueNDRangeKernel, queue, range->kernel, 2, range->offset,
                   range->global_size, range->local_size, dependency ? 1 : 0,
                   dependency ? &dependency : nullptr, event);
}

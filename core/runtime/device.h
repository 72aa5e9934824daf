// An open OpenCL device. Threads may share one.
#pragma once

#include <CL/cl.h>
#include <weft/context.h>

typedef struct weft_device {
    cl_device_id id;
    cl_context context;
    const char *name;
    bool gpu_schedule;  // its type, or WEFT_SCHEDULE, calls for the GPU schedule
    bool shares_memory; // kernels can work on host memory in place
    int compute_units;
    size_t max_group_size; // work-items in a work-group, in any two-dimensional shape
    size_t local_memory, global_memory, max_allocation; // in bytes

    const weft_device_info *info;
    const char *base_options; // the options that every build starts with
    const char *salt; // if not nullptr, appended to every source, so that no driver has it cached
    bool specialization_disabled; // PoCL compiles nothing for a particular launch
    bool needs_launch_lock;       // see runtime/launch_lock.h
    weft_context *owner;
    struct weft_program_table *programs;
    struct weft_runner_pool *runners;
} weft_device;

// The bytes of its memory that images may take. The rest is for the driver, programs and tables.
static inline size_t weft_device_get_usable_memory(const weft_device *device) {
    return device->global_memory / 4 * 3;
}

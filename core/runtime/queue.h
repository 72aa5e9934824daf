// An in-order command queue that checks every call and every event. One thread at a time.
#pragma once

#include "base/tracer.h"
#include "runtime/device.h"
#include "runtime/driver.h"

typedef struct weft_queue weft_queue;
typedef struct weft_kernel weft_kernel;

// With `profile`, the queue measures how long each launch takes on the device.
weft_status weft_queue_create(weft_device *device, bool profile, weft_queue **queue,
                              weft_error *error);
// Enqueues on an application's own queue from now on. No launch waits there: that of a program that
// has not run yet fails with WEFT_ERROR_CANCELLED instead.
weft_status weft_queue_adopt(weft_queue *queue, cl_command_queue handle, weft_error *error);
void weft_queue_destroy(weft_queue *queue);

// Makes a profiling queue report each command to `tracer` when it finishes.
void weft_queue_set_tracer(weft_queue *queue, const weft_tracer *tracer);

// The kernel `entry` of `source`, through the program cache. `label` names it in messages. The
// handle belongs to the caller and to one thread at a time.
weft_status weft_kernel_create(weft_device *device, const char *source, const char *entry,
                               const char *label, weft_kernel **kernel, weft_error *error);
void weft_kernel_destroy(weft_kernel *kernel);

// What the driver reports for a compiled kernel, which may be stricter than the device's limits.
typedef struct weft_kernel_limits {
    size_t max_work_group_size; // CL_KERNEL_WORK_GROUP_SIZE, at most the device's max_group_size
    size_t local_memory_size;   // bytes that the kernel uses; must fit the device's local_memory
} weft_kernel_limits;

weft_status weft_kernel_get_limits(const weft_kernel *kernel, weft_kernel_limits *limits,
                                   weft_error *error);

// Puts a program into the cache without launching it. Whoever loads it checks its first launch.
weft_status weft_kernel_precompile(weft_device *device, const char *source, const char *entry,
                                   weft_error *error);

typedef struct weft_argument {
    size_t size;
    const void *value;
} weft_argument;

typedef struct weft_launch {
    const weft_argument *arguments;
    int argument_count;
    size_t groups[2], group_size[2]; // always two dimensions, and a fixed size for a kernel
    double *milliseconds;            // optional: a profiling queue sets it when it finishes
    size_t offset[2];                // of the global ids; PoCL compiles again if it is not 0
} weft_launch;

// Commands. They may return before the work is done; only weft_queue_finish says that it was.
// A program's first launch waits, and builds the program again from source if it fails.
weft_status weft_queue_launch(weft_queue *queue, weft_kernel *kernel, const weft_launch *launch,
                              weft_error *error);
weft_status weft_queue_write(weft_queue *queue, cl_mem buffer, size_t offset, const void *data,
                             size_t size, weft_error *error);
weft_status weft_queue_read(weft_queue *queue, cl_mem buffer, size_t offset, void *data,
                            size_t size, weft_error *error);

// Later commands wait for `events`, which are an application's. `event_count` may be 0.
weft_status weft_queue_enqueue_barrier(weft_queue *queue, cl_uint event_count,
                                       const cl_event *events, weft_error *error);
// `*event`, which the caller releases, completes after all earlier commands.
weft_status weft_queue_enqueue_marker(weft_queue *queue, cl_event *event, weft_error *error);
// Copies the first `size` bytes. `milliseconds` is as in weft_launch.
weft_status weft_queue_copy(weft_queue *queue, cl_mem source, cl_mem destination, size_t size,
                            double *milliseconds, weft_error *error);

// The two ranges must not overlap.
weft_status weft_queue_copy_range(weft_queue *queue, cl_mem source, size_t source_offset,
                                  cl_mem destination, size_t destination_offset, size_t size,
                                  weft_error *error);

// For any other command: enqueue it on `weft_queue_get_handle`, then pass its result and event
// here. `call` must be a string literal.
cl_command_queue weft_queue_get_handle(const weft_queue *queue);
weft_status weft_queue_track(weft_queue *queue, const char *call, cl_int result,
                             const cl_event *event, weft_error *error);

// Enqueues a command whose last arguments are a wait list and an event, or returns from the calling
// function.
#define WEFT_ENQUEUE(queue, error, function, ...)                                                  \
    do {                                                                                           \
        cl_event event_ = nullptr;                                                                 \
        cl_int result_ = function(weft_queue_get_handle(queue), __VA_ARGS__, 0, nullptr, &event_); \
        WEFT_TRY(weft_queue_track(queue, #function, result_, &event_, (error)));                   \
    } while (0)

// For a queue that is seldom finished: drops what it knows of ended commands, but for one failure.
void weft_queue_release_completed_events(weft_queue *queue);

// Has the device begin the commands so far, which it may otherwise put off until they are waited
// for.
weft_status weft_queue_flush(weft_queue *queue, weft_error *error);

// Waits for every command so far, and reports the first that failed.
weft_status weft_queue_finish(weft_queue *queue, weft_error *error);

#include "runtime/queue_state.h"

#include "runtime/launch_dispatcher.h"

#include <stdlib.h>
#include <string.h>

typedef struct command {
    cl_event event;
    const char *call;
    double *milliseconds;
    char label[WEFT_LABEL_SIZE];
    int64_t registered;          // by the host's clock, if the queue is traced
    cl_ulong queued, start, end; // by the device's, once measured
} command;

struct weft_queue {
    const weft_device *device;
    cl_command_queue handle;
    bool profile, adopted;
    // A device that needs the launch lock has the first for its own queues, else the second.
    weft_queue_registration registration;
    weft_launch_dispatcher *dispatcher;
    const weft_tracer *tracer;
    command *pending;
    int count, capacity;
};

weft_status weft_queue_create(weft_device *device, bool profile, weft_queue **queue,
                              weft_error *error) {
    WEFT_TRY(weft_driver_check_process(error));
    cl_int result = CL_SUCCESS;
    cl_command_queue handle = clCreateCommandQueue(
        device->context, device->id, profile ? CL_QUEUE_PROFILING_ENABLE : 0, &result);
    WEFT_TRY(weft_cl_check(result, "clCreateCommandQueue", error));
    *queue = malloc(sizeof **queue);
    if (!*queue) {
        clReleaseCommandQueue(handle);
        return weft_fail_memory(error);
    }
    **queue = (weft_queue){device, handle, profile, .registration.handle = handle};
    if (device->needs_launch_lock)
        weft_launch_lock_register_queue(&(*queue)->registration);
    return WEFT_OK;
}

weft_status weft_queue_adopt(weft_queue *queue, cl_command_queue handle, weft_error *error) {
    if (queue->device->needs_launch_lock)
        WEFT_TRY(weft_launch_dispatcher_create(queue->device->context, handle, &queue->dispatcher,
                                               error));
    WEFT_TRY(WEFT_CL(error, clRetainCommandQueue, handle));
    weft_launch_lock_unregister_queue(&queue->registration);
    clReleaseCommandQueue(queue->handle);
    queue->handle = handle;
    queue->adopted = true;
    return WEFT_OK;
}

bool weft_queue_is_adopted(const weft_queue *queue) {
    return queue->adopted;
}

void weft_queue_destroy(weft_queue *queue) {
    if (!queue || weft_driver_is_forked())
        return;
    queue->profile = false; // the destinations of the times may no longer exist
    queue->tracer = nullptr;
    (void)weft_queue_finish(queue, nullptr);
    weft_launch_dispatcher_destroy(queue->dispatcher);
    weft_launch_lock_unregister_queue(&queue->registration);
    clReleaseCommandQueue(queue->handle);
    free(queue->pending);
    free(queue);
}

void weft_queue_set_tracer(weft_queue *queue, const weft_tracer *tracer) {
    queue->tracer = tracer;
}

cl_command_queue weft_queue_get_handle(const weft_queue *queue) {
    return queue->handle;
}

// Takes ownership of `event`, for weft_queue_finish to check. `label` and `milliseconds` may be
// nullptr.
static weft_status register_event(weft_queue *queue, cl_event event, const char *call,
                                  const char *label, double *milliseconds, weft_error *error) {
    if (queue->count == queue->capacity) {
        int capacity = 2 * queue->capacity + 16;
        command *pending = realloc(queue->pending, capacity * sizeof *pending);
        if (!pending) {
            clWaitForEvents(1, &event);
            clReleaseEvent(event);
            return weft_fail_memory(error);
        }
        queue->pending = pending;
        queue->capacity = capacity;
    }
    command *entry = &queue->pending[queue->count++];
    *entry = (command){.event = event,
                       .call = call,
                       .milliseconds = milliseconds,
                       .registered = queue->tracer ? weft_clock_get_ns() : 0};
    if (label)
        memcpy(entry->label, label, strnlen(label, sizeof entry->label - 1));
    return WEFT_OK;
}

weft_status weft_queue_track(weft_queue *queue, const char *call, cl_int result,
                             const cl_event *event, weft_error *error) {
    WEFT_TRY(weft_cl_check(result, call, error));
    return register_event(queue, *event, call, nullptr, nullptr, error);
}

weft_status weft_queue_enqueue_ndrange(weft_queue *queue, const weft_ndrange *range,
                                       const char *label, double *milliseconds, weft_error *error) {
    cl_event event = nullptr;
    weft_status status;
    if (queue->dispatcher) {
        status = weft_launch_dispatcher_enqueue(queue->dispatcher, range, &event, error);
    } else if (queue->device->needs_launch_lock) {
        weft_launch_lock lock = weft_launch_lock_acquire(range->signature);
        status = weft_ndrange_enqueue(range, queue->handle, nullptr, &event, error);
        weft_launch_lock_release(&lock, event);
    } else {
        status = weft_ndrange_enqueue(range, queue->handle, nullptr, &event, error);
    }
    WEFT_TRY(status);
    return register_event(queue, event, "clEnqueueNDRangeKernel", label, milliseconds, error);
}

weft_status weft_queue_write(weft_queue *queue, cl_mem buffer, size_t offset, const void *data,
                             size_t size, weft_error *error) {
    WEFT_TRY(weft_driver_check_process(error));
    cl_event event = nullptr;
    cl_int result = clEnqueueWriteBuffer(queue->handle, buffer, CL_FALSE, offset, size, data, 0,
                                         nullptr, &event);
    return weft_queue_track(queue, "clEnqueueWriteBuffer", result, &event, error);
}

weft_status weft_queue_read(weft_queue *queue, cl_mem buffer, size_t offset, void *data,
                            size_t size, weft_error *error) {
    WEFT_TRY(weft_driver_check_process(error));
    cl_event event = nullptr;
    cl_int result = clEnqueueReadBuffer(queue->handle, buffer, CL_FALSE, offset, size, data, 0,
                                        nullptr, &event);
    return weft_queue_track(queue, "clEnqueueReadBuffer", result, &event, error);
}

weft_status weft_queue_copy(weft_queue *queue, cl_mem source, cl_mem destination, size_t size,
                            double *milliseconds, weft_error *error) {
    cl_event event = nullptr;
    WEFT_TRY(WEFT_CL(error, clEnqueueCopyBuffer, queue->handle, source, destination, 0, 0, size, 0,
                     nullptr, &event));
    return register_event(queue, event, "clEnqueueCopyBuffer", nullptr, milliseconds, error);
}

weft_status weft_queue_copy_range(weft_queue *queue, cl_mem source, size_t source_offset,
                                  cl_mem destination, size_t destination_offset, size_t size,
                                  weft_error *error) {
    WEFT_ENQUEUE(queue, error, clEnqueueCopyBuffer, source, destination, source_offset,
                 destination_offset, size);
    return WEFT_OK;
}

weft_status weft_queue_enqueue_barrier(weft_queue *queue, cl_uint event_count,
                                       const cl_event *events, weft_error *error) {
    if (event_count == 0)
        return WEFT_OK;
    return WEFT_CL(error, clEnqueueBarrierWithWaitList, queue->handle, event_count, events,
                   nullptr);
}

weft_status weft_queue_enqueue_marker(weft_queue *queue, cl_event *event, weft_error *error) {
    return WEFT_CL(error, clEnqueueMarkerWithWaitList, queue->handle, 0, nullptr, event);
}

static weft_status get_profiling_time(const command *completed, cl_profiling_info timestamp,
                                      cl_ulong *time, weft_error *error) {
    return WEFT_CL(error, clGetEventProfilingInfo, completed->event, timestamp, sizeof *time, time,
                   nullptr);
}

static weft_status read_command_times(command *completed, weft_error *error) {
    WEFT_TRY(get_profiling_time(completed, CL_PROFILING_COMMAND_QUEUED, &completed->queued, error));
    WEFT_TRY(get_profiling_time(completed, CL_PROFILING_COMMAND_START, &completed->start, error));
    WEFT_TRY(get_profiling_time(completed, CL_PROFILING_COMMAND_END, &completed->end, error));
    if (completed->milliseconds)
        *completed->milliseconds = (double)(completed->end - completed->start) * 1e-6;
    return WEFT_OK;
}

// OpenCL 1.2 does not relate the two clocks. But every command was queued before it was registered,
// and the last has ended by now, so the minimum of those differences is the best estimate.
static void trace_commands(const weft_queue *queue) {
    const command *first = queue->pending, *last = first + queue->count - 1;
    int64_t offset = weft_clock_get_ns() - (int64_t)last->end;
    for (const command *completed = first; completed <= last; completed++)
        if (completed->registered - (int64_t)completed->queued < offset)
            offset = completed->registered - (int64_t)completed->queued;
    for (const command *completed = first; completed <= last; completed++)
        weft_tracer_emit(queue->tracer, WEFT_TRACE_DEVICE,
                         completed->label[0] ? completed->label : completed->call,
                         (int64_t)completed->start + offset, (int64_t)completed->end + offset);
}

static weft_status check_command(const weft_queue *queue, command *completed, weft_error *error) {
    weft_status status = weft_cl_check_event(completed->event, completed->call, error);
    if (status == WEFT_OK && queue->profile && (completed->milliseconds || queue->tracer))
        status = read_command_times(completed, error);
    if (status != WEFT_OK && completed->label[0])
        weft_error_add_context(error, "%s: ", completed->label);
    return status;
}

void weft_queue_release_completed_events(weft_queue *queue) {
    int kept_count = 0, ended_count = 0;
    for (; ended_count < queue->count; ended_count++) {
        cl_int state = CL_QUEUED;
        clGetEventInfo(queue->pending[ended_count].event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                       sizeof state, &state, nullptr);
        if (state > CL_COMPLETE)
            break;
        if (state < CL_COMPLETE && kept_count == 0)
            queue->pending[kept_count++] = queue->pending[ended_count];
        else
            clReleaseEvent(queue->pending[ended_count].event);
    }
    if (kept_count < ended_count)
        memmove(queue->pending + kept_count, queue->pending + ended_count,
                (queue->count - ended_count) * sizeof *queue->pending);
    queue->count -= ended_count - kept_count;
}

weft_status weft_queue_flush(weft_queue *queue, weft_error *error) {
    return WEFT_CL(error, clFlush, queue->handle);
}

weft_status weft_queue_finish(weft_queue *queue, weft_error *error) {
    WEFT_TRY(weft_driver_check_process(error));
    cl_int finish_result = clFinish(queue->handle);
    weft_status status = WEFT_OK;
    for (int i = 0; i < queue->count; i++) {
        // The caller is about to reuse memory that a command may still be touching.
        if (finish_result != CL_SUCCESS)
            clWaitForEvents(1, &queue->pending[i].event);
        if (status == WEFT_OK)
            status = check_command(queue, &queue->pending[i], error);
        clReleaseEvent(queue->pending[i].event);
    }
    if (status == WEFT_OK && queue->tracer && queue->count)
        trace_commands(queue);
    queue->count = 0;
    return status != WEFT_OK ? status : weft_cl_check(finish_result, "clFinish", error);
}

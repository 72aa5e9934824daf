// A plan, with what it takes to launch its kernels on one device.
#pragma once

#include "plan/plan.h"
#include "runtime/external_kernel.h"
#include "runtime/group_kernel.h"
#include "runtime/resident_images.h"

// What executions on one queue share.
typedef struct weft_workspace {
    weft_device *device;
    weft_queue *queue;
    const _Atomic bool *cancelled; // once true, nothing more is compiled; may be nullptr
    int other_queue_count;         // how many other queues are keeping a CPU's cores busy
    weft_device_buffer scratch;
    weft_external_kernel_scratch external_scratch;
    weft_resident_image *resident_images;
    weft_device_buffer *slots;
    int slot_count;
} weft_workspace;

// Frees the buffers, and leaves the workspace ready to use.
void weft_workspace_clear(weft_workspace *workspace);

typedef struct weft_execution {
    weft_plan plan;
    weft_group_kernel *kernels; // for each of the plan's groups
    weft_span *rows;            // for each stage, as last selected
    double *milliseconds;       // for each group, once a profiling queue has finished
} weft_execution;

weft_status weft_execution_create(const weft_device *device, const weft_graph *graph,
                                  const weft_request *request, weft_execution **execution,
                                  weft_error *error);
void weft_execution_destroy(weft_execution *execution);

// The bytes of scratch memory that the kernels take.
weft_status weft_execution_get_scratch_size(const weft_execution *execution,
                                            const weft_device *device, size_t *size,
                                            weft_error *error);

// Builds the generated kernels, or loads them from the cache, unless that is done already. It
// enqueues nothing. An external kernel's source depends on its band, so it is built when enqueued.
weft_status weft_execution_compile(weft_execution *execution, const weft_workspace *workspace,
                                   weft_error *error);

// Selects the rows to compute. Bands must be enqueued in order, pass after pass.
void weft_execution_select_band(weft_execution *execution, weft_band band);

// Enqueues the kernels for the selected rows, which the bindings must hold. It calls
// weft_execution_compile first. `sources` and `outputs` have one binding for each plane, image
// after image.
weft_status weft_execution_enqueue(weft_execution *execution, weft_workspace *workspace,
                                   const weft_binding *sources, const weft_binding *outputs,
                                   weft_error *error);

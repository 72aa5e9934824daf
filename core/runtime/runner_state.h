// The state of a runner, and the steps of running one band on it.
#pragma once

#include "runtime/execution.h"
#include "runtime/image_view.h"
#include "runtime/runner.h"

// A file may be planned with and without encoder targets, at two scales and in two orientations.
enum { WEFT_RECENT_PLAN_COUNT = 16 };

typedef struct weft_cached_plan {
    uint64_t key;
    weft_execution *execution;
    bool has_scratch_size;
    size_t scratch_size;
} weft_cached_plan;

// The device buffers through which kernels access one plane in host memory.
typedef struct weft_port {
    weft_device_buffer copy;    // reused, for pixels that the device cannot access in place
    weft_device_buffer wrapped; // the host's pixels themselves, for the duration of one band
} weft_port;

// What a module above the runtime keeps with a runner, such as kernels and buffers on its queue.
typedef struct weft_runner_attachment {
    void *state; // nullptr if there is none
    void (*trim)(void *state);
    void (*destroy)(void *state);
} weft_runner_attachment;

struct weft_runner {
    weft_workspace workspace;
    const weft_tracer *tracer;
    weft_cached_plan recent_plans[WEFT_RECENT_PLAN_COUNT]; // the prepared one first

    // One of each for every plane, image after image.
    weft_port source_ports[WEFT_MAX_SOURCES * WEFT_MAX_PLANES];
    weft_port output_ports[WEFT_MAX_OUTPUTS * WEFT_MAX_PLANES];
    weft_binding source_bindings[WEFT_MAX_SOURCES * WEFT_MAX_PLANES];
    weft_binding output_bindings[WEFT_MAX_OUTPUTS * WEFT_MAX_PLANES];

    // The band loop's buffers, in host memory and on the device.
    weft_staging_buffer staging;
    weft_device_buffer device_bands;
    size_t peak_band_memory; // the most bytes that bands have taken since the last trim

    weft_runner_attachment attachment;
};

// As weft_runner_trim, but leaves the attachment alone.
void weft_runner_trim_bands(weft_runner *runner);

static inline weft_execution *weft_runner_get_execution(const weft_runner *runner) {
    return runner->recent_plans[0].execution;
}

static inline const weft_plan *weft_runner_get_plan(const weft_runner *runner) {
    return &weft_runner_get_execution(runner)->plan;
}

// The bytes of scratch memory that the prepared plan's kernels take.
weft_status weft_runner_get_scratch_size(weft_runner *runner, size_t *size, weft_error *error);

// Whether kernels can work on pixels of this layout that lie at the address or offset `start`.
bool weft_binding_is_aligned(const weft_device *device, const weft_pixels *pixels, uintptr_t start);

// Binds the port's own buffer, sized for `shape` without gaps, as a plane's rows from `top` on.
weft_status weft_port_bind_copy(weft_device *device, weft_port *port, const weft_pixels *shape,
                                int top, weft_binding *binding, weft_error *error);

// Enqueues the transfers and kernels for the band that is selected in the execution. Each view must
// contain that band's rows of its image.
weft_status weft_runner_submit(weft_runner *runner, const weft_image_view *sources,
                               const weft_image_view *outputs, weft_error *error);

// Waits for the device, and returns `status` if that is a failure. It is needed even then, since
// commands in the queue still use the caller's memory.
weft_status weft_runner_finish(weft_runner *runner, weft_status status, weft_error *error);

// Both steps, for interleaved pixels: `sources` are full images, and `outputs[i]` is the selected
// rows of that output.
weft_status weft_runner_run_rows(weft_runner *runner, const weft_pixels *sources,
                                 const weft_pixels *outputs, weft_error *error);

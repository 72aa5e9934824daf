// Runs graphs on one device. A runner owns a queue, reusable buffers and its recent plans, and
// serves one thread at a time; runners on the same device share its programs.
#pragma once

#include "base/tracer.h"
#include "plan/request.h"

typedef struct weft_device weft_device;
typedef struct weft_runner weft_runner;

// `device` must outlive the runner.
weft_status weft_runner_create(weft_device *device, weft_runner **runner, weft_error *error);
// With `profile`, each kernel's time on the device is recorded in the execution.
weft_status weft_runner_create_profiling(weft_device *device, bool profile, weft_runner **runner,
                                         weft_error *error);
// Reports the work on the device to `tracer`, which may be nullptr and must outlive the runner.
weft_status weft_runner_create_tracing(weft_device *device, const weft_tracer *tracer,
                                       weft_runner **runner, weft_error *error);
const weft_tracer *weft_runner_get_tracer(const weft_runner *runner);
// Once `*cancelled` is true, a run fails rather than compile another kernel.
void weft_runner_set_cancel_flag(weft_runner *runner, const _Atomic bool *cancelled);
// Frees the buffers that the runner keeps for reuse. Its plans stay, the prepared one included.
void weft_runner_trim(weft_runner *runner);
void weft_runner_destroy(weft_runner *runner);

// Plans `graph`, which need not outlive the call, and gives the size
// and format of each output in `shapes`, with no data. Compiles nothing yet, and is nearly free
// for a graph and request seen recently.
weft_status weft_runner_prepare(weft_runner *runner, const weft_graph *graph,
                                const weft_request *request, weft_pixels *shapes,
                                weft_error *error);

// The ICC profile of one of the prepared graph's outputs, until another is prepared.
weft_bytes weft_runner_get_output_profile(const weft_runner *runner, int output);

// Runs the prepared graph from the caller's pixels to the caller's pixels as a single band, and
// waits. For images that may exceed the device's memory, see transcode/band_loop.h.
weft_status weft_runner_run(weft_runner *runner, const weft_pixels *sources,
                            const weft_pixels *outputs, weft_error *error);

// The same in three steps, each of which waits, with the images staying on the device between them.
weft_status weft_runner_upload(weft_runner *runner, const weft_pixels *sources, weft_error *error);
weft_status weft_runner_compute(weft_runner *runner, weft_error *error);
weft_status weft_runner_download(weft_runner *runner, const weft_pixels *outputs,
                                 weft_error *error);

// A caller's frame, checked and put in the pipeline's order.
#pragma once

#include "api/pipeline.h"
#include "runtime/runner.h"

#include <weft/run.h>

typedef struct weft_resolved_frame {
    const weft_graph *graph;
    weft_frame caller_frame;
    weft_request request;
    weft_pixels inputs[WEFT_MAX_SOURCES], outputs[WEFT_MAX_OUTPUTS];
    // For each of the graph's inputs and outputs, its index in `caller_frame`.
    int input_indices[WEFT_MAX_SOURCES], output_indices[WEFT_MAX_OUTPUTS];
} weft_resolved_frame;

// Matches names, and checks the inputs' layout.
weft_status weft_frame_resolve(const weft_pipeline *pipeline, const weft_frame *frame,
                               weft_resolved_frame *resolved, weft_error *error);

// Checks the outputs' layout, and that every image has data.
weft_status weft_frame_check(const weft_resolved_frame *frame, weft_error *error);

// Prepares `runner` for the frame, and checks that the outputs have the size that it will make.
weft_status weft_frame_prepare(weft_runner *runner, const weft_resolved_frame *frame,
                               weft_error *error);

// Runs a checked frame on a borrowed runner, and waits.
weft_status weft_frame_execute(weft_context *context, const weft_resolved_frame *frame,
                               weft_error *error);

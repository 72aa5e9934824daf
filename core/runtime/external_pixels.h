// Runs on an application's own buffers and images, in its own queue.
#pragma once

#include "runtime/runner.h"

#include <CL/cl.h>

typedef struct weft_external_pixels {
    cl_mem memory;
    cl_mem root; // the buffer that `memory` is part of, or else itself
    bool is_image;
    size_t offset, size; // of the pixels in a buffer, and of that buffer
    weft_pixels layout;  // with no data
} weft_external_pixels;

// Fills in `root`, `is_image` and `size`, and an image's layout, and checks that the pixels lie
// within an object of `context`.
weft_status weft_external_pixels_describe(cl_context context, weft_external_pixels *pixels,
                                          weft_error *error);

// Enqueues the prepared graph, and does not wait. As weft_queue_launch, returns
// WEFT_ERROR_CANCELLED at a program that has not been tried yet. No source is overwritten before
// that.
weft_status weft_runner_enqueue_external(weft_runner *runner, const weft_external_pixels *sources,
                                         const weft_external_pixels *outputs, weft_error *error);

// Running pipelines inside an application's own OpenCL context and queue, on its buffers and
// images. <weft/weft.h> leaves this header out, because it includes OpenCL's.
#pragma once

#include <weft/opencl_images.h>
#include <weft/weft.h>

// Makes a context on the device and in the cl_context of `queue`, which must be in order. Both are
// retained. `options` may be NULL, and its `device` is ignored. The context serves every other call
// too, on queues of its own. Destroying it waits for `queue`.
WEFT_API weft_status weft_context_adopt(cl_command_queue queue, const weft_context_options *options,
                                        weft_context **context, weft_error *error);

// Pixels in a buffer, at any offset and stride, or in a 2D image. An image has its own size and
// format, and needs none of the fields after `memory` but `format.premultiplied`.
typedef struct weft_cl_pixels {
    const char *name; // as in weft_named_pixels
    cl_mem memory;
    size_t offset, stride; // in bytes; a stride of 0 means that rows have no gap
    int width, height;
    weft_pixel_format format;
} weft_cl_pixels;

// As weft_frame.
typedef struct weft_cl_frame {
    size_t struct_size; // sizeof(weft_cl_frame)
    const weft_cl_pixels *inputs;
    int input_count;
    const weft_cl_pixels *outputs;
    int output_count;
    const cl_event *wait_list; // the run starts after these
    int wait_count;
    bool exact;
} weft_cl_frame;

// Enqueues a run on the adopted queue, and waits neither for it nor for anything before it.
// Programs that are new are compiled, and tried on another queue, first. Unless `done` is NULL, it
// gets an event that the caller releases. Threads may call this at once.
WEFT_API weft_status weft_cl_enqueue(weft_context *context, const weft_pipeline *pipeline,
                                     const weft_cl_frame *frame, cl_event *done, weft_error *error);

// Waits for the adopted queue, and reports the first of weft's commands that failed since the last
// call. A driver may tell of a failed launch in no other way.
WEFT_API weft_status weft_cl_finish(weft_context *context, weft_error *error);

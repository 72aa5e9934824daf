// Running a pipeline on pixels that the caller owns.
//
// Any number of threads may run at once on one context, with the same pipeline or others. A run
// compiles what the context lacks, so the first is slow. Another image size, or a pipeline that
// differs only in gains and the like, compiles nothing.
#pragma once

#include <weft/context.h>
#include <weft/pipeline.h>
#include <weft/pixels.h>

// Runs a pipeline of one input and one output, and waits. `output` must have the size that
// weft_output_shape gives, in any format. It may overlap `input`. The gaps between its rows are
// never written.
WEFT_API weft_status weft_run(weft_context *context, const weft_pipeline *pipeline,
                              const weft_pixels *input, const weft_pixels *output,
                              weft_error *error);

// Sets the size and format of `output`, with no data and a stride of 0. The format has the channels
// that the pipeline makes, in the input's sample type. Needs neither a device nor `input->data`.
WEFT_API weft_status weft_output_shape(const weft_pipeline *pipeline, const weft_pixels *input,
                                       weft_pixels *output, weft_error *error);

typedef struct weft_named_pixels {
    const char *name; // of an input or an output; NULL for the one at the same position
    weft_pixels pixels;
} weft_named_pixels;

// One run of a pipeline: each of its inputs and each of its outputs, once, in any order.
typedef struct weft_frame {
    size_t struct_size; // sizeof(weft_frame)
    const weft_named_pixels *inputs;
    int input_count;
    weft_named_pixels *outputs; // these must not overlap each other
    int output_count;
    int device; // an index among the context's devices
    bool exact; // no approximations
} weft_frame;

// As weft_run.
WEFT_API weft_status weft_frame_run(weft_context *context, const weft_pipeline *pipeline,
                                    const weft_frame *frame, weft_error *error);

// Sets the width and height of each output, and whatever is zero of its order and sample type.
WEFT_API weft_status weft_frame_shape(const weft_pipeline *pipeline, const weft_frame *frame,
                                      weft_error *error);

// Compiles now what running `frame` would. It looks only at the inputs' sizes and at formats.
WEFT_API weft_status weft_frame_compile(weft_context *context, const weft_pipeline *pipeline,
                                        const weft_frame *frame, weft_error *error);

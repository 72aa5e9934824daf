// What a pipeline becomes: its kernels, their buffers and their OpenCL source. Needs no device.
#pragma once

#include <weft/context.h>
#include <weft/pipeline.h>
#include <weft/pixels.h>

typedef enum weft_explain_form {
    WEFT_EXPLAIN_TEXT,   // what fused, and which buffers lie between
    WEFT_EXPLAIN_DOT,    // the same as a Graphviz graph
    WEFT_EXPLAIN_SOURCE, // the OpenCL C of each kernel
} weft_explain_form;

typedef struct weft_explain_options {
    size_t struct_size; // sizeof(weft_explain_options)
    weft_explain_form form;
    weft_schedule schedule;   // WEFT_SCHEDULE_AUTO stands for the CPU's
    int width, height;        // of every input; 0 for 4000x3000
    weft_pixel_format format; // of every input; zero for rgb8
    bool exact;               // no approximations
} weft_explain_options;

// Free `text` with weft_free. `options` may be NULL.
WEFT_API weft_status weft_pipeline_explain(const weft_pipeline *pipeline,
                                           const weft_explain_options *options, char **text,
                                           weft_error *error);

// Pipelines: validated graphs of filters. Loading one needs no OpenCL device.
//
// A pipeline never changes once loaded, so threads may share it. Strings that it returns live as
// long as it does.
#pragma once

#include <weft/custom_filter.h>

typedef struct weft_pipeline weft_pipeline;

typedef struct weft_pipeline_options {
    size_t struct_size; // sizeof(weft_pipeline_options)
    // Each "name=value" replaces a value in "params". The value is JSON, or else a string.
    const char *const *overrides;
    int override_count;
    // Rejects a pipeline that carries OpenCL code, which runs with the process's own rights.
    bool refuse_code;
    // Where the files named by a JSON string or a chain are; NULL for the working directory.
    const char *folder;
    // The application's own filters, which must outlive the pipeline and those made from it.
    weft_filter *const *filters;
    int filter_count;
} weft_pipeline_options;

// Each of these makes a pipeline for weft_pipeline_destroy, or sets it to NULL and fails.
// `options` may be NULL.
WEFT_API weft_status weft_pipeline_from_file(const char *path, const weft_pipeline_options *options,
                                             weft_pipeline **pipeline, weft_error *error);
WEFT_API weft_status weft_pipeline_from_json(const char *json, const weft_pipeline_options *options,
                                             weft_pipeline **pipeline, weft_error *error);
// A chain is filters in a row: "resize width=800 | unsharp sigma=1".
WEFT_API weft_status weft_pipeline_from_chain(const char *chain,
                                              const weft_pipeline_options *options,
                                              weft_pipeline **pipeline, weft_error *error);
// One of the pipelines built into the library, such as "web".
WEFT_API weft_status weft_pipeline_from_shipped(const char *name,
                                                const weft_pipeline_options *options,
                                                weft_pipeline **pipeline, weft_error *error);

// Makes a new pipeline like `base`, with each "name=value" replacing a value in "params".
// The two are independent.
WEFT_API weft_status weft_pipeline_with_params(const weft_pipeline *base,
                                               const char *const *overrides, int override_count,
                                               weft_pipeline **pipeline, weft_error *error);
// The same for one number, such as a slider's.
WEFT_API weft_status weft_pipeline_with_number(const weft_pipeline *base, const char *name,
                                               double value, weft_pipeline **pipeline,
                                               weft_error *error);

// Accepts NULL.
WEFT_API void weft_pipeline_destroy(weft_pipeline *pipeline);

// Empty if the pipeline has none.
WEFT_API const char *weft_pipeline_description(const weft_pipeline *pipeline);

// The nodes that reach an output. No others are computed.
WEFT_API int weft_pipeline_node_count(const weft_pipeline *pipeline);

// The functions that take an index return NULL when it is out of range.

// The id of a node that reaches no output.
WEFT_API const char *weft_pipeline_unused_node(const weft_pipeline *pipeline, int index);

// The images that the pipeline reads. The first is "source".
WEFT_API int weft_pipeline_input_count(const weft_pipeline *pipeline);
WEFT_API const char *weft_pipeline_input_name(const weft_pipeline *pipeline, int index);

// An output's name is its "id", or else that of the node it takes.
WEFT_API int weft_pipeline_output_count(const weft_pipeline *pipeline);
WEFT_API const char *weft_pipeline_output_name(const weft_pipeline *pipeline, int index);
// Its path template, such as "{dir}/{stem}.{ext}".
WEFT_API const char *weft_pipeline_output_path(const weft_pipeline *pipeline, int index);

// The entries of "params", with overrides applied. A value is JSON text.
WEFT_API int weft_pipeline_param_count(const weft_pipeline *pipeline);
WEFT_API const char *weft_pipeline_param_name(const weft_pipeline *pipeline, int index);
WEFT_API const char *weft_pipeline_param_value(const weft_pipeline *pipeline, int index);

enum { WEFT_SHIPPED_NAME_SIZE = 64 };

// Writes the name of a shipped pipeline and returns `name`. They are in alphabetical order.
WEFT_API const char *weft_shipped_name(int index, char name[WEFT_SHIPPED_NAME_SIZE]);

// The JSON text of the shipped pipeline `name`, or NULL.
WEFT_API const char *weft_shipped_json(const char *name);

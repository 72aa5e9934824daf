// What is behind a public weft_pipeline.
#pragma once

#include "graph/load.h"

#include <stdatomic.h>
#include <weft/pipeline.h>

struct weft_pipeline {
    atomic_int references;
    weft_arena arena;
    const char *label; // starts its messages: a path or a name; nullptr for a string
    cJSON *document;   // with overrides applied
    weft_load_options load;
    weft_graph *graph;
};

// Keeps the pipeline alive until one more weft_pipeline_destroy.
weft_pipeline *weft_pipeline_retain(const weft_pipeline *pipeline);

// Lives as long as `pipeline`.
const weft_graph *weft_pipeline_get_graph(const weft_pipeline *pipeline);

// As weft_pipeline_from_json, from a tree that it copies.
weft_status weft_pipeline_from_document(const cJSON *document, const weft_pipeline_options *options,
                                        weft_pipeline **pipeline, weft_error *error);

// Fails if `pipeline` is nullptr, or if its input or output count differs from the argument.
weft_status weft_pipeline_check_counts(const weft_pipeline *pipeline, int inputs, int outputs,
                                       weft_error *error);

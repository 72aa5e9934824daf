// What the fuzz targets share.
#pragma once

#include "api/pipeline.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void fuzz_require(bool condition) {
    if (!condition)
        abort();
}

// Copies the input with two NULs after it, so that it holds at least two strings.
static inline char *fuzz_strings(const uint8_t *data, size_t size) {
    char *text = calloc(size + 2, 1);
    fuzz_require(text);
    return memcpy(text, data, size);
}

// Checks the postconditions of loading, whether or not it succeeded, and destroys the pipeline.
static inline void fuzz_check_loaded(weft_status status, weft_pipeline *pipeline,
                                     const weft_error *error) {
    fuzz_require((status == WEFT_OK) == (pipeline != nullptr));
    if (!pipeline) {
        fuzz_require(error->status == status && *error->message && status != WEFT_ERROR_MEMORY);
        return;
    }
    const weft_graph *graph = weft_pipeline_get_graph(pipeline);
    for (int i = 0; i < graph->node_count; i++) {
        const weft_node *node = &graph->nodes[i];
        for (int j = 0; j < node->input_count; j++)
            fuzz_require(node->inputs[j] < i && node->inputs[j] >= -graph->source_count);
        for (int j = 0; j < i; j++)
            fuzz_require(strcmp(node->id, graph->nodes[j].id) != 0);
    }
    for (int i = 0; i < graph->output_count; i++)
        fuzz_require(graph->outputs[i].from < graph->node_count);
    weft_pipeline *copy;
    fuzz_require(weft_pipeline_with_params(pipeline, nullptr, 0, &copy, nullptr) == WEFT_OK);
    fuzz_require(weft_pipeline_get_graph(copy)->fingerprint == graph->fingerprint);
    weft_pipeline_destroy(pipeline);
    weft_pipeline_destroy(copy);
}

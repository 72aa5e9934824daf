// A validated pipeline. It never changes once made, so threads may share it.
#pragma once

#include "graph/filter.h"

#include <time.h>
#include <weft/codec.h>

enum {
    WEFT_MAX_NODES = 1000,
    WEFT_MAX_SOURCES = 8,
    WEFT_MAX_OUTPUTS = 64,
    WEFT_MAX_PARAMS = 256,
    WEFT_MAX_ID_LENGTH = 128,
    WEFT_MAX_PIPELINE_BYTES = 4 << 20,
};

typedef struct weft_graph_output {
    int from;                    // as weft_node.inputs
    const char *name;            // its id, or else its node's
    const char *path;            // a template for weft_graph_expand_output_path
    weft_encode_options options; // zero where the pipeline is silent
    bool path_fixes_format;      // `path` ends in an extension such as ".png", of `options.format`
} weft_graph_output;

// An entry of "params".
typedef struct weft_graph_param {
    const char *name;
    const char *json; // its value
    const char *text; // the same, but a string has no quotes
} weft_graph_param;

typedef struct weft_graph {
    weft_arena arena; // owns everything here but `bodies`
    const char *description;
    int source_count;
    const char *sources[WEFT_MAX_SOURCES]; // the names of the input images; the first is "source"
    int node_count;
    weft_node *nodes; // each after its inputs; all of them reach an output
    int output_count; // at least 1
    weft_graph_output *outputs;
    int param_count;
    weft_graph_param *params;
    int unused_count;
    const char **unused; // the ids of the nodes that were dropped, as they reach no output

    // Equal for graphs with the same filters, values, links and contents of named files. It does
    // not depend on node ids, file locations, encoder options or the process, so it may be stored.
    uint64_t content_hash;
    // Also covers node ids, paths and the filters' addresses. It identifies plans in one process.
    uint64_t fingerprint;
    // When the pipeline's file, or a file that it names, last changed; zero if there is none.
    struct timespec modified;

    size_t image_bytes;       // host memory that the nodes' images take once decoded
    double source_error_gain; // from the first source to any output; may be infinite

    int body_count;
    struct weft_node_body **bodies; // own the nodes' values; graphs may share them (body.h)
} weft_graph;

// Expands an output's template to a relative path with no empty, "." or ".." part, which the caller
// frees. `dir` may be empty and `ext` has no dot. Fails if the names leave the output directory.
weft_status weft_graph_expand_output_path(const weft_graph *graph, int output, const char *dir,
                                          const char *stem, const char *ext, char **path,
                                          weft_error *error);

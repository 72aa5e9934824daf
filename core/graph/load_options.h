// The inputs of weft_graph_build other than the document.
#pragma once

#include "graph/graph.h"

typedef struct weft_load_options {
    const char *directory; // the base of relative paths; nullptr for the working directory
    bool refuse_code;
    // The available filters. Each table ends with nullptr or is nullptr, and its filters must
    // outlive the graph. An extra filter hides a built-in one of the same name.
    const weft_filter *const *builtin_filters;
    const weft_filter *const *extra_filters;
    // A graph built earlier from this document with other "params", or nullptr. Nodes whose values
    // are unchanged share what was prepared for it, and read no file again.
    const weft_graph *base;
    struct timespec modified; // of the document's file
} weft_load_options;

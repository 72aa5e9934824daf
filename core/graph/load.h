// From a pipeline's JSON document to its graph.
#pragma once

#include "graph/json.h"
#include "graph/load_options.h"

// The graph does not refer to `document`. Call this in the C locale.
weft_status weft_graph_build(const cJSON *document, const weft_load_options *options,
                             weft_graph **graph, weft_error *error);

// Accepts nullptr.
void weft_graph_destroy(weft_graph *graph);

// Applies "name=value" to the document's "params" (params.c). Call this in the C locale.
weft_status weft_document_override(cJSON *document, const char *assignment, weft_error *error);

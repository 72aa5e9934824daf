// Creating a batch from a graph. weft/batch.h declares the other operations on it.
#pragma once

#include "graph/graph.h"

#include <weft/batch.h>

// Implements weft_batch_create.
weft_status weft_batch_create_from_graph(const weft_graph *graph, const weft_batch_options *options,
                                         weft_batch **batch, weft_error *error);

// A node's values and what its filter prepared from them. Graphs that differ only in some params
// share the bodies of the other nodes, so that changing a param rereads no file.
#pragma once

#include "base/file.h"
#include "graph/loader.h"

#include <stdatomic.h>

typedef struct weft_node_body {
    atomic_int references;
    weft_arena arena; // owns what the pointers below point to
    const weft_value *values;
    const void *prepared;
    uint64_t key;             // of the filter's address, the id, the input count and the values
    uint64_t content_hash;    // of the filter's name, the values but paths, and the files read
    struct timespec modified; // the latest modification time of the files read
    size_t image_bytes;
} weft_node_body;

// nullptr if memory ran out.
weft_node_body *weft_body_create(void);

// Accepts nullptr.
void weft_body_release(weft_node_body *body);

// Runs the filter's `prepare` for a node whose inputs are known, or shares the equal body of the
// base graph.
weft_status weft_body_prepare(weft_loader *loader, weft_parsed_node *parsed);

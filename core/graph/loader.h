// The steps of weft_graph_build, and the state that they share.
#pragma once

#include "graph/json.h"
#include "graph/load_options.h"
#include "graph/names.h"

// A node in document order.
typedef struct weft_parsed_node {
    weft_node node;       // until sorted, its inputs index `parsed_nodes`
    bool has_explicit_id; // only such nodes can be referred to
    weft_value input_ids; // "input" or "inputs"
    struct weft_node_body **body;
} weft_parsed_node;

typedef struct weft_loader {
    const weft_load_options *options;
    weft_graph *graph;
    const cJSON *params;
    size_t substituted_bytes;
    weft_parsed_node *parsed_nodes;
    int parsed_node_count;
    weft_error *error;
} weft_loader;

// params.c

weft_status weft_params_read(weft_loader *loader, const cJSON *params);

// Copies `json` with each "$name" in it replaced. The caller deletes `*result`, even on failure.
weft_status weft_params_substitute(weft_loader *loader, const cJSON *json, cJSON **result);

// object.c

// Fails unless `object` is an object whose keys each occur once, and in one of the two tables.
weft_status weft_object_check(const cJSON *object, const weft_param *keys,
                              const weft_param *more_keys, weft_error *error);

// Reads the member that `key` describes, or its default, into memory from `arena`.
weft_status weft_object_read(weft_loader *loader, const cJSON *object, const weft_param *key,
                             bool substitute, weft_arena *arena, weft_value *value);

// Reads each of `keys` into `values`, in the graph's memory.
weft_status weft_object_read_all(weft_loader *loader, const cJSON *object, const weft_param *keys,
                                 weft_value *values);

// node.c

weft_status weft_node_parse(weft_loader *loader, const cJSON *object, weft_parsed_node *parsed);

// Prefixes the loader's error with the node's name, and returns `status`.
weft_status weft_node_add_error_context(const weft_loader *loader, const weft_parsed_node *parsed,
                                        weft_status status);

// links.c

// Assigns every parsed node an id, and resolves its inputs.
weft_status weft_links_resolve(weft_loader *loader);

// What `id` refers to, as in weft_node.inputs.
weft_status weft_links_find(const weft_loader *loader, const char *id, int *index);

// Fills in the graph's nodes, each after its inputs, leaving out those that reach no output.
weft_status weft_links_sort(weft_loader *loader);

// range_analysis.c: bounds the magnitudes and the error gains of the sorted nodes.
void weft_graph_analyze_ranges(weft_graph *graph);

// output.c; `outputs` may be nullptr.
weft_status weft_outputs_read(weft_loader *loader, const cJSON *outputs);

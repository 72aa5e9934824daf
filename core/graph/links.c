// Resolves node ids to indices, and sorts the nodes topologically.
#include "base/string_buffer.h"
#include "graph/body.h"

#include <string.h>
#include <xxhash.h>

enum { NOT_FOUND = WEFT_MAX_NODES };

// The first input image or parsed node with this id, as in weft_node.inputs.
static int find_id(const weft_loader *loader, const char *id) {
    for (int i = 0; i < loader->graph->source_count; i++)
        if (strcmp(loader->graph->sources[i], id) == 0)
            return WEFT_NODE_SOURCE - i;
    for (int i = 0; i < loader->parsed_node_count; i++)
        if (loader->parsed_nodes[i].node.id && strcmp(loader->parsed_nodes[i].node.id, id) == 0)
            return i;
    return NOT_FOUND;
}

weft_status weft_links_find(const weft_loader *loader, const char *id, int *index) {
    *index = find_id(loader, id);
    if (*index < 0 || (*index != NOT_FOUND && loader->parsed_nodes[*index].has_explicit_id))
        return WEFT_OK;
    weft_candidates candidates = {.word = id};
    for (int i = 0; i < loader->graph->source_count; i++)
        weft_candidates_add(&candidates, loader->graph->sources[i]);
    for (int i = 0; i < loader->parsed_node_count; i++)
        if (loader->parsed_nodes[i].has_explicit_id)
            weft_candidates_add(&candidates, loader->parsed_nodes[i].node.id);
    return weft_fail_unknown(&candidates, "id", loader->error);
}

static weft_status assign_id(weft_loader *loader, int index) {
    weft_parsed_node *parsed = &loader->parsed_nodes[index];
    if (parsed->node.id) {
        int first = find_id(loader, parsed->node.id);
        if (first < 0)
            return weft_fail(loader->error, WEFT_ERROR_PIPELINE,
                             "id '%s' is the name of an input image", parsed->node.id);
        if (first != index)
            return weft_fail(loader->error, WEFT_ERROR_PIPELINE,
                             "duplicate id: nodes %d and %d both have it", first + 1, index + 1);
        return WEFT_OK;
    }
    const char *name = parsed->node.filter->name, *id = name;
    // The nodes try disjoint sets of suffixes, which keeps the total number of attempts linear.
    for (int number = index + 1; id && find_id(loader, id) != NOT_FOUND; number += WEFT_MAX_NODES)
        id = weft_arena_printf(&loader->graph->arena, "%s_%d", name, number);
    parsed->node.id = id;
    return id ? WEFT_OK : weft_fail_memory(loader->error);
}

static weft_status reject_input_count(const weft_filter *filter, int count, weft_error *error) {
    int max_count = weft_filter_get_input_count(filter);
    if (max_count <= 1)
        return weft_fail(error, WEFT_ERROR_PIPELINE, "takes %s input, not %d",
                         max_count ? "one" : "no", count);
    weft_candidates names = {.word = ""};
    for (int i = 0; i < max_count; i++)
        weft_candidates_add(&names, filter->inputs[i]);
    if (filter->optional_inputs)
        return weft_fail(error, WEFT_ERROR_PIPELINE, "takes %d to %d 'inputs' (%s), not %d",
                         max_count - filter->optional_inputs, max_count, names.list, count);
    return weft_fail(error, WEFT_ERROR_PIPELINE, "takes %d 'inputs' (%s), not %d", max_count,
                     names.list, count);
}

static weft_status link_inputs(weft_loader *loader, int index) {
    weft_node *node = &loader->parsed_nodes[index].node;
    const weft_value *ids = &loader->parsed_nodes[index].input_ids;
    int max_count = weft_filter_get_input_count(node->filter);
    node->input_count = ids->is_present ? ids->count : weft_min(max_count, 1);
    if (node->input_count > max_count ||
        node->input_count < max_count - node->filter->optional_inputs)
        return reject_input_count(node->filter, node->input_count, loader->error);
    node->inputs[0] = index - 1; // before the first node comes WEFT_NODE_SOURCE
    for (int i = 0; i < ids->count; i++)
        WEFT_TRY(weft_links_find(loader, ids->strings[i], &node->inputs[i]));
    return WEFT_OK;
}

weft_status weft_links_resolve(weft_loader *loader) {
    for (int i = 0; i < loader->parsed_node_count; i++)
        WEFT_TRY(
            weft_node_add_error_context(loader, &loader->parsed_nodes[i], assign_id(loader, i)));
    for (int i = 0; i < loader->parsed_node_count; i++)
        WEFT_TRY(
            weft_node_add_error_context(loader, &loader->parsed_nodes[i], link_inputs(loader, i)));
    return WEFT_OK;
}

typedef struct topological_sort {
    weft_loader *loader;
    enum { UNVISITED, VISITING, VISITED } state[WEFT_MAX_NODES];
    int current_input[WEFT_MAX_NODES]; // of a node being visited: the input being visited
    int order[WEFT_MAX_NODES], count;
    bool used[WEFT_MAX_NODES];
    int sorted_index[WEFT_MAX_NODES]; // of a used node
} topological_sort;

static weft_status reject_cycle(const topological_sort *sort, int start) {
    const weft_parsed_node *parsed_nodes = sort->loader->parsed_nodes;
    weft_string_buffer path = {0};
    int index = start;
    do {
        weft_string_buffer_printf(&path, "'%s' reads ", parsed_nodes[index].node.id);
        index = sort->current_input[index];
    } while (index != start);
    weft_error_set(sort->loader->error, WEFT_ERROR_PIPELINE, "the nodes form a cycle: %s'%s'",
                   path.failed ? "" : path.data, parsed_nodes[start].node.id);
    weft_string_buffer_free(&path);
    return weft_node_add_error_context(sort->loader, &parsed_nodes[start], WEFT_ERROR_PIPELINE);
}

static weft_status visit_node(topological_sort *sort, int index) {
    if (index < 0 || sort->state[index] == VISITED)
        return WEFT_OK;
    if (sort->state[index] == VISITING)
        return reject_cycle(sort, index);
    sort->state[index] = VISITING;
    const weft_node *node = &sort->loader->parsed_nodes[index].node;
    for (int i = 0; i < node->input_count; i++) {
        sort->current_input[index] = node->inputs[i];
        WEFT_TRY(visit_node(sort, node->inputs[i]));
    }
    sort->state[index] = VISITED;
    sort->order[sort->count++] = index;
    return WEFT_OK;
}

static void mark_used(topological_sort *sort, int index) {
    if (index < 0 || sort->used[index])
        return;
    sort->used[index] = true;
    const weft_node *node = &sort->loader->parsed_nodes[index].node;
    for (int i = 0; i < node->input_count; i++)
        mark_used(sort, node->inputs[i]);
}

// Maps a parsed node's index to its sorted index, and adds that to the content hash.
static void remap_index(const topological_sort *sort, int *index) {
    if (*index >= 0)
        *index = sort->sorted_index[*index];
    weft_graph *graph = sort->loader->graph;
    graph->content_hash = XXH64(index, sizeof *index, graph->content_hash);
}

static void append_node(topological_sort *sort, int index) {
    weft_graph *graph = sort->loader->graph;
    const weft_parsed_node *parsed = &sort->loader->parsed_nodes[index];
    if (!sort->used[index]) {
        graph->unused[graph->unused_count++] = parsed->node.id;
        return;
    }
    sort->sorted_index[index] = graph->node_count;
    weft_node *node = &graph->nodes[graph->node_count++];
    *node = parsed->node;
    const weft_node_body *body = *parsed->body;
    graph->content_hash =
        XXH64(&body->content_hash, sizeof body->content_hash, graph->content_hash);
    graph->fingerprint = XXH64(&body->key, sizeof body->key, graph->fingerprint);
    graph->image_bytes += body->image_bytes;
    graph->modified = weft_timespec_max(graph->modified, body->modified);
    for (int i = 0; i < node->input_count; i++)
        remap_index(sort, &node->inputs[i]);
}

weft_status weft_links_sort(weft_loader *loader) {
    weft_graph *graph = loader->graph;
    topological_sort sort = {.loader = loader};
    for (int i = 0; i < loader->parsed_node_count; i++)
        WEFT_TRY(visit_node(&sort, i));
    graph->nodes = WEFT_NEW(&graph->arena, weft_node, sort.count);
    graph->unused = WEFT_NEW(&graph->arena, const char *, sort.count);
    if (!graph->nodes || !graph->unused)
        return weft_fail_memory(loader->error);
    for (int i = 0; i < graph->output_count; i++)
        mark_used(&sort, graph->outputs[i].from);
    graph->content_hash = graph->source_count;
    for (int i = 0; i < sort.count; i++)
        append_node(&sort, sort.order[i]);
    for (int i = 0; i < graph->output_count; i++)
        remap_index(&sort, &graph->outputs[i].from);
    graph->fingerprint ^= graph->content_hash;
    return WEFT_OK;
}

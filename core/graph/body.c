#include "graph/body.h"

#include "graph/value.h"

#include <stdlib.h>
#include <string.h>

#include <xxhash.h>

weft_node_body *weft_body_create(void) {
    weft_node_body *body = calloc(1, sizeof *body);
    if (body)
        atomic_init(&body->references, 1);
    return body;
}

void weft_body_release(weft_node_body *body) {
    if (!body || atomic_fetch_sub(&body->references, 1) > 1)
        return;
    weft_arena_free(&body->arena);
    free(body);
}

static uint64_t hash_values(const weft_node *node, bool include_paths, uint64_t hash) {
    const weft_param *params = node->filter->params;
    for (int i = 0; params && params[i].name; i++) {
        bool is_path = params[i].type == WEFT_PARAM_PATH || params[i].type == WEFT_PARAM_PATHS;
        if (include_paths || !is_path)
            hash = weft_value_hash(&node->values[i], hash + node->values[i].is_srgb);
    }
    return hash;
}

static uint64_t compute_key(const weft_node *node) {
    // The address distinguishes an application's filters that share a name.
    uint64_t seed = (uintptr_t)node->filter + node->input_count;
    return hash_values(node, true, XXH64(node->id, strlen(node->id), seed));
}

static uint64_t compute_content_hash(const weft_node *node) {
    const char *name = node->filter->name;
    return hash_values(node, false,
                       XXH64(name, strlen(name), node->prepared_hash + node->input_count));
}

weft_status weft_body_prepare(weft_loader *loader, weft_parsed_node *parsed) {
    weft_node *node = &parsed->node;
    weft_node_body *body = *parsed->body;
    body->key = compute_key(node);
    const weft_graph *base = loader->options->base;
    weft_node_body *base_body = base ? base->bodies[parsed - loader->parsed_nodes] : nullptr;
    if (base_body && base_body->key == body->key) {
        atomic_fetch_add(&base_body->references, 1);
        weft_body_release(body);
        *parsed->body = base_body;
        node->values = base_body->values;
        node->prepared = base_body->prepared;
        return WEFT_OK;
    }

    if (node->filter->prepare)
        WEFT_TRY(node->filter->prepare(node, &body->arena, loader->error));
    body->values = node->values;
    body->prepared = node->prepared;
    body->modified = node->prepared_modified;
    body->image_bytes = node->image_bytes;
    body->content_hash = compute_content_hash(node);
    return WEFT_OK;
}

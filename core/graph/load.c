#include "graph/load.h"

#include "graph/body.h"

#include <stdlib.h>
#include <string.h>

enum { KEY_VERSION, KEY_DESCRIPTION, KEY_INPUTS, KEY_SCHEMA, KEY_COUNT };

static const weft_param scalar_keys[KEY_COUNT + 1] = {
    [KEY_VERSION] = {"version", WEFT_PARAM_INTEGER, .fallback = "1"},
    [KEY_DESCRIPTION] = {"description", WEFT_PARAM_STRING, .fallback = "\"\""},
    [KEY_INPUTS] = {"inputs", WEFT_PARAM_STRINGS, .optional = true, .max_count = WEFT_MAX_SOURCES},
    [KEY_SCHEMA] = {"$schema", WEFT_PARAM_STRING, .optional = true},
};

// These have readers of their own.
static const weft_param sections[] = {
    {.name = "nodes"}, {.name = "outputs"}, {.name = "params"}, {0}};

static weft_status add_source(weft_graph *graph, const char *name, weft_error *error) {
    WEFT_TRY(weft_check_id(name, error));
    for (int i = 0; i < graph->source_count; i++)
        if (strcmp(graph->sources[i], name) == 0)
            return weft_fail(error, WEFT_ERROR_PIPELINE, "inputs: there is already an image '%s'",
                             name);
    if (graph->source_count == WEFT_MAX_SOURCES)
        return weft_fail(error, WEFT_ERROR_PIPELINE,
                         "inputs: the limit is %d images, with 'source', so '%s' is one too many",
                         WEFT_MAX_SOURCES, name);
    graph->sources[graph->source_count++] = name;
    return WEFT_OK;
}

static weft_status read_scalar_keys(weft_loader *loader, const cJSON *document) {
    weft_graph *graph = loader->graph;
    weft_value values[KEY_COUNT];
    for (int i = 0; i < KEY_COUNT; i++)
        WEFT_TRY(
            weft_object_read(loader, document, &scalar_keys[i], false, &graph->arena, &values[i]));
    if (values[KEY_VERSION].number != 1)
        return weft_fail(loader->error, WEFT_ERROR_PIPELINE,
                         "'version' is %.0f, but this weft reads only version 1",
                         values[KEY_VERSION].number);
    graph->description = values[KEY_DESCRIPTION].string;
    graph->sources[graph->source_count++] = "source";
    const weft_value *inputs = &values[KEY_INPUTS];
    for (int i = 0; i < inputs->count; i++)
        if (i > 0 || strcmp(inputs->strings[0], "source") != 0)
            WEFT_TRY(add_source(graph, inputs->strings[i], loader->error));
    return WEFT_OK;
}

static weft_status read_nodes(weft_loader *loader, const cJSON *nodes) {
    weft_graph *graph = loader->graph;
    if (!cJSON_IsArray(nodes))
        return weft_fail(loader->error, WEFT_ERROR_PIPELINE, "'nodes' must be a list, not %s",
                         nodes ? weft_json_format_excerpt(nodes).text : "missing");
    int count = cJSON_GetArraySize(nodes);
    if (count > WEFT_MAX_NODES)
        return weft_fail(loader->error, WEFT_ERROR_PIPELINE,
                         "%d nodes are too many; the limit is %d", count, WEFT_MAX_NODES);
    loader->parsed_nodes = WEFT_NEW(&graph->arena, weft_parsed_node, count);
    graph->bodies = WEFT_NEW(&graph->arena, weft_node_body *, count);
    if (!loader->parsed_nodes || !graph->bodies)
        return weft_fail_memory(loader->error);
    graph->body_count = count;
    for (const cJSON *node = nodes->child; node; node = node->next) {
        weft_parsed_node *parsed = &loader->parsed_nodes[loader->parsed_node_count];
        parsed->body = &graph->bodies[loader->parsed_node_count++];
        WEFT_TRY(
            weft_node_add_error_context(loader, parsed, weft_node_parse(loader, node, parsed)));
    }
    return WEFT_OK;
}

static weft_status read_document(weft_loader *loader, const cJSON *document) {
    if (!cJSON_IsObject(document))
        return weft_fail(loader->error, WEFT_ERROR_PIPELINE,
                         "a pipeline is an object such as {\"nodes\": [...]}, not %s",
                         weft_json_format_excerpt(document).text);
    // The version comes first, as it explains a later version's unknown keys.
    WEFT_TRY(read_scalar_keys(loader, document));
    WEFT_TRY(weft_object_check(document, sections, scalar_keys, loader->error));
    WEFT_TRY(weft_params_read(loader, weft_json_get_member(document, "params")));
    WEFT_TRY(read_nodes(loader, weft_json_get_member(document, "nodes")));
    WEFT_TRY(weft_links_resolve(loader));
    WEFT_TRY(weft_outputs_read(loader, weft_json_get_member(document, "outputs")));
    for (weft_parsed_node *parsed = loader->parsed_nodes;
         parsed < loader->parsed_nodes + loader->parsed_node_count; parsed++)
        WEFT_TRY(weft_node_add_error_context(loader, parsed, weft_body_prepare(loader, parsed)));
    WEFT_TRY(weft_links_sort(loader));
    weft_graph_analyze_ranges(loader->graph);
    return WEFT_OK;
}

weft_status weft_graph_build(const cJSON *document, const weft_load_options *options,
                             weft_graph **graph, weft_error *error) {
    *graph = nullptr;
    weft_loader loader = {options, calloc(1, sizeof(weft_graph)), .error = error};
    if (!loader.graph)
        return weft_fail_memory(error);
    loader.graph->modified = options->modified;
    weft_status status = read_document(&loader, document);
    if (status == WEFT_OK)
        *graph = loader.graph;
    else
        weft_graph_destroy(loader.graph);
    return status;
}

void weft_graph_destroy(weft_graph *graph) {
    if (!graph)
        return;
    for (int i = 0; i < graph->body_count; i++)
        weft_body_release(graph->bodies[i]);
    weft_arena_free(&graph->arena);
    free(graph);
}

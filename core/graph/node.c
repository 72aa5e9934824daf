// Reading one entry of "nodes".
#include "base/embedded.h"
#include "graph/body.h"

#include <stdio.h>
#include <string.h>

enum { KEY_FILTER, KEY_ID, KEY_INPUT, KEY_INPUTS, KEY_COUNT };

static const weft_param node_keys[KEY_COUNT + 1] = {
    [KEY_FILTER] = {"filter", WEFT_PARAM_STRING, .help = "the filter's name"},
    [KEY_ID] = {"id", WEFT_PARAM_STRING, "a name by which other nodes and outputs refer to it",
                .optional = true},
    [KEY_INPUT] = {"input", WEFT_PARAM_STRING,
                   "the id of the node or image that it reads; by default the node before it",
                   .optional = true},
    [KEY_INPUTS] = {"inputs", WEFT_PARAM_STRINGS, "the same, for a filter that reads several",
                    .optional = true, .max_count = WEFT_MAX_INPUTS},
};

const weft_param *weft_node_keys(void) {
    return node_keys;
}

weft_status weft_node_add_error_context(const weft_loader *loader, const weft_parsed_node *parsed,
                                        weft_status status) {
    if (status == WEFT_OK)
        return status;
    const weft_filter *filter = parsed->node.filter;
    char kind[WEFT_MAX_ID_LENGTH] = "";
    if (filter)
        snprintf(kind, sizeof kind, " (%s)", filter->name);
    if (parsed->has_explicit_id)
        weft_error_add_context(loader->error, "node '%s'%s: ", parsed->node.id, kind);
    else
        weft_error_add_context(loader->error, "node %td%s: ", parsed - loader->parsed_nodes + 1,
                               kind);
    return status;
}

static const char *resolve_path(const weft_load_options *options, const char *path,
                                weft_arena *arena) {
    if (*path == '/' || !options->directory)
        return path;
    return weft_arena_printf(arena, "%s/%s", options->directory, path);
}

static void resolve_paths(const weft_load_options *options, const weft_param *param,
                          weft_arena *arena, weft_value *value) {
    if (param->type == WEFT_PARAM_PATH && value->is_present) {
        static const char prefix[] = "builtin:";
        if (strncmp(value->string, prefix, strlen(prefix)) == 0)
            value->embedded =
                weft_embedded_get_bytes(weft_embedded_pipelines, value->string + strlen(prefix));
        if (!value->embedded.data)
            value->string = resolve_path(options, value->string, arena);
    }
    for (int i = 0; param->type == WEFT_PARAM_PATHS && i < value->count; i++)
        ((const char **)value->strings)[i] = resolve_path(options, value->strings[i], arena);
}

static weft_status read_values(weft_loader *loader, const cJSON *object, weft_parsed_node *parsed) {
    const weft_filter *filter = parsed->node.filter;
    int count = 0;
    while (filter->params && filter->params[count].name)
        count++;
    *parsed->body = weft_body_create();
    if (!*parsed->body)
        return weft_fail_memory(loader->error);
    weft_arena *arena = &(*parsed->body)->arena;
    weft_value *values = WEFT_NEW(arena, weft_value, count);
    parsed->node.values = values;
    for (int i = 0; i < count && !arena->failed; i++) {
        const weft_param *param = &filter->params[i];
        bool code = filter->runs_code &&
                    (param->type == WEFT_PARAM_STRING || param->type == WEFT_PARAM_STRINGS);
        WEFT_TRY(weft_object_read(loader, object, param, !code, arena, &values[i]));
        resolve_paths(loader->options, param, arena, &values[i]);
    }
    return arena->failed ? weft_fail_memory(loader->error) : WEFT_OK;
}

static weft_status read_key(weft_loader *loader, const cJSON *object, int key, weft_value *value) {
    return weft_object_read(loader, object, &node_keys[key], true, &loader->graph->arena, value);
}

static weft_status read_id(weft_loader *loader, const cJSON *object, weft_parsed_node *parsed) {
    weft_value id;
    WEFT_TRY(read_key(loader, object, KEY_ID, &id));
    if (id.is_present)
        WEFT_TRY(weft_check_id(id.string, loader->error));
    parsed->node.id = id.string;
    parsed->has_explicit_id = id.is_present;
    return WEFT_OK;
}

static weft_status read_filter(weft_loader *loader, const cJSON *object, weft_parsed_node *parsed) {
    // Without a filter, a misspelt "filter" is the likelier mistake.
    for (const cJSON *key = weft_json_get_member(object, "filter") ? nullptr : object->child; key;
         key = key->next)
        if (weft_nearer_name(key->string, nullptr, "filter"))
            return weft_fail(loader->error, WEFT_ERROR_PIPELINE,
                             "unknown key '%s'; did you mean 'filter'?", key->string);
    weft_value name;
    WEFT_TRY(read_key(loader, object, KEY_FILTER, &name));
    WEFT_TRY(weft_filter_find(loader->options->extra_filters, loader->options->builtin_filters,
                              name.string, &parsed->node.filter, loader->error));
    if (parsed->node.filter->runs_code && loader->options->refuse_code)
        return weft_fail(loader->error, WEFT_ERROR_PIPELINE,
                         "this filter runs the pipeline's own code, which 'refuse_code' forbids");
    return WEFT_OK;
}

static weft_status read_input_ids(weft_loader *loader, const cJSON *object, weft_value *ids) {
    weft_value single_input;
    WEFT_TRY(read_key(loader, object, KEY_INPUT, &single_input));
    WEFT_TRY(read_key(loader, object, KEY_INPUTS, ids));
    if (!single_input.is_present)
        return WEFT_OK;
    if (ids->is_present)
        return weft_fail(loader->error, WEFT_ERROR_PIPELINE,
                         "'input' and 'inputs' are both set; expected only one of them");
    *ids = (weft_value){.is_present = true, .count = 1};
    ids->strings =
        weft_arena_copy(&loader->graph->arena, &single_input.string, 1, sizeof single_input.string);
    return ids->strings ? WEFT_OK : weft_fail_memory(loader->error);
}

weft_status weft_node_parse(weft_loader *loader, const cJSON *object, weft_parsed_node *parsed) {
    if (!cJSON_IsObject(object))
        return weft_fail(loader->error, WEFT_ERROR_PIPELINE,
                         "expected an object such as {\"filter\": \"invert\"}, not %s",
                         weft_json_format_excerpt(object).text);
    WEFT_TRY(read_id(loader, object, parsed));
    WEFT_TRY(read_filter(loader, object, parsed));
    WEFT_TRY(weft_object_check(object, parsed->node.filter->params, node_keys, loader->error));
    WEFT_TRY(read_input_ids(loader, object, &parsed->input_ids));
    return read_values(loader, object, parsed);
}

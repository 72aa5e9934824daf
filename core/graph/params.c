// The pipeline's "params": overriding them, and putting them in place of "$name".
#include "graph/load.h"
#include "graph/loader.h"

#include <stdlib.h>
#include <string.h>

static weft_status find_param(const cJSON *params, const char *name, cJSON **param,
                              weft_error *error) {
    params = cJSON_IsObject(params) ? params : nullptr;
    *param = weft_json_get_member(params, name);
    if (*param)
        return WEFT_OK;
    weft_candidates candidates = {.word = name};
    for (const cJSON *other = params ? params->child : nullptr; other; other = other->next)
        weft_candidates_add(&candidates, other->string);
    return weft_fail_unknown(&candidates, "param", error);
}

// Gives `target` the content of `value`, which it takes, keeping its key and its position.
static weft_status replace_content(cJSON *target, cJSON *value, weft_error *error) {
    if (!value)
        return weft_fail_memory(error);
    cJSON old = *target;
    target->type = value->type;
    target->child = value->child;
    target->valuestring = value->valuestring;
    target->valuedouble = value->valuedouble;
    target->valueint = value->valueint;
    value->child = old.child;
    value->valuestring = old.valuestring;
    cJSON_Delete(value);
    return WEFT_OK;
}

weft_status weft_document_override(cJSON *document, const char *assignment, weft_error *error) {
    const char *equals = strchr(assignment, '=');
    if (!equals)
        return weft_fail(error, WEFT_ERROR_USAGE, "cannot set '%.80s': expected NAME=VALUE",
                         assignment);
    char *name = strndup(assignment, equals - assignment);
    if (!name)
        return weft_fail_memory(error);
    cJSON *param;
    weft_status status = find_param(weft_json_get_member(document, "params"), name, &param, error);
    free(name);
    if (status != WEFT_OK) {
        weft_error_add_context(error, "cannot set '%.80s': ", assignment);
        return status;
    }
    return replace_content(param, weft_json_parse_or_string(equals + 1), error);
}

static weft_status read_param(weft_loader *loader, const cJSON *param) {
    if (!weft_is_identifier(param->string))
        return weft_fail(loader->error, WEFT_ERROR_PIPELINE,
                         "params: '%.80s' is not a name of letters, digits and underscores",
                         param->string);
    if (weft_json_get_member(loader->params, param->string) != param)
        return weft_fail(loader->error, WEFT_ERROR_PIPELINE, "params: duplicate key '%s'",
                         param->string);
    weft_graph *graph = loader->graph;
    char *json = cJSON_PrintUnformatted(param);
    if (!json)
        return weft_fail_memory(loader->error);
    graph->params[graph->param_count++] = (weft_graph_param){
        .name = weft_arena_printf(&graph->arena, "%s", param->string),
        .json = weft_arena_printf(&graph->arena, "%s", json),
        .text = weft_arena_printf(&graph->arena, "%s",
                                  cJSON_IsString(param) ? param->valuestring : json),
    };
    cJSON_free(json);
    return graph->arena.failed ? weft_fail_memory(loader->error) : WEFT_OK;
}

weft_status weft_params_read(weft_loader *loader, const cJSON *params) {
    if (!params)
        return WEFT_OK;
    if (!cJSON_IsObject(params))
        return weft_fail(loader->error, WEFT_ERROR_PIPELINE, "'params' must be an object, not %s",
                         weft_json_format_excerpt(params).text);
    int count = cJSON_GetArraySize(params);
    if (count > WEFT_MAX_PARAMS)
        return weft_fail(loader->error, WEFT_ERROR_PIPELINE,
                         "%d params are too many; the limit is %d", count, WEFT_MAX_PARAMS);
    loader->params = params;
    loader->graph->params = WEFT_NEW(&loader->graph->arena, weft_graph_param, count);
    if (!loader->graph->params)
        return weft_fail_memory(loader->error);
    for (const cJSON *param = params->child; param; param = param->next)
        WEFT_TRY(read_param(loader, param));
    return WEFT_OK;
}

// A large param used many times must not outgrow what a pipeline may hold.
static weft_status count_substituted_bytes(weft_loader *loader, const cJSON *used) {
    const weft_graph_param *param = loader->graph->params;
    for (const cJSON *other = loader->params->child; other != used; other = other->next)
        param++;
    loader->substituted_bytes += strlen(param->json);
    if (loader->substituted_bytes > WEFT_MAX_PIPELINE_BYTES)
        return weft_fail(loader->error, WEFT_ERROR_PIPELINE,
                         "the params' uses add up to more than the limit of %d MiB",
                         WEFT_MAX_PIPELINE_BYTES >> 20);
    return WEFT_OK;
}

static weft_status substitute_in_place(weft_loader *loader, cJSON *json) {
    for (cJSON *child = json->child; child; child = child->next)
        WEFT_TRY(substitute_in_place(loader, child));
    char *text = cJSON_GetStringValue(json);
    if (!text || text[0] != '$')
        return WEFT_OK;
    if (text[1] == '$') {
        memmove(text, text + 1, strlen(text));
        return WEFT_OK;
    }
    cJSON *param;
    WEFT_TRY(find_param(loader->params, text + 1, &param, loader->error));
    WEFT_TRY(count_substituted_bytes(loader, param));
    return replace_content(json, cJSON_Duplicate(param, true), loader->error);
}

weft_status weft_params_substitute(weft_loader *loader, const cJSON *json, cJSON **result) {
    *result = cJSON_Duplicate(json, true);
    return *result ? substitute_in_place(loader, *result) : weft_fail_memory(loader->error);
}

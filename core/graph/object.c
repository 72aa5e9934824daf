// Reading a JSON object whose keys are described by a table.
#include "graph/loader.h"
#include "graph/value.h"

#include <string.h>

static bool has_key(const weft_param *keys, const char *name) {
    for (; keys && keys->name; keys++)
        if (strcmp(keys->name, name) == 0)
            return true;
    return false;
}

static void add_keys(weft_candidates *candidates, const weft_param *keys) {
    for (; keys && keys->name; keys++)
        weft_candidates_add(candidates, keys->name);
}

weft_status weft_object_check(const cJSON *object, const weft_param *keys,
                              const weft_param *more_keys, weft_error *error) {
    if (!cJSON_IsObject(object))
        return weft_fail(error, WEFT_ERROR_PIPELINE, "expected an object, not %s",
                         weft_json_format_excerpt(object).text);
    for (const cJSON *member = object->child; member; member = member->next) {
        if (!has_key(keys, member->string) && !has_key(more_keys, member->string)) {
            weft_candidates candidates = {.word = member->string};
            add_keys(&candidates, keys);
            add_keys(&candidates, more_keys);
            return weft_fail_unknown(&candidates, "key", error);
        }
        if (weft_json_get_member(object, member->string) != member)
            return weft_fail(error, WEFT_ERROR_PIPELINE, "duplicate key '%s'", member->string);
    }
    return WEFT_OK;
}

// The name of the param that `json` stands for, or nullptr.
static const char *get_referenced_param(const cJSON *json) {
    const char *text = cJSON_GetStringValue(json);
    return text && text[0] == '$' && text[1] != '$' ? text + 1 : nullptr;
}

// `param` names the param that gave `json`, or is nullptr.
static weft_status reject_value(const weft_param *key, const cJSON *json, const char *param,
                                weft_error *error) {
    const char *nearest = nullptr;
    for (int i = 0; cJSON_IsString(json) && key->choices && key->choices[i]; i++)
        nearest = weft_nearer_name(json->valuestring, nearest, key->choices[i]);
    char allowed[WEFT_PARAM_PHRASE_SIZE];
    return weft_fail(error, WEFT_ERROR_PIPELINE, "'%s' must be %s, not %s%s%s%s%s%s", key->name,
                     weft_param_allowed(key, allowed), weft_json_format_excerpt(json).text,
                     param ? " from $" : "", param ? param : "", nearest ? "; did you mean '" : "",
                     nearest ? nearest : "", nearest ? "'?" : "");
}

static weft_status read_value(const weft_param *key, const cJSON *json, const char *param,
                              weft_arena *arena, weft_value *value, weft_error *error) {
    if (weft_value_read(key, json, arena, value))
        return WEFT_OK;
    return arena->failed ? weft_fail_memory(error) : reject_value(key, json, param, error);
}

static weft_status read_default(const weft_param *key, const char *param, weft_arena *arena,
                                weft_value *value, weft_error *error) {
    *value = (weft_value){.choice = -1};
    char allowed[WEFT_PARAM_PHRASE_SIZE];
    if (!key->fallback && key->optional)
        return WEFT_OK;
    if (!key->fallback)
        return weft_fail(error, WEFT_ERROR_PIPELINE, "'%s' is missing; it must be %s%s%s",
                         key->name, weft_param_allowed(key, allowed),
                         param ? ". Set the param " : "", param ? param : "");
    cJSON *json = cJSON_Parse(key->fallback);
    weft_status status =
        json ? read_value(key, json, nullptr, arena, value, error) : weft_fail_memory(error);
    cJSON_Delete(json);
    return status;
}

weft_status weft_object_read(weft_loader *loader, const cJSON *object, const weft_param *key,
                             bool substitute, weft_arena *arena, weft_value *value) {
    const cJSON *json = weft_json_get_member(object, key->name);
    const char *param = substitute ? get_referenced_param(json) : nullptr;
    cJSON *substituted = nullptr;
    weft_status status = WEFT_OK;
    if (json && substitute) {
        status = weft_params_substitute(loader, json, &substituted);
        // A param that is null leaves its key out.
        json = param && cJSON_IsNull(substituted) ? nullptr : substituted;
    }
    if (status == WEFT_OK)
        status = json ? read_value(key, json, param, arena, value, loader->error)
                      : read_default(key, param, arena, value, loader->error);
    value->is_explicit = json != nullptr;
    cJSON_Delete(substituted);
    return status;
}

weft_status weft_object_read_all(weft_loader *loader, const cJSON *object, const weft_param *keys,
                                 weft_value *values) {
    for (int i = 0; keys[i].name; i++)
        WEFT_TRY(
            weft_object_read(loader, object, &keys[i], true, &loader->graph->arena, &values[i]));
    return WEFT_OK;
}

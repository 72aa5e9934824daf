// Benchmarks of a pipeline, and changing one of its values for a sweep, whether or not that is a
// param.
#include "api/pipeline.h"
#include "base/c_locale.h"
#include "base/error.h"
#include "bench/report.h"
#include "graph/json.h"
#include "graph/names.h"

#include <stdlib.h>
#include <string.h>
#include <weft/bench.h>

weft_status weft_bench_run(weft_context *context, const weft_pipeline *pipeline,
                           const weft_bench_options *options, weft_bench_report **report,
                           weft_error *error) {
    return weft_bench_report_create(context, weft_pipeline_get_graph(pipeline), options, report,
                                    error);
}

static bool member_equals(const cJSON *node, const char *key, const char *text) {
    const char *value = cJSON_GetStringValue(weft_json_get_member(node, key));
    return value && strcmp(value, text) == 0;
}

// Also adds the node's parameter names to `candidates`.
static bool has_parameter(const cJSON *node, const char *key, weft_candidates *candidates) {
    const char *name = cJSON_GetStringValue(weft_json_get_member(node, "filter"));
    weft_filter_info filter;
    int index = 0;
    if (!name || weft_filter_index(name, &index, nullptr) || !weft_filter_describe(index, &filter))
        return false;
    for (const weft_param *param = filter.params; param->name; param++) {
        if (strcmp(param->name, key) == 0)
            return true;
        weft_candidates_add(candidates, param->name);
    }
    return false;
}

static weft_status set_in_nodes(const weft_pipeline *modified, char *name, const char *value,
                                weft_error *error) {
    char *dot = strrchr(name, '.');
    const char *key = dot ? dot + 1 : name;
    if (dot)
        *dot = '\0';
    weft_candidates candidates = {.word = key};
    for (int i = 0; !dot && i < modified->graph->param_count; i++)
        weft_candidates_add(&candidates, modified->graph->params[i].name);
    bool node_matched = !dot, parameter_matched = false;
    for (cJSON *node = weft_json_get_member(modified->document, "nodes")->child; node;
         node = node->next) {
        if (dot && !member_equals(node, "id", name) && !member_equals(node, "filter", name))
            continue;
        node_matched = true;
        if (!has_parameter(node, key, &candidates))
            continue;
        parameter_matched = true;
        cJSON_DeleteItemFromObjectCaseSensitive(node, key);
        cJSON *parsed = weft_json_parse_or_string(value);
        if (!cJSON_AddItemToObject(node, key, parsed)) {
            cJSON_Delete(parsed);
            return weft_fail_memory(error);
        }
    }
    if (!node_matched)
        return weft_fail(error, WEFT_ERROR_USAGE, "no node has the id or filter '%.80s'", name);
    return parameter_matched ? WEFT_OK : weft_fail_unknown(&candidates, "parameter", error);
}

weft_status weft_bench_vary(const weft_pipeline *base, const char *setting,
                            weft_pipeline **pipeline, weft_error *error) {
    *pipeline = nullptr;
    size_t length = strcspn(setting, "=");
    char *name = strndup(setting, length);
    bool is_param =
        name && weft_json_get_member(weft_json_get_member(base->document, "params"), name);
    if (is_param || !setting[length]) {
        free(name);
        return weft_pipeline_with_params(base, &setting, 1, pipeline, error);
    }
    weft_pipeline modified = *base;
    modified.document = cJSON_Duplicate(base->document, true);
    locale_t locale = weft_c_locale_enter();
    weft_status status = name && modified.document
                             ? set_in_nodes(&modified, name, setting + length + 1, error)
                             : weft_fail_memory(error);
    weft_c_locale_leave(locale);
    if (status == WEFT_OK)
        status = weft_pipeline_with_params(&modified, nullptr, 0, pipeline, error);
    else
        weft_error_add_context(error, "cannot set '%.80s': ", setting);
    cJSON_Delete(modified.document);
    free(name);
    return status;
}

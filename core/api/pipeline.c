// Loading pipelines.
#include "api/pipeline.h"

#include "../../filters/registry.h"
#include "base/c_locale.h"
#include "base/file.h"
#include "base/options.h"
#include "graph/chain.h"
#include "graph/names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// Sets the pipeline's document, and what it knows of the document's origin.
typedef weft_status document_reader(weft_pipeline *pipeline, const void *source, weft_error *error);

static weft_status check_length(size_t length, weft_error *error) {
    if (length > WEFT_MAX_PIPELINE_BYTES)
        return weft_fail(error, WEFT_ERROR_PIPELINE,
                         "too large for a pipeline; the limit is %d MiB",
                         WEFT_MAX_PIPELINE_BYTES >> 20);
    return WEFT_OK;
}

static weft_status read_json(weft_pipeline *pipeline, const void *json, weft_error *error) {
    size_t length = strnlen(json, WEFT_MAX_PIPELINE_BYTES + 1);
    WEFT_TRY(check_length(length, error));
    return weft_json_parse(json, length, &pipeline->document, error);
}

static weft_status read_chain(weft_pipeline *pipeline, const void *chain, weft_error *error) {
    pipeline->label = "chain";
    WEFT_TRY(check_length(strnlen(chain, WEFT_MAX_PIPELINE_BYTES + 1), error));
    return weft_chain_parse(chain, &pipeline->document, error);
}

static weft_status read_shipped(weft_pipeline *pipeline, const void *name, weft_error *error) {
    const char *json = weft_shipped_json(name);
    if (json) {
        pipeline->label = weft_arena_printf(&pipeline->arena, "%s", (const char *)name);
        return read_json(pipeline, json, error);
    }
    weft_candidates candidates = {.word = name};
    char other[WEFT_SHIPPED_NAME_SIZE];
    for (int i = 0; weft_shipped_name(i, other); i++) {
        const char *copy = weft_arena_printf(&pipeline->arena, "%s", other);
        weft_candidates_add(&candidates, copy ? copy : "");
    }
    return weft_fail_unknown(&candidates, "shipped pipeline", error);
}

static weft_status read_text(const char *path, weft_string_buffer *text, struct stat *info,
                             weft_error *error) {
    int cause = weft_file_read(path, WEFT_MAX_PIPELINE_BYTES, text, info);
    if (cause)
        return weft_fail(error, WEFT_ERROR_IO, "cannot read the pipeline: %s", strerror(cause));
    return text->failed ? weft_fail_memory(error) : check_length(text->length, error);
}

static weft_status read_file(weft_pipeline *pipeline, const void *source, weft_error *error) {
    const char *path = source, *slash = strrchr(path, '/');
    pipeline->label = weft_arena_printf(&pipeline->arena, "%s", path);
    weft_string_buffer text = {0};
    struct stat info = {0};
    weft_status status = read_text(path, &text, &info, error);
    if (status == WEFT_OK)
        status = weft_json_parse(text.data, text.length, &pipeline->document, error);
    weft_string_buffer_free(&text);
    // A pipe has neither a directory nor a modification time.
    if (S_ISREG(info.st_mode)) {
        pipeline->load.modified = info.st_mtim;
        pipeline->load.directory =
            slash ? weft_arena_printf(&pipeline->arena, "%.*s", (int)(slash - path), path)
                  : nullptr;
    }
    return status;
}

static const char *copy_string(weft_pipeline *pipeline, const char *text) {
    return text ? weft_arena_printf(&pipeline->arena, "%s", text) : nullptr;
}

static const weft_filter *const *copy_filters(weft_pipeline *pipeline,
                                              const weft_filter *const *filters, int count) {
    const weft_filter **copy =
        filters && count > 0 ? WEFT_NEW(&pipeline->arena, const weft_filter *, count + 1) : nullptr;
    for (int i = 0, copied_count = 0; copy && i < count; i++)
        if (filters[i])
            copy[copied_count++] = filters[i];
    return copy;
}

static weft_status read_document(weft_pipeline *pipeline, const void *document, weft_error *error) {
    pipeline->document = cJSON_Duplicate(document, true);
    return pipeline->document ? WEFT_OK : weft_fail_memory(error);
}

static weft_status read_base(weft_pipeline *pipeline, const void *source, weft_error *error) {
    const weft_pipeline *base = source;
    pipeline->label = copy_string(pipeline, base->label);
    pipeline->load = base->load;
    pipeline->load.directory = copy_string(pipeline, base->load.directory);
    int count = 0;
    while (base->load.extra_filters && base->load.extra_filters[count])
        count++;
    pipeline->load.extra_filters = copy_filters(pipeline, base->load.extra_filters, count);
    pipeline->load.base = base->graph;
    return read_document(pipeline, base->document, error);
}

static weft_status build_pipeline(weft_pipeline *pipeline, document_reader *read,
                                  const void *source, const weft_pipeline_options *options,
                                  weft_error *error) {
    pipeline->load.builtin_filters = weft_filters;
    pipeline->load.refuse_code = options->refuse_code;
    pipeline->load.directory = copy_string(pipeline, options->folder);
    pipeline->load.extra_filters =
        copy_filters(pipeline, (const weft_filter *const *)options->filters, options->filter_count);
    WEFT_TRY(read(pipeline, source, error));
    if (pipeline->arena.failed)
        return weft_fail_memory(error);
    for (int i = 0; i < options->override_count; i++)
        WEFT_TRY(weft_document_override(pipeline->document, options->overrides[i], error));
    WEFT_TRY(weft_graph_build(pipeline->document, &pipeline->load, &pipeline->graph, error));
    pipeline->load.base = nullptr;
    return WEFT_OK;
}

static void free_pipeline(weft_pipeline *pipeline) {
    weft_graph_destroy(pipeline->graph);
    cJSON_Delete(pipeline->document);
    weft_arena_free(&pipeline->arena);
    free(pipeline);
}

static weft_status load_pipeline(document_reader *read, const void *source,
                                 const weft_pipeline_options *caller_options,
                                 weft_pipeline **pipeline, weft_error *error) {
    WEFT_REQUIRE(pipeline, error);
    *pipeline = nullptr;
    if (!source)
        return weft_fail(error, WEFT_ERROR_USAGE, "the pipeline to load is NULL");
    weft_pipeline_options options;
    weft_options_read(&options, sizeof options, caller_options);
    weft_pipeline *new_pipeline = calloc(1, sizeof *new_pipeline);
    if (!new_pipeline)
        return weft_fail_memory(error);
    new_pipeline->references = 1;
    locale_t locale = weft_c_locale_enter();
    weft_status status = build_pipeline(new_pipeline, read, source, &options, error);
    weft_c_locale_leave(locale);
    if (status == WEFT_OK) {
        *pipeline = new_pipeline;
        return WEFT_OK;
    }
    if (new_pipeline->label)
        weft_error_add_context(error, "%s: ", new_pipeline->label);
    free_pipeline(new_pipeline);
    return status;
}

weft_status weft_pipeline_from_file(const char *path, const weft_pipeline_options *options,
                                    weft_pipeline **pipeline, weft_error *error) {
    return load_pipeline(read_file, path, options, pipeline, error);
}

weft_status weft_pipeline_from_json(const char *json, const weft_pipeline_options *options,
                                    weft_pipeline **pipeline, weft_error *error) {
    return load_pipeline(read_json, json, options, pipeline, error);
}

weft_status weft_pipeline_from_chain(const char *chain, const weft_pipeline_options *options,
                                     weft_pipeline **pipeline, weft_error *error) {
    return load_pipeline(read_chain, chain, options, pipeline, error);
}

weft_status weft_pipeline_from_shipped(const char *name, const weft_pipeline_options *options,
                                       weft_pipeline **pipeline, weft_error *error) {
    return load_pipeline(read_shipped, name, options, pipeline, error);
}

weft_status weft_pipeline_from_document(const cJSON *document, const weft_pipeline_options *options,
                                        weft_pipeline **pipeline, weft_error *error) {
    return load_pipeline(read_document, document, options, pipeline, error);
}

weft_status weft_pipeline_with_params(const weft_pipeline *base, const char *const *overrides,
                                      int override_count, weft_pipeline **pipeline,
                                      weft_error *error) {
    weft_pipeline_options options = {.overrides = overrides, .override_count = override_count};
    return load_pipeline(read_base, base, &options, pipeline, error);
}

weft_status weft_pipeline_with_number(const weft_pipeline *base, const char *name, double value,
                                      weft_pipeline **pipeline, weft_error *error) {
    WEFT_REQUIRE(name, error);
    char override[2 * WEFT_MAX_ID_LENGTH];
    locale_t locale = weft_c_locale_enter();
    snprintf(override, sizeof override, "%.*s=%.17g", WEFT_MAX_ID_LENGTH + 1, name, value);
    weft_c_locale_leave(locale);
    return weft_pipeline_with_params(base, &(const char *){override}, 1, pipeline, error);
}

weft_pipeline *weft_pipeline_retain(const weft_pipeline *pipeline) {
    weft_pipeline *shared = (weft_pipeline *)pipeline;
    shared->references++;
    return shared;
}

void weft_pipeline_destroy(weft_pipeline *pipeline) {
    if (pipeline && --pipeline->references == 0)
        free_pipeline(pipeline);
}

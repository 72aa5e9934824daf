#include "support/pipelines.h"

#include <stdlib.h>
#include <string.h>

char *expand_json_quotes(const char *text) {
    char *json = strdup(text);
    assert_non_null(json);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    return json;
}

weft_status pipeline_try_load(const char *text, const weft_pipeline_options *options,
                              weft_pipeline **pipeline, weft_error *error) {
    if (*text != '{')
        return weft_pipeline_from_chain(text, options, pipeline, error);
    char *json = expand_json_quotes(text);
    weft_status status = weft_pipeline_from_json(json, options, pipeline, error);
    free(json);
    return status;
}

weft_pipeline *pipeline_load(const char *text) {
    weft_pipeline *pipeline;
    weft_error error;
    assert_ok(pipeline_try_load(text, nullptr, &pipeline, &error), error);
    return pipeline;
}

void assert_pipeline_rejected(const char *text, const char *part) {
    weft_pipeline *pipeline;
    weft_error error;
    if (pipeline_try_load(text, nullptr, &pipeline, &error) != WEFT_ERROR_PIPELINE)
        fail_msg("not rejected with WEFT_ERROR_PIPELINE: %.300s", text);
    assert_null(pipeline);
    assert_contains(error.message, part);
}

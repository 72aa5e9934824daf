// Loading pipelines in tests. Text that starts with { is JSON, with ' for ", and any other a chain.
#pragma once

#include "api/pipeline.h"
#include "support/testing.h"

// Returns a copy of `text`, with " for ', for the caller to free.
char *expand_json_quotes(const char *text);

// `options` may be nullptr.
weft_status pipeline_try_load(const char *text, const weft_pipeline_options *options,
                              weft_pipeline **pipeline, weft_error *error);

// Fails the test unless it loads.
weft_pipeline *pipeline_load(const char *text);

// Fails the test unless loading is rejected with a message that contains `part`.
void assert_pipeline_rejected(const char *text, const char *part);

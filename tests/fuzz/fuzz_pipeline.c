// The input is a pipeline's JSON, optionally followed by a NUL and an override.
#include "fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *json = fuzz_strings(data, size);
    const char *override = json + strlen(json) + 1;
    weft_pipeline_options options = {.overrides = &override, .override_count = *override != '\0'};
    weft_pipeline *pipeline;
    weft_error error;
    weft_status status = weft_pipeline_from_json(json, &options, &pipeline, &error);
    free(json);
    fuzz_check_loaded(status, pipeline, &error);
    return 0;
}

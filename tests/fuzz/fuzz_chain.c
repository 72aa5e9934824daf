// The input is an inline chain.
#include "fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *chain = fuzz_strings(data, size);
    weft_pipeline *pipeline;
    weft_error error;
    weft_status status = weft_pipeline_from_chain(chain, nullptr, &pipeline, &error);
    free(chain);
    fuzz_check_loaded(status, pipeline, &error);
    return 0;
}

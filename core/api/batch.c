#include "batch/batch.h"

#include "api/pipeline.h"
#include "base/error.h"

weft_status weft_batch_create(const weft_pipeline *pipeline, const weft_batch_options *options,
                              weft_batch **batch, weft_error *error) {
    WEFT_REQUIRE(pipeline, error);
    WEFT_REQUIRE(batch, error);
    return weft_batch_create_from_graph(weft_pipeline_get_graph(pipeline), options, batch, error);
}

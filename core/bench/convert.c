#include "bench/convert.h"

#include "base/pixel_format.h"
#include "graph/load.h"
#include "runtime/runner_pool.h"

#include <stdlib.h>

static weft_status build_identity_graph(weft_graph **graph, weft_error *error) {
    cJSON *document = cJSON_Parse("{\"nodes\": []}");
    if (!document)
        return weft_fail_memory(error);
    weft_status status = weft_graph_build(document, &(weft_load_options){}, graph, error);
    cJSON_Delete(document);
    return status;
}

static weft_status run_conversion(weft_runner *runner, const weft_graph *graph,
                                  const weft_pixels *pixels, weft_pixel_format format,
                                  weft_pixels *converted, weft_error *error) {
    weft_request request = {.sources = {{pixels->width, pixels->height, .format = pixels->format}},
                            .targets = {{.format = format}}};
    WEFT_TRY(weft_runner_prepare(runner, graph, &request, converted, error));
    converted->stride = weft_pixels_get_row_size(converted);
    converted->data = calloc(converted->height, converted->stride);
    return converted->data ? weft_runner_run(runner, pixels, converted, error)
                           : weft_fail_memory(error);
}

weft_status weft_pixels_convert(weft_context *context, const weft_pixels *pixels,
                                weft_pixel_format format, weft_pixels *converted,
                                weft_error *error) {
    *converted = (weft_pixels){};
    weft_runner *runner = nullptr;
    weft_graph *graph = nullptr;
    WEFT_TRY(weft_runner_acquire(context, 0, &runner, error));
    weft_status status = build_identity_graph(&graph, error);
    if (status == WEFT_OK)
        status = run_conversion(runner, graph, pixels, format, converted, error);
    weft_graph_destroy(graph);
    weft_runner_release(runner);
    return status;
}

// Running a benchmark on each of a context's devices.
#pragma once

#include "graph/graph.h"

#include <weft/bench.h>

// As weft_bench_run, for a pipeline's graph.
weft_status weft_bench_report_create(weft_context *context, const weft_graph *graph,
                                     const weft_bench_options *options, weft_bench_report **report,
                                     weft_error *error);

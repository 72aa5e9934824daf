// One pipeline and one image, as the steps of a benchmark share them.
#pragma once

#include "bench/pixels.h"
#include "bench/timing.h"
#include "codecs/encoder.h"
#include "runtime/runner.h"

typedef struct weft_benchmark {
    const weft_graph *graph;
    weft_bench_options options; // with defaults resolved
    weft_request request;
    weft_pixels input;
    weft_string_buffer file; // the bytes of `options.file`
    weft_decoder *decoder;   // describes that file; nullptr for generated pixels
} weft_benchmark;

// Times any step but the run itself, which gets more time.
static inline weft_status weft_benchmark_time_step(const weft_benchmark *benchmark,
                                                   weft_timed_step step, weft_bench_times *times,
                                                   weft_error *error) {
    return weft_time_step(&step, benchmark->options.runs, benchmark->options.seconds / 4, times,
                          error);
}

// Reads the file, and gives the input its size, format and orientation (codecs.c).
weft_status weft_benchmark_open_file(weft_benchmark *benchmark, weft_error *error);
// Decodes it into the input, and times that unless only the run is requested.
weft_status weft_benchmark_time_decode(weft_benchmark *benchmark, weft_bench_times *times,
                                       weft_error *error);
weft_status weft_benchmark_time_encode(const weft_benchmark *benchmark, const weft_pixels *outputs,
                                       weft_bench_times *times, weft_error *error);

// Measures the run, the kernels and the transfers, and gives the outputs. `arena` owns the kernels,
// and the caller frees each output's data whatever happens (device_times.c).
weft_status weft_benchmark_time_device(const weft_benchmark *benchmark, weft_device *device,
                                       weft_arena *arena, weft_pixels *outputs,
                                       weft_bench_result *result, weft_error *error);

// Measures both builds (build_times.c).
weft_status weft_benchmark_time_builds(const weft_benchmark *benchmark, const weft_device *device,
                                       weft_bench_result *result, weft_error *error);

// Plans the benchmark on `runner`, with outputs as their encoders take them if the input is a file.
weft_status weft_benchmark_prepare(const weft_benchmark *benchmark, weft_runner *runner,
                                   weft_pixels *shapes, weft_error *error);

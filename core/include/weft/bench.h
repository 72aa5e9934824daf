// Measuring how long a pipeline takes on each device, step by step. Times are in milliseconds.
#pragma once

#include <weft/context.h>
#include <weft/pipeline.h>
#include <weft/pixels.h>

typedef struct weft_bench_options {
    size_t struct_size; // sizeof(weft_bench_options)
    // The image that every input of the pipeline gets: this file at its full size or, if NULL,
    // generated pixels with the texture of a photograph.
    const char *file;
    int width, height;        // of generated pixels; 0 for 4000x3000
    weft_pixel_format format; // of generated pixels; zero for rgb8
    bool exact;               // no approximations
    bool run_only;            // measure nothing but `run` and the kernels
    int runs;                 // of each step; 0 for as many as fit in `seconds`, and at least 5
    double seconds;           // for `run`; other steps get a quarter. 0 for one second
} weft_bench_options;

// The times of one step, after warming up. All zero if the step was not measured.
typedef struct weft_bench_times {
    int count;
    double min, lower_quartile, median, upper_quartile, max;
} weft_bench_times;

typedef struct weft_bench_kernel {
    const char *name;       // the ids of the nodes that it computes, such as "soft + glow"
    uint64_t bytes;         // in the images that it reads and writes
    weft_bench_times times; // by the device's own clock
} weft_bench_kernel;

// How one device's outputs differ from another's, with color multiplied by alpha.
typedef struct weft_bench_difference {
    double largest;  // in any sample, where 1 is from black to white
    double outliers; // the fraction of samples that are more than two levels apart
    bool agrees;     // at most one sample in a thousand is
} weft_bench_difference;

// Belongs to its report. Later versions may add fields at the end.
typedef struct weft_bench_result {
    const weft_device_info *device;
    weft_schedule schedule;
    int width, height; // of the input
    weft_pixel_format format;
    const weft_error *failure; // NULL, or why the rest of this result is not valid

    // From submitting the graph to its completion, with input and outputs on the device.
    weft_bench_times run;
    uint64_t bytes; // in the inputs and outputs together
    const weft_bench_kernel *kernels;
    int kernel_count;

    weft_bench_times upload, download;
    weft_bench_times decode, encode; // only for a file; in memory, on one thread
    // Planning and building every kernel: from source that no cache has seen, and from binaries.
    double cold_build, cached_build;

    const weft_device_info *compared_with; // the first device that worked; NULL for that one
    weft_bench_difference difference;
} weft_bench_result;

typedef struct weft_bench_report weft_bench_report;

// Measures the pipeline on each of the context's devices serially. A device that fails gets a
// result with a `failure`, and the others go on. `options` may be NULL.
WEFT_API weft_status weft_bench_run(weft_context *context, const weft_pipeline *pipeline,
                                    const weft_bench_options *options, weft_bench_report **report,
                                    weft_error *error);

// The result for one of the context's devices, or NULL past the last.
WEFT_API const weft_bench_result *weft_bench_report_get(const weft_bench_report *report,
                                                        int device);

// Accepts NULL.
WEFT_API void weft_bench_report_destroy(weft_bench_report *report);

// The maximum rate, in bytes per second, read plus written, at which the device copies a large
// buffer.
WEFT_API weft_status weft_bench_copy_rate(weft_context *context, int device, double *rate,
                                          weft_error *error);

// Makes a pipeline like `base`, for one point of a sweep. `setting` is "NAME=VALUE", where NAME is
// one of the pipeline's params, or else a parameter of every node that takes it. "NODE.NAME" picks
// nodes by id or filter.
WEFT_API weft_status weft_bench_vary(const weft_pipeline *base, const char *setting,
                                     weft_pipeline **pipeline, weft_error *error);

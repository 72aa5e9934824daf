#include "bench/report.h"

#include "base/options.h"
#include "bench/benchmark.h"
#include "runtime/context.h"

struct weft_bench_report {
    weft_arena arena;
    int count;
    weft_bench_result results[];
};

// The outputs of the first device that succeeded, which the others are compared with.
typedef struct device_outputs {
    const weft_device_info *device;
    weft_pixels outputs[WEFT_MAX_OUTPUTS];
} device_outputs;

static weft_status describe_generated_input(weft_benchmark *benchmark, weft_error *error) {
    const weft_bench_options *options = &benchmark->options;
    weft_source *source = benchmark->request.sources;
    *source = (weft_source){
        options->width ? options->width : 4000, options->height ? options->height : 3000,
        .format =
            options->format.order ? options->format : weft_make_canonical_format(3, WEFT_UNORM8)};
    if (source->width < 0 || source->height < 0 ||
        (int64_t)source->width * source->height > WEFT_DEFAULT_MAX_PIXELS)
        return weft_fail(error, WEFT_ERROR_USAGE,
                         "a benchmark's image must have 1 to %d pixels, not %dx%d",
                         WEFT_DEFAULT_MAX_PIXELS, source->width, source->height);
    return weft_pixel_format_check(source->format, error);
}

static weft_status create_input(weft_benchmark *benchmark, weft_context *context,
                                weft_bench_times *decode, weft_error *error) {
    bool from_file = benchmark->options.file;
    WEFT_TRY(from_file ? weft_benchmark_open_file(benchmark, error)
                       : describe_generated_input(benchmark, error));
    weft_source *sources = benchmark->request.sources;
    for (int i = 1; i < benchmark->graph->source_count; i++)
        sources[i] = sources[0];
    benchmark->input = (weft_pixels){nullptr, 0, sources->width, sources->height, sources->format};
    benchmark->input.data = malloc(weft_pixels_get_size(&benchmark->input));
    if (!benchmark->input.data)
        return weft_fail_memory(error);
    return from_file ? weft_benchmark_time_decode(benchmark, decode, error)
                     : weft_pixels_generate(context, &benchmark->input, error);
}

static void free_outputs(const weft_benchmark *benchmark, const weft_pixels *outputs) {
    for (int i = 0; i < benchmark->graph->output_count; i++)
        free(outputs[i].data);
}

static weft_status measure_device(const weft_benchmark *benchmark, weft_device *device,
                                  const device_outputs *baseline, weft_arena *arena,
                                  weft_pixels *outputs, weft_bench_result *result,
                                  weft_error *error) {
    WEFT_TRY(weft_benchmark_time_device(benchmark, device, arena, outputs, result, error));
    result->compared_with = baseline->device;
    if (baseline->device)
        WEFT_TRY(weft_pixels_compare(device->owner, baseline->outputs, outputs,
                                     benchmark->graph->output_count, &result->difference, error));
    if (benchmark->options.run_only)
        return WEFT_OK;
    if (benchmark->decoder)
        WEFT_TRY(weft_benchmark_time_encode(benchmark, outputs, &result->encode, error));
    return weft_benchmark_time_builds(benchmark, device, result, error);
}

static void fill_result(const weft_benchmark *benchmark, weft_device *device,
                        device_outputs *baseline, weft_arena *arena, weft_bench_result *result) {
    result->device = device->info;
    result->schedule = device->gpu_schedule ? WEFT_SCHEDULE_GPU : WEFT_SCHEDULE_CPU;
    result->width = benchmark->input.width;
    result->height = benchmark->input.height;
    result->format = benchmark->input.format;
    device_outputs current = {.device = device->info};
    weft_error failure;
    bool failed = measure_device(benchmark, device, baseline, arena, current.outputs, result,
                                 &failure) != WEFT_OK;
    if (failed)
        result->failure = weft_arena_copy(arena, &failure, 1, sizeof failure);
    if (failed || baseline->device)
        free_outputs(benchmark, current.outputs);
    else
        *baseline = current;
}

static weft_status fill_report(weft_benchmark *benchmark, weft_context *context,
                               weft_bench_report *report, weft_error *error) {
    weft_bench_times decode = {0};
    weft_status status = create_input(benchmark, context, &decode, error);
    if (status != WEFT_OK && benchmark->options.file)
        weft_error_add_context(error, "%s: ", benchmark->options.file);
    WEFT_TRY(status);
    device_outputs baseline = {0};
    for (; report->count < context->device_count; report->count++) {
        weft_bench_result *result = &report->results[report->count];
        result->decode = decode;
        fill_result(benchmark, context->devices[report->count], &baseline, &report->arena, result);
    }
    free_outputs(benchmark, baseline.outputs);
    return report->arena.failed ? weft_fail_memory(error) : WEFT_OK;
}

weft_status weft_bench_report_create(weft_context *context, const weft_graph *graph,
                                     const weft_bench_options *options, weft_bench_report **report,
                                     weft_error *error) {
    *report = nullptr;
    weft_benchmark benchmark = {.graph = graph};
    weft_options_read(&benchmark.options, sizeof benchmark.options, options);
    if (benchmark.options.runs < 0 || !(benchmark.options.seconds >= 0))
        return weft_fail(error, WEFT_ERROR_USAGE,
                         "'runs' (%d) and 'seconds' (%g) must not be negative",
                         benchmark.options.runs, benchmark.options.seconds);
    if (benchmark.options.seconds == 0)
        benchmark.options.seconds = 1;
    benchmark.request.exact = benchmark.options.exact;
    weft_bench_report *new_report =
        calloc(1, sizeof *new_report + context->device_count * sizeof *new_report->results);
    weft_status status =
        new_report ? fill_report(&benchmark, context, new_report, error) : weft_fail_memory(error);
    free(benchmark.input.data);
    weft_decoder_close(benchmark.decoder);
    weft_string_buffer_free(&benchmark.file);
    if (status == WEFT_OK)
        *report = new_report;
    else
        weft_bench_report_destroy(new_report);
    return status;
}

const weft_bench_result *weft_bench_report_get(const weft_bench_report *report, int device) {
    return device >= 0 && device < report->count ? &report->results[device] : nullptr;
}

void weft_bench_report_destroy(weft_bench_report *report) {
    if (report)
        weft_arena_free(&report->arena);
    free(report);
}

// Times decoding the input and encoding the outputs.
#include "base/file.h"
#include "bench/benchmark.h"
#include "transcode/targets.h"

#include <string.h>

static const size_t max_file_size = (size_t)1 << 31;

typedef struct encode_state {
    const weft_benchmark *benchmark;
    const weft_pixels *outputs;
    weft_string_buffer file;
} encode_state;

static weft_status open_decoder(const weft_benchmark *benchmark, weft_decoder **decoder,
                                weft_error *error) {
    weft_input input = {benchmark->file.data ? benchmark->file.data : "", benchmark->file.length,
                        -1};
    return weft_decoder_open(input, nullptr, decoder, error);
}

weft_status weft_benchmark_open_file(weft_benchmark *benchmark, weft_error *error) {
    int error_number =
        weft_file_read(benchmark->options.file, max_file_size, &benchmark->file, &(struct stat){0});
    if (error_number)
        return weft_fail(error, WEFT_ERROR_IO, "%s", strerror(error_number));
    if (benchmark->file.failed)
        return weft_fail_memory(error);
    if (benchmark->file.length > max_file_size)
        return weft_fail(error, WEFT_ERROR_LIMIT, "the file exceeds a benchmark's limit of 2 GiB");
    WEFT_TRY(open_decoder(benchmark, &benchmark->decoder, error));
    const weft_image_info *info = weft_decoder_get_info(benchmark->decoder);
    benchmark->request.sources[0] = (weft_source){info->width, info->height, .format = info->format,
                                                  .orientation = info->orientation};
    return WEFT_OK;
}

static weft_status decode_input(void *user, weft_error *error) {
    const weft_benchmark *benchmark = user;
    weft_decoder *decoder = nullptr;
    WEFT_TRY(open_decoder(benchmark, &decoder, error));
    weft_status status = weft_decoder_read(decoder, &benchmark->input, error);
    weft_decoder_close(decoder);
    return status;
}

weft_status weft_benchmark_time_decode(weft_benchmark *benchmark, weft_bench_times *times,
                                       weft_error *error) {
    if (benchmark->options.run_only)
        return decode_input(benchmark, error);
    return weft_benchmark_time_step(benchmark, (weft_timed_step){decode_input, .user = benchmark},
                                    times, error);
}

static weft_status encode_outputs(void *user, weft_error *error) {
    encode_state *self = user;
    const weft_graph *graph = self->benchmark->graph;
    self->file.length = 0;
    for (int i = 0; i < graph->output_count; i++)
        WEFT_TRY(weft_encode_pixels(
            (weft_output){.memory = &self->file}, &graph->outputs[i].options,
            weft_decoder_get_info(self->benchmark->decoder), &self->outputs[i], error));
    return WEFT_OK;
}

weft_status weft_benchmark_time_encode(const weft_benchmark *benchmark, const weft_pixels *outputs,
                                       weft_bench_times *times, weft_error *error) {
    encode_state self = {benchmark, .outputs = outputs};
    weft_status status = weft_benchmark_time_step(
        benchmark, (weft_timed_step){encode_outputs, .user = &self}, times, error);
    weft_string_buffer_free(&self.file);
    return status;
}

weft_status weft_benchmark_prepare(const weft_benchmark *benchmark, weft_runner *runner,
                                   weft_pixels *shapes, weft_error *error) {
    const weft_graph *graph = benchmark->graph;
    if (!benchmark->decoder)
        return weft_runner_prepare(runner, graph, &benchmark->request, shapes, error);
    weft_encode_options options[WEFT_MAX_OUTPUTS];
    for (int i = 0; i < graph->output_count; i++)
        options[i] = graph->outputs[i].options;
    return weft_prepare_for_encoders(runner, graph, benchmark->request,
                                     weft_decoder_get_info(benchmark->decoder), options, shapes,
                                     error);
}

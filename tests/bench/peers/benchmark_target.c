#include "benchmark_target.h"

#include "api/pipeline.h"
#include "codecs/decoder.h"
#include "runtime/context.h"
#include "runtime/runner.h"

#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static weft_runner *runner;
static weft_error error;

static void exit_on_error(weft_status status) {
    if (status != WEFT_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

const char *target_initialize(void) {
    static weft_context *context;
    exit_on_error(weft_context_create(nullptr, &context, &error));
    exit_on_error(weft_runner_create(context->devices[0], &runner, &error));
    return context->devices[0]->name;
}

weft_pixels target_load_pipeline(const char *pipeline, const weft_pixels *input) {
    weft_pipeline *loaded;
    exit_on_error((strstr(pipeline, ".json") ? weft_pipeline_from_file : weft_pipeline_from_chain)(
        pipeline, nullptr, &loaded, &error));
    weft_request request = {.sources = {{input->width, input->height, .format = input->format}}};
    weft_pixels shape;
    exit_on_error(
        weft_runner_prepare(runner, weft_pipeline_get_graph(loaded), &request, &shape, &error));
    exit_on_error(weft_runner_upload(runner, input, &error));
    weft_pipeline_destroy(loaded);
    return shape;
}

void target_run(void) {
    exit_on_error(weft_runner_compute(runner, &error));
}

void target_download(const weft_pixels *output) {
    exit_on_error(weft_runner_download(runner, output, &error));
}

weft_pixels target_decode_file(const char *path) {
    weft_input input = {.fd = open(path, O_RDONLY)};
    if (input.fd < 0)
        err(EXIT_FAILURE, "cannot open %s", path);
    input.size = lseek(input.fd, 0, SEEK_END);
    weft_decoder *decoder;
    exit_on_error(weft_decoder_open(input, nullptr, &decoder, &error));
    const weft_image_info *info = weft_decoder_get_info(decoder);
    weft_pixels pixels = {.width = info->width, .height = info->height, .format = info->format};
    pixels.data = malloc(weft_pixel_size(info->format) * info->width * info->height);
    exit_on_error(weft_decoder_read(decoder, &pixels, &error));
    weft_decoder_close(decoder);
    close(input.fd);
    return pixels;
}

#include "support/transcode_job.h"

#include "base/samples.h"
#include "runtime/runner_state.h"
#include "support/device.h"
#include "support/pipelines.h"

#include <math.h>

typedef struct job_output {
    weft_pixels pixels;
    weft_string_buffer file;
} job_output;

static weft_status allocate_output(void *user, int, const weft_image_info *, weft_pixels *pixels,
                                   weft_error *) {
    *pixels = create_blank_image(pixels->width, pixels->height, (int)pixels->format.order,
                                 pixels->format.sample);
    ((job_output *)user)->pixels = *pixels;
    return WEFT_OK;
}

static weft_status open_output(void *user, int, weft_output *output, weft_error *) {
    *output = (weft_output){.memory = &((job_output *)user)->file};
    return WEFT_OK;
}

weft_status try_run_job(weft_context *context, const char *chain, weft_transcode_job job,
                        job_result *result, weft_error *error) {
    job_output output = {};
    weft_pipeline *pipeline = pipeline_load(chain);
    job.graph = pipeline->graph;
    job.allocate_output = allocate_output;
    job.open_output = open_output;
    job.user = &output;
    job.core_count = 2;
    weft_runner *runner;
    assert_ok(weft_runner_create(context->devices[0], &runner, error), *error);
    weft_status status = weft_transcode_job_run(runner, &job, error);
    *result = (job_result){
        output.pixels, .file = weft_bytes_from_string_buffer(get_fixture_arena(), &output.file)};
    if (status == WEFT_OK) {
        const weft_plan *plan = weft_runner_get_plan(runner);
        result->source_plane_count = plan->source_layouts[0].plane_count;
        result->output_plane_count = plan->output_layouts[0].plane_count;
        result->has_reduced_source = plan->source_layouts[0].color.range == WEFT_RANGE_EXTENDED;
        result->host_band_size = runner->staging.size;
        result->device_band_size = runner->device_bands.size;
        if (job.encode)
            result->pixels = decode_image(result->file).pixels;
    }
    weft_runner_destroy(runner);
    weft_pipeline_destroy(pipeline);
    return status;
}

job_result run_job(weft_context *context, const char *chain, weft_transcode_job job) {
    job_result result;
    weft_error error;
    assert_ok(try_run_job(context, chain, job, &result, &error), error);
    return result;
}

double compute_psnr(weft_pixels a, weft_pixels b) {
    assert_int_equal(a.width, b.width);
    assert_int_equal(a.height, b.height);
    assert_int_equal(a.format.order, b.format.order);
    const int row_size = (int)weft_pixels_get_row_size(&a);
    double sum = 0;
    for (int y = 0; y < a.height; y++)
        for (int i = 0; i < row_size; i++)
            sum += pow(weft_pixels_get_row(&a, y)[i] - weft_pixels_get_row(&b, y)[i], 2);
    return sum > 0 ? 10 * log10(255.0 * 255 * row_size * a.height / sum) : INFINITY;
}

#include "support/planar_image.h"

#include "runtime/context.h"
#include "runtime/execution.h"
#include "support/pipelines.h"

#include <math.h>
#include <stdlib.h>

planar_image create_planar_image(int width, int height, weft_image_layout layout) {
    planar_image image = {width, height, .layout = layout};
    for (int i = 0; i < layout.plane_count; i++) {
        weft_pixels *plane = &image.planes[i];
        *plane = weft_plane_get_shape(&layout.planes[i], width, height);
        plane->data = calloc(1, weft_pixels_get_extent(plane));
        assert_non_null(plane->data);
    }
    return image;
}

void free_planar_image(planar_image *image) {
    for (int i = 0; i < image->layout.plane_count; i++)
        free(image->planes[i].data);
}

static int get_channel_count(const weft_pixels *plane) {
    return weft_order_describe(plane->format.order)->channels;
}

double get_plane_sample(const weft_pixels *plane, int x, int y, int channel) {
    int index = (y * plane->width + x) * get_channel_count(plane) + channel;
    if (plane->format.sample == WEFT_FLOAT)
        return ((const float *)plane->data)[index];
    return plane->format.sample == WEFT_UNORM8 ? ((const uint8_t *)plane->data)[index]
                                               : ((const uint16_t *)plane->data)[index];
}

void set_plane_sample(const weft_pixels *plane, int x, int y, int channel, double value) {
    int index = (y * plane->width + x) * get_channel_count(plane) + channel;
    if (plane->format.sample == WEFT_FLOAT)
        ((float *)plane->data)[index] = (float)value;
    else if (plane->format.sample == WEFT_UNORM8)
        ((uint8_t *)plane->data)[index] = (uint8_t)lround(value);
    else
        ((uint16_t *)plane->data)[index] = (uint16_t)lround(value);
}

static weft_binding upload_rows(weft_device *device, const weft_pixels *plane, weft_span rows,
                                weft_device_buffer *buffer) {
    if (weft_span_is_empty(rows))
        return (weft_binding){};
    weft_pixels band = weft_pixels_slice_rows(plane, rows.begin, weft_span_get_length(rows));
    weft_error error;
    assert_ok(
        weft_device_buffer_copy(device, buffer, band.data, weft_pixels_get_extent(&band), &error),
        error);
    int64_t stride = (int64_t)band.stride;
    return (weft_binding){buffer->memory, -rows.begin * stride, stride, band.height * stride};
}

static void run_band(weft_execution *execution, weft_workspace *workspace, weft_band band,
                     const planar_image *input, const planar_image *output) {
    const weft_plan *plan = &execution->plan;
    weft_execution_select_band(execution, band);
    weft_device_buffer input_buffers[WEFT_MAX_PLANES] = {}, output_buffers[WEFT_MAX_PLANES] = {};
    weft_binding sources[WEFT_MAX_PLANES], outputs[WEFT_MAX_PLANES] = {};
    for (int i = 0; i < input->layout.plane_count; i++)
        sources[i] =
            upload_rows(workspace->device, &input->planes[i],
                        execution->rows[plan->source_planes[0][i]->index], &input_buffers[i]);
    weft_span image_rows = execution->rows[plan->outputs[0]->index];
    for (int i = 0; i < output->layout.plane_count; i++)
        outputs[i] = upload_rows(workspace->device, &output->planes[i],
                                 weft_plane_get_rows(&output->layout.planes[i], image_rows),
                                 &output_buffers[i]);
    weft_error error;
    assert_ok(weft_execution_enqueue(execution, workspace, sources, outputs, &error), error);
    for (int i = 0; i < output->layout.plane_count && outputs[i].memory; i++)
        assert_ok(weft_queue_read(workspace->queue, outputs[i].memory, 0,
                                  (char *)output->planes[i].data - outputs[i].origin,
                                  outputs[i].size, &error),
                  error);
    assert_ok(weft_queue_finish(workspace->queue, &error), error);
    for (int i = 0; i < WEFT_MAX_PLANES; i++) {
        weft_device_buffer_free(&input_buffers[i]);
        weft_device_buffer_free(&output_buffers[i]);
    }
}

planar_image run_planar_pipeline(weft_context *context, const planar_image *input,
                                 const planar_run *run) {
    weft_request request = {.sources = {{input->width, input->height, .layout = input->layout,
                                         .orientation = run->orientation}},
                            .targets = {{.layout = run->output_layout}},
                            .persistent_memory_limit = 1 << 24};
    for (int i = 0; run->reduced_planes && i < input->layout.plane_count; i++)
        request.sources[0].reduced_planes[i] = run->reduced_planes[i];
    weft_pipeline *pipeline = pipeline_load(run->chain ? run->chain : "gaussian_blur sigma=0");
    weft_workspace workspace = {.device = context->devices[0]};
    weft_execution *execution;
    weft_error error;
    assert_ok(weft_queue_create(workspace.device, false, &workspace.queue, &error), error);
    assert_ok(weft_execution_create(workspace.device, weft_pipeline_get_graph(pipeline), &request,
                                    &execution, &error),
              error);
    const weft_plan *plan = &execution->plan;
    if (run->expected_kernel_count)
        assert_int_equal(plan->group_count, run->expected_kernel_count);
    const int *size = plan->outputs[0]->size;
    planar_image output = create_planar_image(size[WEFT_X], size[WEFT_Y], run->output_layout);
    if (run->band_count <= 1)
        run_band(execution, &workspace, (weft_band){}, input, &output);
    for (int pass = 1; run->band_count > 1 && pass <= weft_plan_get_pass_count(plan); pass++)
        for (int index = 0; index < run->band_count; index++)
            run_band(execution, &workspace, (weft_band){index, run->band_count, pass}, input,
                     &output);
    weft_execution_destroy(execution);
    weft_workspace_clear(&workspace);
    weft_queue_destroy(workspace.queue);
    weft_pipeline_destroy(pipeline);
    return output;
}

void assert_planar_images_close(const planar_image *actual, const planar_image *expected,
                                double tolerance, const char *description) {
    assert_int_equal(actual->width, expected->width);
    assert_int_equal(actual->height, expected->height);
    for (int i = 0; i < expected->layout.plane_count; i++) {
        const weft_pixels *plane = &expected->planes[i];
        int channel_count = get_channel_count(plane);
        for (int k = 0; k < plane->width * plane->height * channel_count; k++) {
            int x = k / channel_count % plane->width, y = k / channel_count / plane->width;
            double actual_value = get_plane_sample(&actual->planes[i], x, y, k % channel_count);
            double expected_value = get_plane_sample(plane, x, y, k % channel_count);
            if (!(fabs(actual_value - expected_value) <= tolerance))
                fail_msg("%s, %dx%d: plane %d, channel %d at %d, %d is %g; expected %g",
                         description, expected->width, expected->height, i, k % channel_count, x, y,
                         actual_value, expected_value);
        }
    }
}

static int open_context(weft_schedule schedule, void **state) {
    weft_context_options options = {.schedule = schedule};
    return weft_context_create(&options, (weft_context **)state, nullptr);
}

int open_cpu_schedule_context(void **state) {
    return open_context(WEFT_SCHEDULE_CPU, state);
}

int open_gpu_schedule_context(void **state) {
    return open_context(WEFT_SCHEDULE_GPU, state);
}

int close_schedule_context(void **state) {
    weft_context_destroy(*state);
    return 0;
}

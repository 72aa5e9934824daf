// Binds the planes of one band to a runner's kernels. Host memory is used in place where the device
// shares it, and is otherwise copied.
#include "runtime/runner_state.h"

bool weft_binding_is_aligned(const weft_device *device, const weft_pixels *pixels,
                             uintptr_t start) {
    size_t alignment = weft_sample_describe(pixels->format.sample)->size;
    if (!device->gpu_schedule && pixels->format.sample != WEFT_HALF)
        alignment = 1;
    else if (weft_pixel_size(pixels->format) == 4 * alignment)
        alignment *= 4;
    return (start | weft_pixels_get_stride(pixels)) % alignment == 0;
}

static bool has_gaps(const weft_pixels *pixels) {
    return pixels->height > 1 && weft_pixels_get_stride(pixels) != weft_pixels_get_row_size(pixels);
}

static bool is_directly_accessible(const weft_device *device, const weft_pixels *pixels) {
    return device->shares_memory && weft_pixels_get_stride(pixels) <= INT32_MAX / 2 &&
           weft_pixels_get_extent(pixels) <= device->max_allocation &&
           weft_binding_is_aligned(device, pixels, (uintptr_t)pixels->data);
}

// OpenCL lets a driver work on a copy of a CL_MEM_USE_HOST_PTR buffer, and write all of it back
// over whatever another thread has stored between the rows. Intel's CPU runtime does so. PoCL's
// CPU devices always use the host's memory itself.
static bool preserves_gaps(const weft_device *device) {
    return device->info->type == WEFT_DEVICE_CPU &&
           strcmp(device->info->platform, "Portable Computing Language") == 0;
}

static weft_binding make_binding(const weft_device_buffer *buffer, size_t stride, int top) {
    return (weft_binding){buffer->memory, -top * (int64_t)stride, (int64_t)stride,
                          (int64_t)buffer->size};
}

weft_status weft_port_bind_copy(weft_device *device, weft_port *port, const weft_pixels *shape,
                                int top, weft_binding *binding, weft_error *error) {
    size_t row_size = weft_pixels_get_row_size(shape);
    WEFT_TRY(weft_device_buffer_reserve(device, &port->copy, row_size * shape->height, error));
    *binding = make_binding(&port->copy, row_size, top);
    return WEFT_OK;
}

static weft_binding bind_device_view(const weft_plane_view *view) {
    size_t stride = weft_pixels_get_stride(&view->pixels);
    weft_device_buffer buffer = {view->memory,
                                 view->offset + weft_pixels_get_extent(&view->pixels)};
    weft_binding binding = make_binding(&buffer, stride, view->top);
    binding.origin += (int64_t)view->offset;
    return binding;
}

// Copies between `pixels` and `memory`, whose rows have no gaps.
static weft_status copy_pixels(weft_queue *queue, cl_mem memory, const weft_pixels *pixels,
                               bool to_device, weft_error *error) {
    size_t stride = weft_pixels_get_stride(pixels), extent = weft_pixels_get_extent(pixels);
    if (!has_gaps(pixels))
        return to_device ? weft_queue_write(queue, memory, 0, pixels->data, extent, error)
                         : weft_queue_read(queue, memory, 0, pixels->data, extent, error);
    const size_t origin[3] = {};
    const size_t region[] = {weft_pixels_get_row_size(pixels), pixels->height, 1};
    if (to_device)
        WEFT_ENQUEUE(queue, error, clEnqueueWriteBufferRect, memory, CL_FALSE, origin, origin,
                     region, 0, 0, stride, 0, pixels->data);
    else
        WEFT_ENQUEUE(queue, error, clEnqueueReadBufferRect, memory, CL_FALSE, origin, origin,
                     region, 0, 0, stride, 0, pixels->data);
    return WEFT_OK;
}

static weft_pixels slice_view(const weft_plane_view *view, weft_span rows) {
    return weft_pixels_slice_rows(&view->pixels, rows.begin - view->top,
                                  weft_span_get_length(rows));
}

static weft_span get_output_rows(const weft_execution *execution, int output, int plane) {
    const weft_plan *plan = &execution->plan;
    return weft_plane_get_rows(&plan->output_layouts[output].planes[plane],
                               execution->rows[plan->outputs[output]->index]);
}

static bool overlaps_outputs(const weft_pixels *pixels, const weft_image_view *outputs, int count) {
    for (const weft_image_view *output = outputs; output < outputs + count; output++)
        for (int p = 0; p < output->plane_count; p++)
            if (!output->planes[p].memory &&
                weft_pixels_overlap_any(pixels, &output->planes[p].pixels, 1))
                return true;
    return false;
}

// Binds the selected region of the plane `stage`. It is always copied if `outputs` is nullptr.
static weft_status bind_source_plane(weft_runner *runner, int port_index, const weft_stage *stage,
                                     const weft_plane_view *view, const weft_image_view *outputs,
                                     weft_error *error) {
    weft_device *device = runner->workspace.device;
    const weft_execution *execution = weft_runner_get_execution(runner);
    weft_port *port = &runner->source_ports[port_index];
    weft_binding *binding = &runner->source_bindings[port_index];
    weft_span rows = execution->rows[stage->index];
    if (rows.begin >= rows.end)
        return WEFT_OK;
    if (!view->pixels.data) {
        *binding = bind_device_view(view);
        return WEFT_OK;
    }
    weft_span columns = weft_plan_compute_columns(&execution->plan, execution->rows, stage);
    int64_t pixel_size = (int64_t)weft_pixel_size(view->pixels.format);
    weft_pixels pixels = slice_view(view, rows);
    pixels.data = (char *)pixels.data + (columns.begin - view->left) * pixel_size;
    pixels.width = weft_span_get_length(columns);
    if (outputs && is_directly_accessible(device, &pixels) &&
        !overlaps_outputs(&pixels, outputs, execution->plan.output_count)) {
        WEFT_TRY(weft_device_buffer_wrap_read_only(device, &port->wrapped, pixels.data,
                                                   weft_pixels_get_extent(&pixels), error));
        *binding = make_binding(&port->wrapped, pixels.stride, rows.begin);
    } else {
        WEFT_TRY(weft_port_bind_copy(device, port, &pixels, rows.begin, binding, error));
        WEFT_TRY(copy_pixels(runner->workspace.queue, binding->memory, &pixels, true, error));
    }
    binding->origin -= columns.begin * pixel_size;
    return WEFT_OK;
}

static weft_status bind_sources(weft_runner *runner, const weft_image_view *sources,
                                const weft_image_view *outputs, weft_error *error) {
    const weft_plan *plan = weft_runner_get_plan(runner);
    for (int i = 0, port_index = 0; i < plan->source_count; i++)
        for (int p = 0; p < sources[i].plane_count; p++)
            WEFT_TRY(bind_source_plane(runner, port_index++, plan->source_planes[i][p],
                                       &sources[i].planes[p], outputs, error));
    return WEFT_OK;
}

typedef weft_status output_plane_function(weft_runner *runner, int port_index,
                                          const weft_image_view *output, int plane, weft_span rows,
                                          weft_error *error);

// Calls `function` for each output plane of which the selected band has rows.
static weft_status visit_output_planes(weft_runner *runner, const weft_image_view *outputs,
                                       output_plane_function *function, weft_error *error) {
    const weft_execution *execution = weft_runner_get_execution(runner);
    for (int i = 0, port_index = 0; i < execution->plan.output_count; i++)
        for (int p = 0; p < outputs[i].plane_count; p++, port_index++) {
            weft_span rows = get_output_rows(execution, i, p);
            if (rows.begin < rows.end)
                WEFT_TRY(function(runner, port_index, &outputs[i], p, rows, error));
        }
    return WEFT_OK;
}

static weft_status bind_output_plane(weft_runner *runner, int port_index,
                                     const weft_image_view *output, int plane, weft_span rows,
                                     weft_error *error) {
    weft_device *device = runner->workspace.device;
    weft_port *port = &runner->output_ports[port_index];
    weft_binding *binding = &runner->output_bindings[port_index];
    if (output->planes[plane].memory) {
        *binding = bind_device_view(&output->planes[plane]);
        return WEFT_OK;
    }
    weft_pixels pixels = slice_view(&output->planes[plane], rows);
    if (!is_directly_accessible(device, &pixels) ||
        (has_gaps(&pixels) && !output->owns_gaps && !preserves_gaps(device)))
        return weft_port_bind_copy(device, port, &pixels, rows.begin, binding, error);
    WEFT_TRY(weft_device_buffer_wrap(device, &port->wrapped, pixels.data,
                                     weft_pixels_get_extent(&pixels), error));
    *binding = make_binding(&port->wrapped, pixels.stride, rows.begin);
    return WEFT_OK;
}

static weft_status download_output_plane(weft_runner *runner, int port_index,
                                         const weft_image_view *output, int plane, weft_span rows,
                                         weft_error *error) {
    if (output->planes[plane].memory)
        return WEFT_OK;
    const weft_port *port = &runner->output_ports[port_index];
    weft_queue *queue = runner->workspace.queue;
    weft_pixels pixels = slice_view(&output->planes[plane], rows);
    // Reading a wrapped buffer onto itself copies nothing, but makes it valid on the host.
    return port->wrapped.memory ? weft_queue_read(queue, port->wrapped.memory, 0, pixels.data,
                                                  port->wrapped.size, error)
                                : copy_pixels(queue, port->copy.memory, &pixels, false, error);
}

static weft_status enqueue_kernels(weft_runner *runner, weft_error *error) {
    return weft_execution_enqueue(weft_runner_get_execution(runner), &runner->workspace,
                                  runner->source_bindings, runner->output_bindings, error);
}

weft_status weft_runner_submit(weft_runner *runner, const weft_image_view *sources,
                               const weft_image_view *outputs, weft_error *error) {
    WEFT_TRY(weft_driver_check_process(error));
    WEFT_TRY(bind_sources(runner, sources, outputs, error));
    WEFT_TRY(visit_output_planes(runner, outputs, bind_output_plane, error));
    WEFT_TRY(enqueue_kernels(runner, error));
    WEFT_TRY(visit_output_planes(runner, outputs, download_output_plane, error));
    return weft_queue_flush(runner->workspace.queue, error);
}

weft_status weft_runner_finish(weft_runner *runner, weft_status status, weft_error *error) {
    const weft_plan *plan = weft_runner_get_plan(runner);
    weft_status queue_status =
        weft_queue_finish(runner->workspace.queue, status == WEFT_OK ? error : nullptr);
    for (int i = 0; i < plan->source_count * WEFT_MAX_PLANES; i++)
        weft_device_buffer_free(&runner->source_ports[i].wrapped);
    for (int i = 0; i < plan->output_count * WEFT_MAX_PLANES; i++)
        weft_device_buffer_free(&runner->output_ports[i].wrapped);
    if (status != WEFT_OK || queue_status != WEFT_OK)
        weft_workspace_clear(&runner->workspace); // a kernel may have stopped before its end
    return status == WEFT_OK ? queue_status : status;
}

static void make_source_views(const weft_runner *runner, const weft_pixels *sources,
                              weft_image_view *views) {
    for (int i = 0; i < weft_runner_get_plan(runner)->source_count; i++)
        views[i] = weft_image_view_from_pixels(&sources[i], 0);
}

static void make_output_views(const weft_runner *runner, const weft_pixels *outputs,
                              weft_image_view *views) {
    const weft_execution *execution = weft_runner_get_execution(runner);
    for (int i = 0; i < execution->plan.output_count; i++)
        views[i] = weft_image_view_from_pixels(&outputs[i], get_output_rows(execution, i, 0).begin);
}

weft_status weft_runner_run_rows(weft_runner *runner, const weft_pixels *sources,
                                 const weft_pixels *outputs, weft_error *error) {
    weft_image_view source_views[WEFT_MAX_SOURCES] = {}, output_views[WEFT_MAX_OUTPUTS];
    make_source_views(runner, sources, source_views);
    make_output_views(runner, outputs, output_views);
    return weft_runner_finish(runner, weft_runner_submit(runner, source_views, output_views, error),
                              error);
}

weft_status weft_runner_run(weft_runner *runner, const weft_pixels *sources,
                            const weft_pixels *outputs, weft_error *error) {
    weft_execution_select_band(weft_runner_get_execution(runner), (weft_band){});
    return weft_runner_run_rows(runner, sources, outputs, error);
}

weft_status weft_runner_upload(weft_runner *runner, const weft_pixels *sources, weft_error *error) {
    const weft_plan *plan = weft_runner_get_plan(runner);
    weft_image_view views[WEFT_MAX_SOURCES] = {};
    WEFT_TRY(weft_driver_check_process(error));
    make_source_views(runner, sources, views);
    weft_execution_select_band(weft_runner_get_execution(runner), (weft_band){});
    weft_status status = bind_sources(runner, views, nullptr, error);
    for (int i = 0; status == WEFT_OK && i < plan->output_count; i++) {
        weft_pixels shape = weft_stage_get_shape(plan->outputs[i]);
        status = weft_port_bind_copy(runner->workspace.device, &runner->output_ports[i], &shape, 0,
                                     &runner->output_bindings[i], error);
    }
    return weft_runner_finish(runner, status, error);
}

weft_status weft_runner_compute(weft_runner *runner, weft_error *error) {
    return weft_runner_finish(runner, enqueue_kernels(runner, error), error);
}

weft_status weft_runner_download(weft_runner *runner, const weft_pixels *outputs,
                                 weft_error *error) {
    weft_image_view views[WEFT_MAX_OUTPUTS];
    make_output_views(runner, outputs, views);
    return weft_runner_finish(
        runner, visit_output_planes(runner, views, download_output_plane, error), error);
}

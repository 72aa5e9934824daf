#include "runtime/external_pixels.h"

#include "runtime/image_format.h"
#include "runtime/runner_state.h"

#define GET_MEMORY_INFO(pixels, name, value, error)                                                \
    WEFT_TRY(WEFT_CL(error, clGetMemObjectInfo, (pixels)->memory, name, sizeof(typeof(value)),     \
                     (void *)&(value), nullptr))

static weft_status check_buffer(const weft_external_pixels *pixels, weft_error *error) {
    WEFT_TRY(weft_pixels_check_layout(&pixels->layout, error));
    size_t extent = weft_pixels_get_extent(&pixels->layout);
    if (pixels->offset > pixels->size || extent > pixels->size - pixels->offset)
        return weft_fail(error, WEFT_ERROR_USAGE,
                         "the pixels take %zu bytes from offset %zu, but the buffer has %zu",
                         extent, pixels->offset, pixels->size);
    return WEFT_OK;
}

weft_status weft_external_pixels_describe(cl_context context, weft_external_pixels *pixels,
                                          weft_error *error) {
    if (!pixels->memory)
        return weft_fail(error, WEFT_ERROR_USAGE, "'memory' is NULL");
    cl_context owner = nullptr;
    cl_mem_object_type type = 0;
    GET_MEMORY_INFO(pixels, CL_MEM_CONTEXT, owner, error);
    GET_MEMORY_INFO(pixels, CL_MEM_TYPE, type, error);
    GET_MEMORY_INFO(pixels, CL_MEM_SIZE, pixels->size, error);
    GET_MEMORY_INFO(pixels, CL_MEM_ASSOCIATED_MEMOBJECT, pixels->root, error);
    if (owner != context)
        return weft_fail(error, WEFT_ERROR_USAGE, "'memory' belongs to another cl_context");
    if (!pixels->root)
        pixels->root = pixels->memory;
    if (type == CL_MEM_OBJECT_BUFFER)
        return check_buffer(pixels, error);
    if (type != CL_MEM_OBJECT_IMAGE2D)
        return weft_fail(error, WEFT_ERROR_USAGE,
                         "'memory' has the object type 0x%x; expected a buffer or a 2D image",
                         type);
    bool premultiplied = pixels->layout.format.premultiplied;
    WEFT_TRY(weft_image_describe(pixels->memory, &pixels->layout, error));
    pixels->layout.format.premultiplied = premultiplied;
    pixels->is_image = true;
    return weft_pixel_format_check(pixels->layout.format, error);
}

static bool is_directly_accessible(const weft_device *device, const weft_external_pixels *pixels) {
    return !pixels->is_image && weft_binding_is_aligned(device, &pixels->layout, pixels->offset);
}

static weft_status bind_pixels(weft_device *device, weft_port *port,
                               const weft_external_pixels *pixels, bool in_place,
                               weft_binding *binding, weft_error *error) {
    const weft_pixels *layout = &pixels->layout;
    if (!in_place)
        return weft_port_bind_copy(device, port, layout, 0, binding, error);
    *binding = (weft_binding){pixels->memory, (int64_t)pixels->offset,
                              (int64_t)weft_pixels_get_stride(layout), (int64_t)pixels->size};
    return WEFT_OK;
}

// Copies between the application's pixels and `packed`, whose rows have no gap.
static weft_status copy_pixels(weft_queue *queue, const weft_external_pixels *pixels, cl_mem packed,
                               bool to_packed, weft_error *error) {
    const weft_pixels *layout = &pixels->layout;
    size_t stride = weft_pixels_get_stride(layout), row = weft_pixels_get_row_size(layout);
    size_t zero[3] = {0}, origin[3] = {pixels->offset % stride, pixels->offset / stride};
    size_t region[3] = {pixels->is_image ? (size_t)layout->width : row, layout->height, 1};
    if (pixels->is_image && to_packed)
        WEFT_ENQUEUE(queue, error, clEnqueueCopyImageToBuffer, pixels->memory, packed, zero, region,
                     0);
    else if (pixels->is_image)
        WEFT_ENQUEUE(queue, error, clEnqueueCopyBufferToImage, packed, pixels->memory, 0, zero,
                     region);
    else if (to_packed)
        WEFT_ENQUEUE(queue, error, clEnqueueCopyBufferRect, pixels->memory, packed, origin, zero,
                     region, stride, 0, row, 0);
    else
        WEFT_ENQUEUE(queue, error, clEnqueueCopyBufferRect, packed, pixels->memory, zero, origin,
                     region, row, 0, stride, 0);
    return WEFT_OK;
}

// An output that shares a buffer with a source is copied there once every kernel has run.
static bool is_written_in_place(const weft_runner *runner, const weft_external_pixels *output,
                                const weft_external_pixels *sources) {
    for (int i = 0; i < weft_runner_get_execution(runner)->plan.source_count; i++)
        if (sources[i].root == output->root)
            return false;
    return is_directly_accessible(runner->workspace.device, output);
}

weft_status weft_runner_enqueue_external(weft_runner *runner, const weft_external_pixels *sources,
                                         const weft_external_pixels *outputs, weft_error *error) {
    weft_device *device = runner->workspace.device;
    weft_queue *queue = runner->workspace.queue;
    weft_execution *execution = weft_runner_get_execution(runner);
    weft_execution_select_band(execution, (weft_band){0});
    for (int i = 0; i < execution->plan.source_count; i++) {
        bool in_place = is_directly_accessible(device, &sources[i]);
        WEFT_TRY(bind_pixels(device, &runner->source_ports[i], &sources[i], in_place,
                             &runner->source_bindings[i], error));
        if (!in_place)
            WEFT_TRY(
                copy_pixels(queue, &sources[i], runner->source_bindings[i].memory, true, error));
    }
    for (int i = 0; i < execution->plan.output_count; i++)
        WEFT_TRY(bind_pixels(device, &runner->output_ports[i], &outputs[i],
                             is_written_in_place(runner, &outputs[i], sources),
                             &runner->output_bindings[i], error));
    WEFT_TRY(weft_execution_enqueue(execution, &runner->workspace, runner->source_bindings,
                                    runner->output_bindings, error));
    for (int i = 0; i < execution->plan.output_count; i++)
        if (runner->output_bindings[i].memory != outputs[i].memory)
            WEFT_TRY(
                copy_pixels(queue, &outputs[i], runner->output_bindings[i].memory, false, error));
    return WEFT_OK;
}

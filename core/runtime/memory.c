#include "runtime/memory.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { PAGE_SIZE_BYTES = 4096, HUGE_PAGE_SIZE = 2 << 20 };

static weft_status recreate_buffer(weft_device *device, weft_device_buffer *buffer,
                                   cl_mem_flags flags, void *data, size_t size, weft_error *error) {
    weft_device_buffer_free(buffer);
    if (size > device->max_allocation)
        return weft_fail(error, WEFT_ERROR_LIMIT,
                         "a buffer of %zu MiB is needed, but the largest that %s allows is %zu MiB",
                         size >> 20, device->name, device->max_allocation >> 20);
    cl_int result;
    cl_mem memory = clCreateBuffer(device->context, flags, size, data, &result);
    WEFT_TRY(weft_cl_check(result, "clCreateBuffer", error));
    *buffer = (weft_device_buffer){memory, size};
    return WEFT_OK;
}

weft_status weft_device_buffer_reserve(weft_device *device, weft_device_buffer *buffer, size_t size,
                                       weft_error *error) {
    if (size <= buffer->size)
        return WEFT_OK;
    return recreate_buffer(device, buffer, CL_MEM_READ_WRITE, nullptr, size, error);
}

weft_status weft_device_buffer_copy(weft_device *device, weft_device_buffer *buffer,
                                    const void *data, size_t size, weft_error *error) {
    return recreate_buffer(device, buffer, CL_MEM_COPY_HOST_PTR, (void *)data, size, error);
}

weft_status weft_device_buffer_wrap(weft_device *device, weft_device_buffer *buffer, void *data,
                                    size_t size, weft_error *error) {
    return recreate_buffer(device, buffer, CL_MEM_USE_HOST_PTR, data, size, error);
}

weft_status weft_device_buffer_wrap_read_only(weft_device *device, weft_device_buffer *buffer,
                                              const void *data, size_t size, weft_error *error) {
    return recreate_buffer(device, buffer, CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY, (void *)data,
                           size, error);
}

void weft_device_buffer_free(weft_device_buffer *buffer) {
    if (buffer->memory && !weft_driver_is_forked())
        clReleaseMemObject(buffer->memory);
    *buffer = (weft_device_buffer){0};
}

weft_status weft_staging_allocate(weft_staging_buffer *staging, size_t size, weft_error *error) {
    size_t alignment = size < HUGE_PAGE_SIZE ? PAGE_SIZE_BYTES : HUGE_PAGE_SIZE;
    size = (size + alignment - 1) / alignment * alignment;
    staging->data = aligned_alloc(alignment, size);
    if (!staging->data)
        return weft_fail_memory(error);
    if (alignment == HUGE_PAGE_SIZE) // only advice: 512 times fewer faults if it is taken
        madvise(staging->data, size, MADV_HUGEPAGE);
    staging->size = size;
    return WEFT_OK;
}

weft_status weft_staging_reserve(weft_device *device, weft_queue *queue,
                                 weft_staging_buffer *staging, size_t size, weft_error *error) {
    if (size <= staging->size)
        return WEFT_OK;
    weft_staging_free(queue, staging);
    if (device->shares_memory || size > device->max_allocation)
        return weft_staging_allocate(staging, size, error);

    WEFT_TRY(
        recreate_buffer(device, &staging->pinned, CL_MEM_ALLOC_HOST_PTR, nullptr, size, error));
    cl_int result;
    cl_event event;
    staging->data =
        clEnqueueMapBuffer(weft_queue_get_handle(queue), staging->pinned.memory, CL_FALSE,
                           CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, nullptr, &event, &result);
    WEFT_TRY(weft_queue_track(queue, "clEnqueueMapBuffer", result, &event, error));
    WEFT_TRY(weft_queue_finish(queue, error));
    staging->size = size;
    return WEFT_OK;
}

void weft_staging_free(weft_queue *queue, weft_staging_buffer *staging) {
    if (!staging->pinned.memory)
        free(staging->data);
    else if (staging->data &&
             !weft_driver_is_forked()) // if this fails, releasing it still frees it
        clEnqueueUnmapMemObject(weft_queue_get_handle(queue), staging->pinned.memory, staging->data,
                                0, nullptr, nullptr);
    weft_device_buffer_free(&staging->pinned);
    *staging = (weft_staging_buffer){0};
}

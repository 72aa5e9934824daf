// Memory that is reused from one image to the next, since fresh pages fault and fresh device
// buffers stall. Zeroed structs are empty.
#pragma once

#include "runtime/queue.h"

// A buffer on the device.
typedef struct weft_device_buffer {
    cl_mem memory;
    size_t size;
} weft_device_buffer;

// Makes the buffer at least `size` bytes. Its contents are lost if it grows.
weft_status weft_device_buffer_reserve(weft_device *device, weft_device_buffer *buffer, size_t size,
                                       weft_error *error);

// Replaces the buffer with a copy of `data`, which may be freed at once.
weft_status weft_device_buffer_copy(weft_device *device, weft_device_buffer *buffer,
                                    const void *data, size_t size, weft_error *error);

// Replaces the buffer with one that is `data` itself, on a device that shares the host's memory.
weft_status weft_device_buffer_wrap(weft_device *device, weft_device_buffer *buffer, void *data,
                                    size_t size, weft_error *error);

// The same for data that kernels only read, so that no driver writes a copy of it back.
weft_status weft_device_buffer_wrap_read_only(weft_device *device, weft_device_buffer *buffer,
                                              const void *data, size_t size, weft_error *error);

// Commands that are already queued keep the memory alive.
void weft_device_buffer_free(weft_device_buffer *buffer);

// Host memory that the device reaches fastest: pinned, unless the device shares the host's.
typedef struct weft_staging_buffer {
    unsigned char *data;
    size_t size;
    weft_device_buffer pinned;
} weft_staging_buffer;

weft_status weft_staging_reserve(weft_device *device, weft_queue *queue,
                                 weft_staging_buffer *staging, size_t size, weft_error *error);
// Gives an empty `staging` ordinary memory, which needs no queue to be freed.
weft_status weft_staging_allocate(weft_staging_buffer *staging, size_t size, weft_error *error);
void weft_staging_free(weft_queue *queue, weft_staging_buffer *staging);

// Storage for some block rows of an image, plane after plane, in host memory or on the device.
#pragma once

#include "plan/band_format.h"
#include "runtime/image_view.h"

typedef struct weft_band_buffer {
    unsigned char *data; // the host allocation that contains the buffer, or nullptr
    cl_mem memory;       // the device allocation that contains it, or nullptr
    size_t offset;       // of the buffer in that allocation
    int capacity;        // in block rows
    int first_block_row; // the index, in the image, of the block row at the buffer's start
} weft_band_buffer;

// A view of `block_rows` of the image, without the padding below its last row.
weft_image_view weft_band_buffer_get_view(const weft_band_buffer *buffer,
                                          const weft_band_format *format, weft_span block_rows);

// Copies `block_rows` between two buffers in host memory, which may overlap.
void weft_band_buffer_copy_rows(const weft_band_buffer *source, const weft_band_buffer *destination,
                                const weft_band_format *format, weft_span block_rows);

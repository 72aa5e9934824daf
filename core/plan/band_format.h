// How the bands of one source or output are stored while they pass between a codec and the kernels.
#pragma once

#include "plan/plan.h"

typedef enum weft_band_location : uint8_t {
    WEFT_BAND_HOST_BUFFER,   // a buffer for one band, in host memory
    WEFT_BAND_DEVICE_BUFFER, // a buffer for one band, on the device
    WEFT_BAND_FULL_IMAGE,    // the caller's host memory, which holds every row
} weft_band_location;

// What a source or a sink requires of its bands. A zeroed one is host rows without padding.
typedef struct weft_band_storage {
    weft_band_location location;
    // Width and height, in samples of the first plane, such as those of a JPEG's MCU; 0 means 1.
    // Bands consist of complete rows of these blocks, and buffers are padded to complete blocks.
    int block_size[2];
} weft_band_storage;

typedef struct weft_band_format {
    weft_band_location location;
    int plane_count;
    weft_pixels plane_shapes[WEFT_MAX_PLANES]; // with the padded stride and no data
    int block_heights[WEFT_MAX_PLANES];        // the rows of each plane in one block row
    int block_row_count;                       // in the image
    size_t block_row_size;                     // in bytes, for all planes together
} weft_band_format;

weft_band_format weft_plan_get_source_format(const weft_plan *plan, int source,
                                             weft_band_storage storage);
weft_band_format weft_plan_get_output_format(const weft_plan *plan, int output,
                                             weft_band_storage storage);

// The block rows that contain `rows` of a plane.
static inline weft_span weft_band_format_get_block_rows(const weft_band_format *format, int plane,
                                                        weft_span rows) {
    int height = format->block_heights[plane];
    return rows.begin < rows.end
               ? (weft_span){rows.begin / height, weft_divide_up(rows.end, height)}
               : (weft_span){};
}

// Exchanges Y, Cb and Cr planes with libjpeg's raw data interface, one MCU row at a time. libjpeg
// accesses whole blocks, so rows that end within a block pass through a padded buffer; all other
// rows are accessed in place.
#pragma once

#include "codecs/jpeg/jpeg_parameters.h"

// Zeroed until the first band.
typedef struct weft_jpeg_plane_buffers {
    weft_pixels planes[WEFT_JPEG_COLOR_COMPONENT_COUNT]; // one MCU row each, of whole blocks
} weft_jpeg_plane_buffers;

// These may call libjpeg's error handler. libjpeg owns the memory of `buffers`.
void weft_jpeg_read_planes(j_decompress_ptr jpeg, weft_jpeg_plane_buffers *buffers,
                           const weft_planar_band *band);
void weft_jpeg_write_planes(j_compress_ptr jpeg, weft_jpeg_plane_buffers *buffers,
                            const weft_planar_band *band);

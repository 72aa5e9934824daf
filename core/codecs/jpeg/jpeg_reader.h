// The state of a JPEG decoder.
#pragma once

#include "codecs/jpeg/jpeg_decompressor.h"
#include "codecs/jpeg/jpeg_planes.h"
#include "codecs/jpeg/jpeg_segments.h"
#include "color/cmyk.h"

typedef struct weft_jpeg_reader {
    weft_jpeg_decompressor decompressor;
    weft_jpeg_header header;
    weft_jpeg_plane_buffers plane_buffers;
    weft_bytes cmyk_profile;
    weft_cmyk_converter cmyk_converter;
    weft_pixels cmyk_row;           // has no data unless the file has four components
    jvirt_barray_ptr *coefficients; // for each component, once they are loaded
} weft_jpeg_reader;

// A row of one component's loaded blocks, which is padded to whole MCUs.
static inline JBLOCKROW weft_jpeg_get_block_row(weft_jpeg_reader *reader, int component, int row) {
    j_common_ptr jpeg = (j_common_ptr)&reader->decompressor.jpeg;
    return *jpeg->mem->access_virt_barray(jpeg, reader->coefficients[component], row, 1, FALSE);
}

// The chunks of a PNG file. libpng reaches those after the pixels only by decoding the pixels, but
// the orientation and other metadata must be known first.
#pragma once

#include "codecs/codecs.h"
#include "codecs/png/png_constants.h"

typedef struct weft_png_chunk {
    char type[5];
    uint64_t offset, size; // of its contents
    uint64_t next_offset;  // of the chunk after it
} weft_png_chunk;

// False unless a complete chunk starts at `offset`.
bool weft_png_read_chunk_header(weft_reader *file, uint64_t offset, weft_png_chunk *chunk);

// The location of the compressed pixels.
typedef struct weft_png_image_data {
    uint64_t first_chunk_offset; // of the first IDAT chunk
    uint64_t end_offset;         // of the contents of the last one that is not empty
    uint64_t size;               // of the contents of all of them
} weft_png_image_data;

// Accounts for every chunk and trailing byte: verifies the CRCs, counts frames and reads the
// metadata. A damaged ancillary chunk is a loss and not an error. The name in the iCCP chunk goes
// into the info's codec_parameters, as a string.
weft_status weft_png_scan_chunks(weft_decoder *decoder, bool has_palette,
                                 weft_png_image_data *image_data, weft_error *error);

// Records that the IDAT chunks hold more than the image.
void weft_png_record_excess_data(weft_decoder *decoder);

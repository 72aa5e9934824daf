// The fast path for a PNG whose stored pixels need no expansion: 8 or 16 bits, not interlaced, with
// no palette and no tRNS chunk. ISA-L inflates much faster than zlib.
#pragma once

#include "codecs/png/png_chunks.h"
#include "codecs/png/png_filter.h"

// Set `image_data` in a zeroed inflater, and it is ready to use.
typedef struct weft_png_inflater {
    weft_png_image_data image_data;
    struct inflate_state *state;
    weft_png_chunk chunk; // the current IDAT chunk
    uint64_t offset;      // of its first unread byte
    weft_png_rows rows;
    uint8_t *band;      // filtered rows
    weft_bytes pending; // those of them not yet delivered
} weft_png_inflater;

size_t weft_png_inflater_estimate_memory(size_t row_size);
weft_status weft_png_inflater_read(weft_png_inflater *inflater, weft_decoder *decoder,
                                   const weft_pixels *rows, weft_error *error);

// After the last row, verifies the Adler-32 checksum and records any further data.
weft_status weft_png_inflater_finish(weft_png_inflater *inflater, weft_decoder *decoder,
                                     weft_error *error);
void weft_png_inflater_close(weft_png_inflater *inflater);

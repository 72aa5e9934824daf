// Decodes the strips or tiles of a TIFF image, here called segments, into bands of interleaved
// rows.
#pragma once

#include "codecs/tiff/tiff_inflate.h"
#include "codecs/tiff/tiff_layout.h"

typedef struct weft_tiff_band_reader {
    weft_tiff_file *file;
    const weft_tiff_layout *layout;
    int width, height;                      // of the image
    uint32_t segment_width, segment_height; // a tile may be larger than the image
    bool is_streamed; // the rows of a strip are decoded in sequence, however large the strip is
    int band_height;
    size_t row_size;
    uint8_t *band;
    uint8_t *segment;             // one tile, or one plane of a tile or strip
    weft_tiff_inflater *inflater; // for deflate compression
    TIFFRGBAImage renderer;       // for WEFT_TIFF_RENDERED
} weft_tiff_band_reader;

// Each of these stores the cause of a failure in `file`.

// Checks the segments and chooses the band height. Call after setting the first four fields.
bool weft_tiff_plan_bands(weft_tiff_band_reader *reader, size_t *memory_size);

bool weft_tiff_start_bands(weft_tiff_band_reader *reader, weft_arena *arena);

// Returns the samples of row `y`, or nullptr. Rows are read in order, and may be modified.
uint8_t *weft_tiff_read_row(weft_tiff_band_reader *reader, int y);

void weft_tiff_close_bands(weft_tiff_band_reader *reader);

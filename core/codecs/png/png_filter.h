// PNG's row filters. A filtered row is one byte that holds the filter type, and then `size` bytes.
#pragma once

#include "base/arena.h"

#include <weft/pixels.h>

enum { WEFT_PNG_ROW_PADDING = 16 }; // bytes past a filtered row that filtering may overwrite

// The current row and the previous one, which is zeros for the first row.
typedef struct weft_png_rows {
    uint8_t *row, *above;
    size_t size;
    int pixel_size;
    bool is_16_bit; // samples are 16 bits, which PNG stores high byte first
} weft_png_rows;

// False if memory runs out. The rows live in `arena`.
bool weft_png_rows_init(weft_png_rows *rows, weft_arena *arena, const weft_pixels *shape);

// Filters the next row of pixels, with the filter that is estimated to compress best.
void weft_png_filter(weft_png_rows *rows, const uint8_t *pixels, uint8_t *filtered);

// The inverse. False if the filter type is invalid.
bool weft_png_unfilter(weft_png_rows *rows, const uint8_t *filtered, uint8_t *pixels);

// The conversion from the pixels that an encoder takes to those that its file stores. Color is
// converted before samples are narrowed, so that they are rounded once.
#pragma once

#include "base/arena.h"

#include <lcms2.h>
#include <weft/pixels.h>

typedef enum weft_color_conversion : uint8_t {
    WEFT_CONVERSION_NONE,
    WEFT_CONVERSION_TO_SRGB,    // through the ICC profile
    WEFT_CONVERSION_SRGB_CURVE, // of linear samples to 8 bits; the primaries stay
} weft_color_conversion;

// A zeroed converter can be closed.
typedef struct weft_row_converter {
    weft_pixel_format input_format;
    weft_pixels output;      // one row; `data` is nullptr if the input needs no conversion
    cmsHTRANSFORM transform; // for WEFT_CONVERSION_TO_SRGB
    uint8_t *curve_table;    // for WEFT_CONVERSION_SRGB_CURVE, indexed by a 16-bit sample
} weft_row_converter;

// Both formats are plain. `output_format` may have narrower samples than `input_format`, and may
// lack its last channel. `profile` describes the input. Lack of memory sets arena->failed.
void weft_row_converter_init(weft_row_converter *converter, weft_arena *arena, int width,
                             weft_pixel_format input_format, weft_pixel_format output_format,
                             weft_color_conversion conversion, weft_bytes profile);

// Fills converter->output.
void weft_row_converter_convert(const weft_row_converter *converter, const uint8_t *input_row);
void weft_row_converter_close(weft_row_converter *converter);

// Generating and comparing pixels of any format. The context's first device converts between
// formats.
#pragma once

#include "base/error.h"
#include "base/pixel_format.h"

#include <weft/bench.h>

static inline size_t weft_pixels_get_size(const weft_pixels *pixels) {
    return pixels->height * weft_pixels_get_stride(pixels);
}

// Fills `pixels` with the same image every time.
weft_status weft_pixels_generate(weft_context *context, const weft_pixels *pixels,
                                 weft_error *error);

// `first[i]` and `second[i]` have the same size and format.
weft_status weft_pixels_compare(weft_context *context, const weft_pixels *first,
                                const weft_pixels *second, int count,
                                weft_bench_difference *difference, weft_error *error);

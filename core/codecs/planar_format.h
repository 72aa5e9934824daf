// Access to the planes that a file stores, such as Y, Cb and Cr, without conversion to RGB.
#pragma once

#include "base/image_layout.h"

typedef struct weft_planar_format {
    weft_image_layout layout; // plane_count is 0 if the codec has no planar access to the image
    // Each band but the last covers a multiple of this many image rows: the MCU height in JPEG.
    int row_alignment;
} weft_planar_format;

// Checks that `band` holds every plane of the image rows from `first_row` on, and returns the
// number of those rows in `row_count`. Planes need no padding; band->first_rows is not read.
weft_status weft_planar_format_check_band(const weft_planar_format *format, int image_width,
                                          int image_height, int first_row,
                                          const weft_planar_band *band, int *row_count,
                                          weft_error *error);

// Checks that `rows` has the width and format of `shape`, and at most the rows from `first_row` on.
weft_status weft_check_band_rows(const weft_pixels *shape, int first_row, const weft_pixels *rows,
                                 weft_error *error);

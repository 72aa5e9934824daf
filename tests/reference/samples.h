// Between the references' images and pixels in memory.
#pragma once

#include "reference/reference.h"

#include <weft/pixels.h>

// Plain 8-bit, 16-bit or float pixels, with a gap after each row. They end right before a page that
// may not be touched, so a kernel that overruns them crashes.
weft_pixels create_guarded_pixels(weft_pixels shape);
void free_guarded_pixels(const weft_pixels *pixels);
bool are_row_gaps_intact(const weft_pixels *pixels);

// Fills `pixels` with gradients, noise, hard edges and every kind of alpha.
void fill_test_pattern(const weft_pixels *pixels, uint64_t seed);

// The pixels as they look once their EXIF `orientation` is undone.
reference_image convert_pixels_to_image(const weft_pixels *pixels, int orientation);

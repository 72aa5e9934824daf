// Images with ICC profiles, written and interpreted by libpng and Little CMS.
#pragma once

#include "support/file_fixtures.h"

// ProPhoto's primaries with a gamma curve, or with a tabulated S-curve if `gamma` is 0.
weft_bytes create_prophoto_profile(double gamma);

// Writes a PNG. `profile` may be empty.
void write_png_with_profile(const char *path, weft_pixels pixels, weft_bytes profile);

// Converts 8-bit RGB, given as real numbers, between two profiles, of which an empty one is sRGB.
void convert_color(weft_bytes from, weft_bytes to, double rgb[3]);

// Fails the test unless the pixel, interpreted by the file's profile, is this sRGB color.
void assert_srgb_pixel(const char *path, int x, int y, const int expected[3], double tolerance);

// One pixel of any color format, computed independently of weft's own tables. A
// color is red, green, blue and alpha as filters see them.
#pragma once

#include <weft/pixels.h>

unsigned char *get_pixel_address(const weft_pixels *pixels, int x, int y);

void write_reference_pixel(weft_pixel_format format, const double color[4], unsigned char *pixel);
void read_reference_pixel(weft_pixel_format format, const unsigned char *pixel, double color[4]);

// Whether each sample is the nearest to `color`'s, within the precision of a float.
bool pixel_matches_reference(weft_pixel_format format, const double color[4],
                             const unsigned char *pixel);

// Conversion from CMYK to sRGB, since filters work on RGB.
#pragma once

#include "color/profile.h"

typedef struct weft_cmyk_converter {
    cmsHTRANSFORM transform;  // nullptr without a usable profile
    int sample_size;          // 1 or 2 bytes
    int samples_per_pixel;    // samples in a pixel: C, M, Y and K, and perhaps others after them
    int output_channel_count; // 3 for RGB, or 4 to take the fifth sample as alpha
    bool is_inverted;         // 0 is full coverage
} weft_cmyk_converter;

// Call after setting the other fields. Without a profile, red is (1 - C)(1 - K), and so on.
void weft_cmyk_set_profile(weft_cmyk_converter *converter, weft_bytes profile);
void weft_cmyk_convert(const weft_cmyk_converter *converter, const uint8_t *cmyk, uint8_t *rgb,
                       int pixel_count);
void weft_cmyk_close(weft_cmyk_converter *converter);

// Conversion of CIE L*a*b* samples, relative to D50, to sRGB.
#pragma once

#include <lcms2.h>
#include <stdint.h>

typedef struct weft_lab_converter {
    cmsHTRANSFORM transform;
    int sample_size;        // 1 or 2 bytes, in both the input and the output
    int channel_count;      // 3, or 4 with a last channel that is copied
    bool has_signed_chroma; // a* and b* are in two's complement; otherwise they are offset by 128
} weft_lab_converter;

// Call after setting the other fields. Returns false if memory runs out.
bool weft_lab_create_transform(weft_lab_converter *converter);

// Colors outside the sRGB gamut are clipped.
void weft_lab_convert(const weft_lab_converter *converter, const uint8_t *lab, uint8_t *rgb,
                      int pixel_count);

void weft_lab_close(weft_lab_converter *converter);

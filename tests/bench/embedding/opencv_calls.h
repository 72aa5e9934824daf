// OpenCV's side of calls.c, on RGBA pixels of 8 bits.
#pragma once

#include <weft/pixels.h>

#ifdef __cplusplus
extern "C" {
#endif

// A Gaussian blur, or a gain of 1.2 for color if `sigma` is 0.
void opencv_call(const weft_pixels *input, const weft_pixels *output, double sigma);

#ifdef __cplusplus
}
#endif

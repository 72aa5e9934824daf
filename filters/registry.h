// The built-in filters.
#pragma once

#include "graph/filter.h"

// Each NAME here is defined as weft_filter_NAME in some file of this directory.
#define WEFT_FOR_EACH_FILTER(X)                                                                    \
    X(adaptive_threshold)                                                                          \
    X(bilateral)                                                                                   \
    X(blend)                                                                                       \
    X(box_blur)                                                                                    \
    X(canny)                                                                                       \
    X(channels)                                                                                    \
    X(clahe)                                                                                       \
    X(clamp)                                                                                       \
    X(close)                                                                                       \
    X(color_matrix)                                                                                \
    X(color_profile)                                                                               \
    X(composite)                                                                                   \
    X(contrast)                                                                                    \
    X(convolve)                                                                                    \
    X(crop)                                                                                        \
    X(curves)                                                                                      \
    X(delinearize)                                                                                 \
    X(dilate)                                                                                      \
    X(equalize)                                                                                    \
    X(erode)                                                                                       \
    X(exposure)                                                                                    \
    X(expr)                                                                                        \
    X(flatten)                                                                                     \
    X(flip)                                                                                        \
    X(gamma)                                                                                       \
    X(gaussian_blur)                                                                               \
    X(grayscale)                                                                                   \
    X(hue_rotate)                                                                                  \
    X(invert)                                                                                      \
    X(kernel)                                                                                      \
    X(laplacian)                                                                                   \
    X(levels)                                                                                      \
    X(linear)                                                                                      \
    X(linearize)                                                                                   \
    X(load)                                                                                        \
    X(lut3d)                                                                                       \
    X(median)                                                                                      \
    X(merge)                                                                                       \
    X(nl_means)                                                                                    \
    X(normalize)                                                                                   \
    X(open)                                                                                        \
    X(pad)                                                                                         \
    X(posterize)                                                                                   \
    X(resize)                                                                                      \
    X(rotate)                                                                                      \
    X(saturation)                                                                                  \
    X(sobel)                                                                                       \
    X(threshold)                                                                                   \
    X(to_srgb)                                                                                     \
    X(unsharp)                                                                                     \
    X(vignette)                                                                                    \
    X(warp)                                                                                        \
    X(white_balance)

#define WEFT_DECLARE_FILTER(name) extern const weft_filter weft_filter_##name;
WEFT_FOR_EACH_FILTER(WEFT_DECLARE_FILTER)

// Sorted by name, and terminated by nullptr.
extern const weft_filter *const weft_filters[];

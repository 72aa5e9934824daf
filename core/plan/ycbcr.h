// The affine transforms between RGB and the samples of an image's planes.
#pragma once

#include "base/image_layout.h"

// As transform_channels in kernels/planes.cl reads it: for each of red, green and blue, or Y, Cb
// and Cr, three factors and an offset; and then the factor for a further channel.
typedef struct weft_channel_transform {
    float coefficients[13];
} weft_channel_transform;

// From the planes' values, as loaded in their sample types, to RGB.
weft_channel_transform weft_compute_decoding_transform(const weft_image_layout *layout);

// From RGB to the planes' values, where 1 is the largest code of each plane's bit depth.
weft_channel_transform weft_compute_encoding_transform(const weft_image_layout *layout);

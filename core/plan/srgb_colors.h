// sRGB colors on images in any color space.
#pragma once

#include "plan/builder.h"

// Converts an sRGB color to the samples that show it in `image`, in place.
void weft_convert_srgb_color(weft_builder *builder, const weft_stage *image, float rgb[3]);

// As weft_add_flatten, for an sRGB background.
const weft_stage *weft_add_flatten_over_srgb(weft_builder *builder, const weft_stage *input,
                                             const float background[3]);

// Frees an arena of temporary profiles, and fails the builder if that arena ran out of memory.
void weft_builder_free_scratch(weft_builder *builder, weft_arena *scratch);

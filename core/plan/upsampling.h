// Upsample stages: a subsampled plane of a source, interpolated where it is used.
#pragma once

#include "plan/builder.h"

// Interpolates `plane` linearly to `size`. `ratio` is 1 or 2 for each axis.
const weft_stage *weft_add_upsample(weft_builder *builder, const weft_stage *plane,
                                    const int size[2], const int ratio[2],
                                    const weft_chroma_siting siting[2]);

// The same for an 8-bit plane with one channel, bit for bit as libjpeg does it. The result's values
// are the integers 0 to 255, less 128 for chroma.
const weft_stage *weft_add_jfif_upsample(weft_builder *builder, const weft_stage *plane,
                                         const int size[2], const int ratio[2], bool is_chroma);

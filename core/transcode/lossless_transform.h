// A pipeline that only flips, rotates by right angles or crops a JPEG into a JPEG can rearrange its
// blocks of coefficients, and lose nothing.
#pragma once

#include "codecs/jpeg/jpeg_coded_data.h"
#include "transcode/output_description.h"

// Whether the options of an output leave its compression to be that of the source.
bool weft_output_may_be_lossless(const weft_encode_options *options, const weft_image_info *source);

// For a plan with interleaved pixels throughout. Returns false unless output `index` can be made
// without loss from the source, whose `coding` is in `*transform`.
bool weft_find_block_transform(const weft_plan *plan, int index,
                               const weft_output_description *output,
                               const weft_encode_options *options, const weft_image_info *source,
                               weft_jpeg_block_transform *transform);

// Sample depths, and what the format of resolved encode options can store.
#pragma once

#include "base/samples.h"
#include "codecs/codec.h"
#include "codecs/decoder.h"

// The narrowest of the depths 8, 16 and 32 (float) that holds `sample`.
static inline int weft_get_sample_depth(weft_sample sample) {
    const weft_sample_info *info = weft_sample_describe(sample);
    if (info->bits[0])
        return info->bits[0] > 8 ? 16 : 8;
    return info->high == 0 ? 32 : info->size == 1 ? 8 : 16;
}

static inline weft_sample weft_get_sample_of_depth(int depth) {
    return depth == 8 ? WEFT_UNORM8 : depth == 16 ? WEFT_UNORM16 : WEFT_FLOAT;
}

static inline const weft_codec_capabilities *
weft_get_output_capabilities(const weft_encode_options *options) {
    return &weft_codec_get(options->format)->capabilities;
}

static inline int weft_limit_output_depth(const weft_encode_options *options, int default_depth) {
    return weft_min(options->depth ? options->depth : default_depth,
                    weft_get_output_capabilities(options)->max_depth);
}

static inline bool weft_has_extra_band(const weft_image_info *source, int channel_count) {
    return source && source->has_extra_band && weft_has_alpha(channel_count);
}

// The description of an output against which the `all` policy updates each kind of metadata.
#pragma once

#include "metadata/position_map.h"

typedef struct weft_update_context {
    weft_arena *arena;
    const weft_metadata_target *target;
    weft_position_map map;    // from the source as it is stored
    const char *profile_name; // the description in the output's profile, or nullptr
    bool is_srgb, is_color_converted;
    int channel_count, bits_per_sample;
} weft_update_context;

// The output's value of TIFF's PhotometricInterpretation.
static inline int weft_update_get_photometric(const weft_update_context *context,
                                              double source_value) {
    enum { MIN_IS_BLACK = 1, RGB = 2, YCBCR = 6 };
    bool is_same_format = context->target->options->format == context->target->source_format;
    if (context->channel_count < 3)
        return MIN_IS_BLACK;
    return source_value == YCBCR && is_same_format ? YCBCR : RGB;
}

#define weft_record_tag_loss(target, ...)                                                          \
    weft_loss_list_add((target)->losses, WEFT_LOSS_METADATA, __VA_ARGS__)

// The end of the description of a tag that the output's geometry invalidates.
#define WEFT_STALE_GEOMETRY ", which does not apply to the output's geometry"

// The meaning of EXIF tags. A block starts at its TIFF header; a damaged one yields the tags that
// are readable.
#pragma once

#include "metadata/attribution.h"
#include "metadata/exif_block.h"
#include "metadata/metadata.h"

#define WEFT_EXIF_PREFIX WEFT_LITERAL("Exif\0\0")

constexpr int WEFT_MAX_JPEG_EXIF = 65527; // bytes in one JPEG segment, after the prefix

// The tags that determine how the pixels are displayed.
typedef struct weft_exif_display_info {
    int orientation; // 1 to 8, or 0 if absent
    weft_resolution resolution;
    bool adobe_rgb; // cameras declare it in EXIF instead of embedding a profile
} weft_exif_display_info;

weft_exif_display_info weft_exif_read_display_info(weft_arena *arena, weft_bytes exif);

weft_attribution weft_exif_get_attribution(const weft_exif_block *block);

// Adds the values of `attribution` that the block lacks.
void weft_exif_add_attribution(weft_exif_block *block, weft_attribution attribution);

// Shortens the artist and the copyright so that both fit in a block of `max_size` bytes.
void weft_exif_truncate_attribution(weft_exif_block *block, size_t max_size,
                                    weft_loss_list *losses);

void weft_exif_set_resolution(weft_exif_block *block, weft_resolution resolution);

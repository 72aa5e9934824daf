// PNG's color chunks, for the file formats that have only ICC profiles.
#pragma once

#include "metadata/metadata.h"

typedef struct weft_color_chunk {
    char name[5];
    size_t size;
} weft_color_chunk;

extern const weft_color_chunk weft_color_chunks[WEFT_COLOR_CHUNK_COUNT];

// Returns the ICC profile equivalent to the color chunks and profile, in PNG's order of precedence.
weft_bytes weft_metadata_resolve_profile(weft_arena *arena, const weft_metadata *metadata);

// The PNG chunks that hold text, other formats' metadata as text, or compressed data.
#pragma once

#include "codecs/codecs.h"

typedef struct weft_png_metadata_reader {
    weft_decoder *decoder;
    size_t total_size; // loaded and inflated so far; reading stops above WEFT_MAX_METADATA_SIZE
} weft_png_metadata_reader;

// Inflates the zlib stream in a chunk of this type. A damaged one is recorded, and gives no bytes.
weft_bytes weft_png_inflate_chunk(weft_png_metadata_reader *reader, const char *type,
                                  weft_bytes stream);

// Reads a tEXt, zTXt or iTXt chunk.
void weft_png_read_text_chunk(weft_png_metadata_reader *reader, const char *type,
                              weft_bytes contents);

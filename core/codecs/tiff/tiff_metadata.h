// Conversion between TIFF tags and weft_metadata. Descriptive tags become the EXIF block. A tag
// that only TIFF has becomes an unknown chunk, with its value in the host's byte order.
#pragma once

#include "codecs/codecs.h"
#include "codecs/tiff/tiff_images.h"
#include "codecs/tiff/tiff_layout.h"
#include "codecs/tiff/tiff_tags.h"

// The kind of such a chunk holds the tag's type above its id.
constexpr int WEFT_TIFF_CHUNK_TYPE_SHIFT = 16;

// Fills in the decoder's metadata and page count, and records the tags that are lost.
void weft_tiff_read_metadata(weft_decoder *decoder, const weft_tiff_images *images,
                             const weft_tiff_layout *layout);

// The tags for `metadata`, and for what the policy keeps of a TIFF source's other tags.
weft_tiff_tags weft_tiff_create_metadata_tags(weft_encoder *encoder, const weft_metadata *metadata);

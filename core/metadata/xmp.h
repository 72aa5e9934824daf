// XMP packets, as UTF-8 text. nullptr stands for no packet.
#pragma once

#include "metadata/attribution.h"
#include "metadata/xmp_tree.h"

// Converts a packet from UTF-8, UTF-16 or UTF-32, with or without a byte order mark.
const char *weft_xmp_decode(weft_arena *arena, weft_bytes packet);

// Returns the value of tiff:Orientation, from 1 to 8, or 0 if there is none.
int weft_xmp_get_orientation(weft_arena *arena, const weft_metadata *metadata);

// The strings of the result are allocated in the tree's arena.
weft_attribution weft_xmp_get_attribution(const weft_xmp_tree *tree);

// Returns a packet with only the artist and the copyright, or nullptr if both are missing.
const char *weft_xmp_create_attribution(weft_arena *arena, weft_attribution attribution);

// Returns a packet whose only property refers to the extended packet with this MD5 digest.
const char *weft_xmp_create_extension_reference(weft_arena *arena, const char *digest);

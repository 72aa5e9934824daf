// Splitting an XMP packet that exceeds one JPEG segment.
#pragma once

#include "base/arena.h"

typedef struct weft_xmp_packets {
    const char *standard;
    const char *extension; // nullptr if `standard` holds every property
    char digest[33];       // the MD5 of `extension`, in hexadecimal
} weft_xmp_packets;

// Moves the largest properties of `xmp`, which may be nullptr, into an extension until the standard
// packet has at most `max_size` bytes. Many readers ignore the extension.
weft_xmp_packets weft_xmp_split(weft_arena *arena, const char *xmp, size_t max_size);

// IPTC IIM datasets, and the Photoshop image resource that holds them.
#pragma once

#include "metadata/attribution.h"
#include "metadata/metadata.h"

// Appends a resource that holds `iptc`.
void weft_iptc_to_resources(weft_string_buffer *resources, weft_bytes iptc);

weft_attribution weft_iptc_get_attribution(weft_arena *arena, weft_bytes iptc);

// Returns a copy without previews that describes an image of `size` pixels.
weft_bytes weft_iptc_update(weft_arena *arena, weft_bytes iptc, const int size[2],
                            bool has_new_geometry);

// Photoshop image resources ("8BIM"), which JPEG, PNG and TIFF files embed.
#pragma once

#include "base/bytes.h"
#include "base/content_loss.h"

typedef struct weft_photoshop_resources {
    weft_bytes iptc;            // IIM records
    weft_bytes digest_resource; // the complete resource that holds the MD5 digest of `iptc`
} weft_photoshop_resources;

// Returns views into `data`. Every other resource but a preview is recorded in `losses`.
weft_photoshop_resources weft_photoshop_parse_resources(weft_bytes data, weft_loss_list *losses);

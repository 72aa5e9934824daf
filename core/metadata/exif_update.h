// Makes an EXIF block true of an output.
#pragma once

#include "metadata/exif_block.h"
#include "metadata/update_context.h"

// Returns the tags of `exif` without previews, and with those that describe the pixels updated.
weft_exif_block weft_exif_update(const weft_update_context *context, weft_bytes exif);

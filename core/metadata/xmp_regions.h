// Regions of the image, such as faces, in XMP.
#pragma once

#include "metadata/update_context.h"
#include "metadata/xmp_tree.h"

// Moves each region with the pixels, and removes those that cannot be. Needs the C locale.
void weft_xmp_update_regions(const weft_update_context *context, weft_xmp_tree *tree);

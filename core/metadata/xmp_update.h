// Makes XMP properties true of an output.
#pragma once

#include "metadata/update_context.h"
#include "metadata/xmp_tree.h"

// Removes the images that properties embed, such as depth maps, and records them as lost content.
void weft_xmp_remove_embedded_images(weft_xmp_tree *tree, weft_loss_list *losses);

// Removes previews and references to other parts of the source file, and updates or removes the
// properties that describe the pixels.
void weft_xmp_update(const weft_update_context *context, weft_xmp_tree *tree);

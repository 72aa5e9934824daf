// The XMP properties, other than regions, that depend on the geometry. Needs the C locale.
#pragma once

#include "metadata/update_context.h"
#include "metadata/xmp_tree.h"

// Removes every field of `structure` that matches, and records the loss.
void weft_xmp_remove_stale_fields(const weft_update_context *context, weft_xml_node *structure,
                                  const char *uri, const char *name);

// Updates or removes resolutions, subject positions and Camera Raw's settings.
void weft_xmp_update_geometry(const weft_update_context *context, weft_xmp_tree *tree);

// Updates or removes the GPano properties, which describe the upright image.
void weft_xmp_update_panorama(const weft_update_context *context, weft_xmp_tree *tree);

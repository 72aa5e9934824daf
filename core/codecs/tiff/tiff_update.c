#include "codecs/tiff/tiff_update.h"

static bool remains_true(const weft_tiff_tag *tag, const weft_tiff_change *change) {
    switch (weft_tiff_get_tag_role(tag->id)) {
    case WEFT_ROLE_SAMPLE_VALUES:
        return change->preserves_values;
    case WEFT_ROLE_COLORIMETRY:
        return change->preserves_color_space;
    case WEFT_ROLE_GEOREFERENCING:
        return change->geometry.kind != WEFT_GEOMETRY_UNKNOWN;
    case WEFT_ROLE_UNKNOWN: // it may hold positions or a pixel size
        return tag->id == WEFT_TAG_GDAL_METADATA || change->geometry.kind == WEFT_GEOMETRY_IDENTITY;
    default:
        return true;
    }
}

void weft_tiff_update_tags(weft_tiff_tags *tags, const weft_tiff_change *change) {
    for (const weft_tiff_tag *tag = tags->first; tag; tag = tag->next) {
        if (remains_true(tag, change))
            continue;
        if (weft_tiff_get_tag_role(tag->id) == WEFT_ROLE_GEOREFERENCING)
            weft_loss_list_add(change->losses, WEFT_LOSS_METADATA, "the georeferencing");
        else if (tag->id == WEFT_TAG_GDAL_NODATA)
            weft_loss_list_add(change->losses, WEFT_LOSS_METADATA, "the GDAL NoData value");
        else
            weft_loss_list_add(change->losses, WEFT_LOSS_METADATA, "TIFF tag %d", tag->id);
        weft_tiff_remove_tag(tags, tag->id);
    }
    if (change->geometry.kind == WEFT_GEOMETRY_AFFINE)
        weft_tiff_update_georeferencing(tags, change);
    weft_tiff_update_gdal_metadata(tags, change);
    weft_tiff_update_description(tags, change);
}

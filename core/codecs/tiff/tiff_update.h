// Keeps the tags that only TIFF has true of an output: each is kept, updated, or dropped as a loss.
#pragma once

#include "base/geometry.h"
#include "codecs/tiff/tiff_tags.h"

// How an output differs from the image that the tags describe.
typedef struct weft_tiff_change {
    weft_geometry geometry; // from the image as it is stored
    bool preserves_format;  // the channels and the sample type are unchanged
    bool preserves_values;  // also, each sample is a copy of a source sample
    bool preserves_color_space;
    weft_loss_list *losses; // may be nullptr
} weft_tiff_change;

void weft_tiff_update_tags(weft_tiff_tags *tags, const weft_tiff_change *change);

// The parts of weft_tiff_update_tags.
void weft_tiff_update_georeferencing(weft_tiff_tags *tags, const weft_tiff_change *change);
void weft_tiff_update_gdal_metadata(weft_tiff_tags *tags, const weft_tiff_change *change);
void weft_tiff_update_description(weft_tiff_tags *tags, const weft_tiff_change *change);

// Programs that store a description of the pixel array in ImageDescription.
typedef enum weft_tiff_description_kind : uint8_t {
    WEFT_DESCRIPTION_PLAIN,
    WEFT_DESCRIPTION_IMAGEJ,
    WEFT_DESCRIPTION_OME,
    WEFT_DESCRIPTION_TIFFFILE,
} weft_tiff_description_kind;

weft_tiff_description_kind weft_tiff_classify_description(const weft_tiff_tags *tags);

// The number of images that an ImageJ description announces; 1 for any other description.
int weft_tiff_count_imagej_images(const weft_tiff_tags *tags);

// Removes from the description what is true only of all pages together.
void weft_tiff_remove_stack_description(weft_tiff_tags *tags, weft_loss_list *losses);

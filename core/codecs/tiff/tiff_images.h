// The images of a TIFF file, in its IFD chain and its SubIFDs, and which of them is the main one.
#pragma once

#include "base/content_loss.h"
#include "metadata/ifd.h"

typedef struct weft_tiff_image {
    struct weft_tiff_image *next;
    weft_ifd ifd;
    uint64_t width, height; // 0 if not stated
    bool is_sub_ifd, is_reduced, is_mask;
} weft_tiff_image;

typedef struct weft_tiff_images {
    weft_tiff_image *first, *main; // nullptr if the file has no readable IFD
    int page_count;
    bool is_camera_raw;
} weft_tiff_images;

// Records in `losses` each image that is neither a page nor a preview or overview of one.
weft_tiff_images weft_tiff_find_images(weft_reader *file, weft_arena *arena,
                                       weft_loss_list *losses);

// Records in `losses` the bytes that no IFD, tag, strip or tile covers, other than padding.
void weft_tiff_find_unreferenced_bytes(const weft_tiff_images *images, weft_arena *arena,
                                       weft_loss_list *losses);

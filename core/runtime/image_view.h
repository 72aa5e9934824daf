// Views of some rows of an image's planes, in host memory or in a device buffer.
#pragma once

#include "base/image_layout.h"

#include <CL/cl.h>

typedef struct weft_plane_view {
    weft_pixels pixels; // `data` is nullptr if the pixels are in `memory`
    cl_mem memory;
    size_t offset; // of the first pixel in `memory`
    int left, top; // the position of the first pixel within the plane
} weft_plane_view;

typedef struct weft_image_view {
    int plane_count;
    weft_plane_view planes[WEFT_MAX_PLANES];
    bool owns_gaps; // the bytes between rows are padding, which may be overwritten
} weft_image_view;

// A view of interleaved pixels in host memory, which are the image's rows from `top` on.
static inline weft_image_view weft_image_view_from_pixels(const weft_pixels *pixels, int top) {
    return (weft_image_view){.plane_count = 1, .planes = {{.pixels = *pixels, .top = top}}};
}

// What each pixel format means in memory.
#pragma once

#include "base/common.h"

#include <weft/pixels.h>

typedef struct weft_order_info {
    const char *name;
    const char *stored; // the channel that each sample holds, in memory order, such as "bgra"
    int channels;       // what filters see: 1 gray, 2 gray and alpha, 3 RGB, 4 RGBA
} weft_order_info;

typedef struct weft_sample_info {
    const char *name;
    const char *type; // the OpenCL C type that stores it
    int size;         // in bytes
    double low, high; // the stored range; `high` stands for 1. Both are 0 for floating point
    int bits[3];      // of red, green and blue, if one sample packs a whole pixel
} weft_sample_info;

// nullptr for a value outside the enumeration.
const weft_order_info *weft_order_describe(weft_order order);
const weft_sample_info *weft_sample_describe(weft_sample sample);

// Which of a pixel's samples filters read as 'r', 'g', 'b' or 'a'; or -1 if that is a constant.
int weft_order_find_channel(weft_order order, char channel);

// Fails, saying why, unless pixels in memory can have this format.
weft_status weft_pixel_format_check(weft_pixel_format format, weft_error *error);

// Gray, gray and alpha, RGB or RGBA, for 1 to 4 channels.
static inline weft_pixel_format weft_make_canonical_format(int channels, weft_sample sample) {
    return (weft_pixel_format){.order = (weft_order)channels, .sample = sample};
}

static inline bool weft_has_alpha(int channels) {
    return channels % 2 == 0;
}

static inline bool weft_pixel_format_equal(weft_pixel_format a, weft_pixel_format b) {
    return a.order == b.order && a.sample == b.sample && a.premultiplied == b.premultiplied;
}

// The stride, with 0 resolved.
static inline size_t weft_pixels_get_stride(const weft_pixels *pixels) {
    return pixels->stride ? pixels->stride : pixels->width * weft_pixel_size(pixels->format);
}

// The bytes in a row, without its gap.
static inline size_t weft_pixels_get_row_size(const weft_pixels *pixels) {
    return pixels->width * weft_pixel_size(pixels->format);
}

// The bytes from the first pixel to the end of the last.
static inline size_t weft_pixels_get_extent(const weft_pixels *pixels) {
    return (pixels->height - 1) * weft_pixels_get_stride(pixels) + weft_pixels_get_row_size(pixels);
}

// A view of `count` rows, from `top` on.
static inline weft_pixels weft_pixels_slice_rows(const weft_pixels *pixels, int top, int count) {
    size_t stride = weft_pixels_get_stride(pixels);
    return (weft_pixels){(char *)pixels->data + top * stride, stride, pixels->width, count,
                         pixels->format};
}

// Whether the extent of `pixels` meets that of any of `others`, which may have no rows.
bool weft_pixels_overlap_any(const weft_pixels *pixels, const weft_pixels *others, int count);

// Fails, saying why, unless `pixels` has a size, a format and a stride that can go together.
weft_status weft_pixels_check_layout(const weft_pixels *pixels, weft_error *error);

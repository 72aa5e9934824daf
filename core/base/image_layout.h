// How an image is stored: a list of planes, and what their samples mean.
//
// An interleaved image has one plane. A JPEG, HEIC or AVIF frame has the planes Y, Cb and Cr; NV12
// and P010 have Y and one plane of CbCr pairs; a CHW tensor has the planes R, G and B. The channels
// of the planes, in order, are the channels of the image.
#pragma once

#include "base/pixel_format.h"

enum { WEFT_MAX_PLANES = 4 };

typedef enum weft_color_model : uint8_t {
    WEFT_MODEL_RGB, // gray, if there is one color channel
    WEFT_MODEL_YCBCR,
} weft_color_model;

typedef enum weft_color_matrix : uint8_t {
    WEFT_MATRIX_BT601, // as in JFIF
    WEFT_MATRIX_BT709,
    WEFT_MATRIX_BT2020, // non-constant luminance
} weft_color_matrix;

typedef enum weft_color_range : uint8_t {
    WEFT_RANGE_FULL,    // as in JFIF
    WEFT_RANGE_LIMITED, // at 8 bits, Y is 16 to 235 and chroma is 16 to 240
    // WEFT_SNORM16 samples with room for overshoot: level 128 of 255 is 0, for gray and luma too.
    WEFT_RANGE_EXTENDED,
} weft_color_range;

enum { WEFT_EXTENDED_CODES_PER_LEVEL = 64 };

// Where a chroma sample lies among the luma samples that it covers, along one axis.
typedef enum weft_chroma_siting : uint8_t {
    WEFT_SITING_CENTER,  // as in JFIF
    WEFT_SITING_COSITED, // on the first of them
} weft_chroma_siting;

// A zeroed description is gray or RGB, with alpha if there are 2 or 4 channels. With only `model`
// set to WEFT_MODEL_YCBCR, it is JFIF.
typedef struct weft_color_description {
    weft_color_model model;
    bool has_extra_band; // the last of 2 or 4 channels is data, and not alpha
    // These apply to WEFT_MODEL_YCBCR, and WEFT_RANGE_EXTENDED to gray as well.
    weft_color_matrix matrix;
    weft_color_range range;
    weft_chroma_siting siting[2]; // horizontal, vertical
} weft_color_description;

typedef struct weft_plane_layout {
    // The order is WEFT_ORDER_GRAY for one channel, and WEFT_ORDER_GRAY_ALPHA for a CbCr pair.
    weft_pixel_format format;
    // The image's pixels for each sample: horizontal, vertical. The plane's size is the image's
    // size divided by the step and rounded up.
    int step[2];
    // For WEFT_UNORM16 with fewer significant bits: their number, and the unused bits below them.
    // P010 has 10 and 6, and a 10-bit AVIF has 10 and 0. A bit_depth of 0 means all the bits.
    uint8_t bit_depth, bit_shift;
} weft_plane_layout;

typedef struct weft_image_layout {
    int plane_count;
    weft_plane_layout planes[WEFT_MAX_PLANES];
    weft_color_description color;
} weft_image_layout;

// Consecutive rows of each plane of an image, in host memory that someone else owns.
typedef struct weft_planar_band {
    int plane_count;
    weft_pixels planes[WEFT_MAX_PLANES]; // each with the plane's own width and row count
    int first_rows[WEFT_MAX_PLANES];     // the index, within each plane, of its first row here
} weft_planar_band;

weft_image_layout weft_make_interleaved_layout(weft_pixel_format format);

// JFIF planes of 8 bits. The chroma steps are 1 and 1 for 4:4:4, 2 and 1 for 4:2:2, and so on.
weft_image_layout weft_make_jfif_layout(int chroma_step_x, int chroma_step_y);

// Fails, naming the field and its value, unless an image can have this layout.
weft_status weft_image_layout_check(const weft_image_layout *layout, weft_error *error);

bool weft_image_layout_equal(const weft_image_layout *a, const weft_image_layout *b);

// The number of channels in all planes together.
int weft_image_layout_get_channel_count(const weft_image_layout *layout);

// The size and format of one plane of an image of this size, with no data.
static inline weft_pixels weft_plane_get_shape(const weft_plane_layout *plane, int image_width,
                                               int image_height) {
    return (weft_pixels){.width = weft_divide_up(image_width, plane->step[0]),
                         .height = weft_divide_up(image_height, plane->step[1]),
                         .format = plane->format};
}

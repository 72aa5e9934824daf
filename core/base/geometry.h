// The mapping from positions in the upright, full-size source image to positions in an output.
#pragma once

#include "base/matrix.h"

#include <stdint.h>

typedef enum weft_geometry_kind : uint8_t {
    WEFT_GEOMETRY_IDENTITY, // every pixel keeps its position, and the size is unchanged
    WEFT_GEOMETRY_AFFINE,
    WEFT_GEOMETRY_UNKNOWN, // a perspective warp, or a kernel that may move pixels
} weft_geometry_kind;

typedef struct weft_geometry {
    weft_geometry_kind kind;
    // For WEFT_GEOMETRY_AFFINE, maps (x, y, 1). Pixel (0, 0) covers the square from 0 to 1.
    weft_matrix matrix;
    // Every sample of the output is a copy of a source sample of the same channel.
    bool preserves_values;
} weft_geometry;

// Maps (x, y) to (scale[0] * x + offset[0], scale[1] * y + offset[1]), with x and y exchanged
// beforehand if `transposed`.
weft_geometry weft_make_axis_geometry(const double scale[2], const double offset[2],
                                      bool transposed);

static inline weft_geometry weft_make_translation(double x, double y) {
    return weft_make_axis_geometry((double[]){1, 1}, (double[]){x, y}, false);
}

// The mapping `first`, followed by the mapping `second`.
weft_geometry weft_geometry_compose(const weft_geometry *first, const weft_geometry *second);

weft_geometry weft_geometry_invert(const weft_geometry *geometry);

// From the stored pixels to the upright image, for an EXIF orientation of 1 to 8, or 0.
weft_geometry weft_orientation_get_geometry(int orientation, const int stored_size[2]);

// Whether the upright image's `axis` (0 for x, 1 for y) runs against the stored pixels.
bool weft_orientation_reverses_axis(int orientation, int axis);

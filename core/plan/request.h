// Everything besides the graph and the device that decides a plan.
#pragma once

#include "base/image_layout.h"
#include "graph/graph.h"

#include <weft/pixels.h>

// A plane that a decoder has reduced by a scale of its own. Each array is by axis, as stored.
typedef struct weft_reduced_plane {
    int size[2];
    double origin[2]; // where the image begins, if sample i covers i to i + 1
    double step[2];   // samples for each pixel of the full-size image
    double spread[2]; // as in weft_sampling
} weft_reduced_plane;

typedef struct weft_source {
    int width, height; // at full size, as stored: before `orientation`
    weft_pixel_format format;
    int orientation;     // as in EXIF, 1 to 8; 0 means 1
    weft_bytes profile;  // ICC; empty for sRGB
    bool has_extra_band; // the last of 2 or 4 channels is data, and not alpha
    // If it has planes, it replaces `format` and `has_extra_band`. Filters see
    // gray or RGB with the size of the first plane.
    weft_image_layout layout;
    // If these are set, they replace the layout's steps. Filters see the full size, but only a
    // resize with repeated borders may read the source, and it must be the first. Each plane is
    // then resampled as stored, and the result is converted to RGB and oriented. That omits the
    // clipping of RGB at full size, so the caller must have bounded the error.
    weft_reduced_plane reduced_planes[WEFT_MAX_PLANES];
} weft_source;

// The pixels requested of one output. A zeroed target gets the channels that the graph produces, in
// the first source's sample type.
typedef struct weft_target {
    weft_pixel_format format; // a zero order or sample is chosen as above
    bool flatten;             // lay the image over `background`, and drop alpha
    float background[3];
    weft_image_layout layout; // if it has planes, it replaces `format`
    // Bands of this output begin at multiples of this many rows, such as a JPEG's MCU height. It is
    // raised to a multiple of each plane's vertical step.
    int row_alignment;
} weft_target;

typedef struct weft_request {
    weft_source sources[WEFT_MAX_SOURCES];
    weft_target targets[WEFT_MAX_OUTPUTS];
    bool exact;                     // no approximations
    bool unfused;                   // one kernel for each stage, to test and measure fusion
    size_t persistent_memory_limit; // bytes that the plan may keep from band to band by choice,
                                    // where that is faster
} weft_request;

// Equal for requests that give the same plan of `graph` on one device.
uint64_t weft_request_hash(const weft_graph *graph, const weft_request *request);

// A source's full size once it is upright.
static inline void weft_source_get_upright_size(const weft_source *source, int size[2]) {
    bool transposed = source->orientation >= 5;
    size[transposed] = source->width;
    size[!transposed] = source->height;
}

static inline bool weft_source_has_reduced_planes(const weft_source *source) {
    return source->reduced_planes[0].size[0] > 0;
}

// A source's planes, whichever of its fields describe them.
static inline weft_image_layout weft_source_get_layout(const weft_source *source) {
    if (source->layout.plane_count)
        return source->layout;
    weft_image_layout layout = weft_make_interleaved_layout(source->format);
    layout.color.has_extra_band = source->has_extra_band;
    return layout;
}

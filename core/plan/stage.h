// Stages: the few kinds of computation that every filter is made of. Each yields an image.
// plan/stage_ops.h has the operations that differ by kind.
#pragma once

#include "../kernels/reduction.h"
#include "../kernels/tile_schedule.h"
#include "base/geometry.h"
#include "base/image_layout.h"
#include "base/shared_image.h"
#include "graph/filter.h"
#include "plan/span.h"

typedef enum weft_stage_kind : uint8_t {
    WEFT_STAGE_SOURCE,          // one plane of an input image
    WEFT_STAGE_IMAGE,           // a constant image that the pipeline brings with it
    WEFT_STAGE_OUTPUT,          // its input, in the caller's layout
    WEFT_STAGE_UPSAMPLE,        // a plane of a source, at the resolution of the first plane
    WEFT_STAGE_POINT,           // a function of the pixels at one position
    WEFT_STAGE_WINDOW,          // a function of a neighborhood
    WEFT_STAGE_BLUR,            // the same symmetric weights all along one axis
    WEFT_STAGE_RESAMPLE,        // separate weights for each position along one axis
    WEFT_STAGE_SLIDING_WINDOW,  // the mean, minimum or maximum of a window along one axis
    WEFT_STAGE_TILE_KERNEL,     // a function that computes whole tiles, from buffer to buffer
    WEFT_STAGE_REDUCE,          // tables made from histograms of its input, for point stages
    WEFT_STAGE_VIEW,            // a rectangle of its input
    WEFT_STAGE_REMAP,           // rows and columns of its input, selected by index tables
    WEFT_STAGE_WARP,            // its input, sampled at positions that a matrix gives
    WEFT_STAGE_EXTERNAL_KERNEL, // a user's kernel on OpenCL images
    WEFT_STAGE_KIND_COUNT,
} weft_stage_kind;

typedef enum weft_scope {
    WEFT_SCOPE_COLOR_CHANNELS, // called for each color channel; the other is the first input's
    WEFT_SCOPE_ALL_CHANNELS,   // called for alpha or an extra band too
    WEFT_SCOPE_PIXEL,          // takes and returns pixels
} weft_scope;

// An OpenCL C function over lanes (kernels/pixel.cl). Its arguments are the stage's inputs, then
// the position, `constants`, `numbers` and `table`, as far as it has them.
typedef struct weft_function {
    const char *name;
    const char *file; // under kernels/
    const char *text; // source that follows `file`, or replaces it
    weft_scope scope;
    bool positional;     // takes `lane x, lane y`
    weft_ints constants; // compiled in: another value is another program
    weft_floats numbers; // these and the table change without compiling
    weft_floats table;   // passed as `global const float *`
    bool linear;    // a window that is `numbers[0]` times the sum of each channel under `table`
    bool separable; // it takes whole pixels, but no channel of the result depends on another
    bool selects_channels; // channel c of its result is channel `constants[c]` of its input, or
                           // constant
    bool costly;           // it is a long chain of arithmetic, such as a power
    bool overlays;         // it yields its first input wherever its second is transparent
    bool decodes_planes;   // it is part of reading a source's planes, and counts as one load
    bool encodes_planes;   // it is part of writing an output's planes, so its input may be rounded
} weft_function;

// Position p reads the input from p + shift - radius to p + shift + radius, along each axis.
typedef struct weft_stencil {
    int radius[2], shift[2];
} weft_stencil;

// Position i is the sum over k < tap_count of input[starts[i] + k] * weight(i, k), never reaching
// outside the input. Weights are stored in blocks of `block_size` positions, tap by tap:
// weight(i, k) = values[(i / block_size * tap_count + k) * block_size + i % block_size].
typedef struct weft_weights {
    int tap_count, block_size;
    weft_ints starts;
    weft_floats values;
    bool enlarges; // whatever the image's size
} weft_weights;

// Pixel (x, y) is input pixel (indices[WEFT_X][x], indices[WEFT_Y][y]), or with those two swapped
// if `transposed`. An index of ~i stands for the background, near position i.
typedef struct weft_remap {
    weft_ints indices[2];
    bool transposed;
    bool has_background; // indices may be negative
    int channels;        // more than the input has, if the background needs them; else 0
    float background[4];
    weft_geometry geometry; // from the input; if it is zeroed, it is estimated from the indices
} weft_remap;

// How a tile kernel's work is distributed (kernels/tile_kernel.cl). None of it is compiled in.
typedef struct weft_tile_kernel {
    int tile_size[2];    // the largest that one call computes
    int work_group_size; // the work-group size on a GPU, unless the device's limit is lower
    int scratch_size;    // bytes for a tile
    int launch_count;    // launches over all the tiles, each begun when the one before has ended
    bool
        needs_full_image; // any pixel may depend on any other, so its input needs a pass of its own
} weft_tile_kernel;

// Pixel (x, y) is the input around (u / w, v / w), where (u, v, w) is matrix * (x, y, 1) and pixel
// centers are at integers. Where w is not above 0, it is the background.
typedef struct weft_warp {
    weft_matrix matrix;
    bool perspective; // otherwise w is 1
    bool antialiased; // averages the input within one result pixel of each position
    int tap_count;    // along each axis: 1 nearest, 2 linear, 4 Catmull-Rom
} weft_warp;

// What a reduce stage counts. The stage has its input's size, and its rows are those being counted.
typedef struct weft_reduction {
    int cells[2]; // of a grid, each with histograms of its own; not compiled in
    int level_count;
    int histogram_count;    // in a cell: 1 for all colors together, or 3
    bool luminance;         // is counted instead of the colors, of which there must be three
    weft_function function; // makes a table of each histogram; weft_add_reduction sets it
} weft_reduction;

// `kernel void entry(read_only image2d_t, write_only image2d_t, float...)`, run for each pixel.
typedef struct weft_external_kernel {
    const char *source, *entry;
    weft_floats numbers;
    int radius; // how far it reads from its own pixel, or -1 for anywhere
} weft_external_kernel;

struct weft_stage {
    weft_stage_kind kind;
    int index;         // among the plan's stages, after its inputs
    const char *label; // the id of its node; never part of a kernel's source
    int size[2];
    int channels;                 // 1 gray or 3 RGB, plus 1 for alpha or an extra band
    weft_color_description color; // has_extra_band is inherited from the first input
    weft_bytes profile;           // ICC, or empty for sRGB; the first input's, unless it is set
    // If it is set, how the stage is stored. For a planar output, that of the first plane.
    weft_pixel_format format;
    // From positions in the inputs to positions here. For a source, from the upright image.
    weft_geometry geometry;
    int pass;           // in bands, how many passes over the image must come before its own
    bool is_persistent; // its buffer holds all its rows, and keeps them from one band to the next
    int input_count;
    const weft_stage *inputs[WEFT_MAX_INPUTS];

    union { // by `kind`
        struct weft_source_stage {
            int image_index, plane_index;
        } source;
        weft_shared_image *image;
        struct weft_output_stage {
            int image_index;
            const weft_image_layout *layout;
            int chroma_step[2]; // of the subsampled planes; 1 if there are none
            int row_alignment;  // bands begin at multiples of it
        } output;
        struct weft_upsample_stage {
            int ratio[2]; // 1 or 2
            // With libjpeg's rounding. The result is then in 8-bit levels, less the zero level.
            bool is_jfif;
            int jfif_zero_level;
            // For each axis, the weight of the farther sample at even and at odd positions.
            float far_weights[2][2];
        } upsample;
        struct weft_point_stage {
            weft_function function;
        } point;
        struct weft_window_stage {
            weft_function function;
            weft_stencil stencil;
        } window;
        struct weft_blur_stage {
            weft_axis axis;
            weft_stencil stencil;
            weft_floats taps; // from the center outward
        } blur;
        struct weft_resample_stage {
            weft_axis axis;
            weft_weights weights;
        } resample;
        struct weft_sliding_window_stage {
            weft_axis axis;
            weft_stencil stencil;
            weft_reduce_op op;
        } sliding_window;
        struct weft_tile_kernel_stage {
            weft_function function;
            weft_stencil stencil;
            weft_tile_kernel tiling;
        } tile_kernel;
        weft_reduction reduction;
        struct weft_view_stage {
            int offset[2]; // the input position of (0, 0)
        } view;
        struct weft_remap_stage {
            weft_ints indices[2]; // as weft_remap's, padded to a multiple of WEFT_LANES
            // For each vector of indices along the input's rows: its WEFT_RUN_ type, and the
            // position at which that run ends.
            weft_ints runs;
            bool transposed, has_background;
            float background[4];
        } remap;
        struct weft_warp_stage {
            weft_function function;
            weft_warp sampling;
        } warp;
        weft_external_kernel external_kernel;
    };
};

// Whether the last channel is opacity, which weights the colors and can be flattened.
static inline bool weft_stage_has_alpha(const weft_stage *stage) {
    return weft_has_alpha(stage->channels) && !stage->color.has_extra_band;
}

// 1 for gray and 3 for color. A further channel is alpha or an extra band.
static inline int weft_stage_get_color_channel_count(const weft_stage *stage) {
    return stage->channels < 3 ? 1 : 3;
}

// The bytes in a stage's tables, on the host and the device together.
size_t weft_stage_get_table_size(const weft_stage *stage);

// The pixels of a stage that is a constant image, or else nullptr.
static inline weft_shared_image *weft_stage_get_constant_image(const weft_stage *stage) {
    return stage->kind == WEFT_STAGE_IMAGE ? stage->image : nullptr;
}

// Whether the stage is an output that is not simply stored in its `format`.
static inline bool weft_stage_is_planar_output(const weft_stage *stage) {
    return stage->kind == WEFT_STAGE_OUTPUT &&
           (stage->output.layout->plane_count > 1 || stage->output.layout->planes[0].bit_depth);
}

static inline int weft_stage_get_plane_count(const weft_stage *stage) {
    return stage->kind == WEFT_STAGE_OUTPUT ? stage->output.layout->plane_count : 1;
}

// Whether any of the stage's pixels may depend on any pixel of its input, which is persistent.
static inline bool weft_stage_needs_full_image(const weft_stage *stage) {
    return stage->kind == WEFT_STAGE_TILE_KERNEL && stage->tile_kernel.tiling.needs_full_image;
}

// A source's or an output's size and format, with no data.
static inline weft_pixels weft_stage_get_shape(const weft_stage *stage) {
    return (weft_pixels){
        .width = stage->size[WEFT_X], .height = stage->size[WEFT_Y], .format = stage->format};
}

// The stage whose buffer holds this one: itself, unless it is a view.
static inline const weft_stage *weft_stage_get_buffer_owner(const weft_stage *stage) {
    while (stage->kind == WEFT_STAGE_VIEW)
        stage = stage->inputs[0];
    return stage;
}

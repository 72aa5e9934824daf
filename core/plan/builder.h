// How a filter expresses itself as stages.
//
// The builder remembers its first failure. After one, every function here still returns a stage,
// so a filter needs no checks of its own. Whatever is passed in is copied.
//
// Which stages a filter makes, and their constants, must not depend on the image's size, or a
// directory of mixed sizes would compile a program for each.
#pragma once

#include "base/error.h"
#include "base/pixel_format.h"
#include "plan/request.h"
#include "plan/stage.h"

#define WEFT_LIST_(type, ...)                                                                      \
    {(const type[]){__VA_ARGS__}, (int)(sizeof((const type[]){__VA_ARGS__}) / sizeof(type))}
#define WEFT_FLOATS(...) WEFT_LIST_(float, __VA_ARGS__)
#define WEFT_INTS(...) WEFT_LIST_(int, __VA_ARGS__)

typedef struct weft_builder_source {
    const weft_source *description;
    const weft_stage *const *planes;
    const weft_stage *stored, *upright; // as gray or RGB, before and after its orientation
} weft_builder_source;

struct weft_builder {
    bool exact;  // approximations are not allowed
    bool on_gpu; // the plan is for the GPU schedule
    // If set, nothing happens to this node's result but rounding to this type.
    weft_sample final_sample;

    // The rest is the planner's.
    weft_arena *arena;
    const char *label;
    weft_stage **stages;
    int stage_count, stage_capacity;
    weft_builder_source first_source;
    size_t persistent_memory_limit; // what is left of the request's
    weft_stage placeholder;         // what is returned after a failure
    weft_status status;
    weft_error *error;
};

// Reports that the node cannot work on this image.
const weft_stage *weft_builder_reject(weft_builder *builder, const char *format, ...)
    WEFT_PRINTF(2);

// Zeroed memory that lives as long as the plan. nullptr, which fails the builder, if there is none.
void *weft_builder_alloc(weft_builder *builder, size_t count, size_t size);

// A parameter's numbers as a table.
weft_floats weft_builder_create_floats(weft_builder *builder, const double *numbers, int count);

// Adds a stage as it is described, after checking its size. Arrays are not copied.
const weft_stage *weft_add_stage(weft_builder *builder, const weft_stage *stage);

// --- Point stages

// `function` of one input, yielding `channels` channels.
const weft_stage *weft_add_point_stage(weft_builder *builder, const weft_stage *input, int channels,
                                       const weft_function *function);

// The same for several inputs, which must have one size.
const weft_stage *weft_add_combine_stage(weft_builder *builder, const weft_stage *const *inputs,
                                         int count, int channels, const weft_function *function);

// The same pixels with `channels` channels: gray is repeated, and a missing alpha is 1.
const weft_stage *weft_add_channel_conversion(weft_builder *builder, const weft_stage *input,
                                              int channels);

// The same pixels, in a buffer that keeps all their rows from one band to the next.
const weft_stage *weft_add_persistent_copy(weft_builder *builder, const weft_stage *input);

// Averaging happens between these two, so that hidden color has no weight. Without alpha they
// add nothing.
const weft_stage *weft_add_premultiply(weft_builder *builder, const weft_stage *input);
const weft_stage *weft_add_unpremultiply(weft_builder *builder, const weft_stage *input);

// The luminance, and alpha if there is any.
const weft_stage *weft_add_grayscale(weft_builder *builder, const weft_stage *input);

// The image laid over an opaque color.
const weft_stage *weft_add_flatten(weft_builder *builder, const weft_stage *input,
                                   const float background[3]);

// For filters that would take an extra band for alpha: the color channels alone (the input itself,
// if it has no extra band); the band alone; and the colors of one stage with a gray stage of the
// same size as their extra band.
const weft_stage *weft_add_without_extra_band(weft_builder *builder, const weft_stage *input);
const weft_stage *weft_add_extra_band_as_gray(weft_builder *builder, const weft_stage *input);
const weft_stage *weft_add_with_extra_band(weft_builder *builder, const weft_stage *colors,
                                           const weft_stage *band);

// The channel count of an image with color, and with alpha if `channels` has it.
static inline int weft_channels_add_color(int channels) {
    return channels < 3 ? channels + 2 : channels;
}

static inline int weft_channels_add_alpha(int channels) {
    return channels + !weft_has_alpha(channels);
}

// The channel count of an image that can also show an RGBA color.
static inline int weft_channels_for_background(int channels, const float color[4]) {
    if (color[0] != color[1] || color[1] != color[2])
        channels = weft_channels_add_color(channels);
    return color[3] < 1 ? weft_channels_add_alpha(channels) : channels;
}

// --- Constant images (plan/constant_images.c)

// The plan holds on to `image`, instead of copying it.
const weft_stage *weft_add_constant_image(weft_builder *builder, weft_shared_image *image,
                                          weft_bytes profile);

// The same values under another profile, which must not be empty.
const weft_stage *weft_assign_profile(weft_builder *builder, const weft_stage *input, int channels,
                                      weft_bytes profile);

// --- Moving pixels (plan/remaps.c)

typedef enum weft_border {
    WEFT_BORDER_REPEAT, // aaa|abc
    WEFT_BORDER_MIRROR, // dcb|abcd
    WEFT_BORDER_WRAP,
    WEFT_BORDER_ZERO,
} weft_border;

// The rectangle must lie within the input.
const weft_stage *weft_add_view(weft_builder *builder, const weft_stage *input, const int offset[2],
                                const int size[2]);

// The sizes are the counts of `remap->indices`.
const weft_stage *weft_add_remap(weft_builder *builder, const weft_stage *input,
                                 const weft_remap *remap);

// Undoes an EXIF orientation of 1 to 8: 2 and 4 flip, and 6, 3 and 8 rotate clockwise.
const weft_stage *weft_add_orientation(weft_builder *builder, const weft_stage *input,
                                       int orientation);

// Adds margins. `background` is RGBA in place of WEFT_BORDER_ZERO's zeros, or nullptr, and adds
// the channels that it needs. Negative margins cut pixels off.
const weft_stage *weft_add_padding(weft_builder *builder, const weft_stage *input,
                                   const int before[2], const int after[2], weft_border border,
                                   const float *background);

// --- Sampling (plan/warps.c)

// Weights color by alpha. `background` is RGBA, lies all around the input, and adds the channels
// that it needs.
const weft_stage *weft_add_warp(weft_builder *builder, const weft_stage *input, const int size[2],
                                const weft_warp *warp, const float background[4]);

// --- Neighborhoods

typedef struct weft_window {
    int radius[2];
    weft_border border;
    bool averages;          // color is weighted by alpha
    weft_function function; // takes a `window` for its input (kernels/pixel.cl)
} weft_window;

const weft_stage *weft_add_window(weft_builder *builder, const weft_stage *input,
                                  const weft_window *window);

// A kernel along one axis: position i is the average of the input around first + i * step,
// weighted by `shape` of the distance over `scale`. Input pixel j lies at j.
typedef struct weft_sampling {
    int size;
    double first, step;
    double (*shape)(double distance);
    double scale;          // a negative one mirrors the shape
    double support_radius; // in input pixels; further ones have no weight
    bool enlarges;         // whatever the image's size; schedules compile this in
    double spread;         // half of each input pixel lies this far on either side of its position
} weft_sampling;

// Each averages along both axes in turn, and weights color by alpha.
const weft_stage *weft_add_resample(weft_builder *builder, const weft_stage *input,
                                    const weft_sampling sampling[2], weft_border border);
const weft_stage *weft_add_blur(weft_builder *builder, const weft_stage *input,
                                double (*shape)(double distance), double scale, int radius,
                                weft_border border);

// As weft_add_resample, but it may shrink a source before that is oriented
// (plan/deferred_orientation.c).
const weft_stage *weft_add_resample_before_orientation(weft_builder *builder,
                                                       const weft_stage *input,
                                                       const weft_sampling sampling[2],
                                                       weft_border border);

// The mean, minimum or maximum of each channel over a square, in a time that hardly depends on its
// size. A mean weights color by alpha.
const weft_stage *weft_add_sliding_window(weft_builder *builder, const weft_stage *input,
                                          weft_reduce_op op, int radius, weft_border border);

// --- Tile kernels (plan/tile_kernels.c), for what no stage that fuses can do, or not as fast

typedef struct weft_tile_kernel_call {
    weft_function function; // takes a `tile_task` for its input (kernels/tile_kernel.cl)
    weft_tile_kernel tiling;
    int radius;
    weft_border border;
    // If set, the input and the result are plain samples of this type, which it may access itself.
    // It is required if `routine.whole` is set.
    weft_sample sample;
    int width; // of the result, if that is not the input's
} weft_tile_kernel_call;

const weft_stage *weft_add_tile_kernel(weft_builder *builder, const weft_stage *input,
                                       const weft_tile_kernel_call *call);

// WEFT_UNORM8 or WEFT_UNORM16 if the stage's pixels are known to fit it exactly, else WEFT_FLOAT.
weft_sample weft_stage_get_narrowest_sample(const weft_stage *stage);

// --- Histograms (plan/reductions.c)

// Counts the input's pixels that are not fully transparent, and has `function` make a table of each
// histogram (kernels/reduce.cl). A point function that has the result among its inputs gets the
// tables for it, as `global const uchar *`. The grid is cut down to at most a cell for each pixel.
const weft_stage *weft_add_reduction(weft_builder *builder, const weft_stage *input,
                                     const weft_reduction *reduction,
                                     const weft_function *function);

// The fewest levels that count the stage's values as WEFT_LEVELS_UNBOUNDED would.
int weft_stage_get_level_count(const weft_stage *stage);

// --- External kernels (plan/external_kernels.c)

// The kernel sees RGBA floats, and the first `channels` that make sense are kept of its result.
const weft_stage *weft_add_external_kernel(weft_builder *builder, const weft_stage *input,
                                           int channels, const weft_external_kernel *kernel);

// --- For the files of this module

// A stage of `kind` that has the size and channels of its one input. It is not yet added.
weft_stage weft_make_unary_stage(weft_stage_kind kind, const weft_stage *input);

// A point stage that passes its input on. It is not yet added.
weft_stage weft_make_identity_stage(const weft_stage *input);

// Deep copies.
weft_bytes weft_builder_copy_bytes(weft_builder *builder, weft_bytes bytes);
const char *weft_builder_copy_string(weft_builder *builder, const char *string);
weft_floats weft_builder_copy_floats(weft_builder *builder, weft_floats floats);
weft_function weft_builder_copy_function(weft_builder *builder, const weft_function *function);

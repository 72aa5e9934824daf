// What the filters share.
#pragma once

#include "../kernels/power.h"
#include "plan/builder.h"
#include "registry.h"

// --- Parameters (params.c)

// The bound on parameters that have no natural one.
#define WEFT_PARAM_LIMIT 1e6

extern const char *const weft_border_names[]; // in the order of weft_border

#define WEFT_BORDER_PARAM                                                                          \
    {"border", WEFT_PARAM_CHOICE, "what lies beyond the image's edge", "\"repeat\"",               \
     .choices = weft_border_names}

// Beyond this radius, the rows of a square window exceed any cache.
enum { WEFT_MAX_WINDOW_RADIUS = 255 };

#define WEFT_RADIUS_PARAM(fallback, max_radius)                                                    \
    {"radius", WEFT_PARAM_INTEGER, "how far the square reaches from its centre, in pixels",        \
     fallback, .max = (max_radius)}

#define WEFT_BACKGROUND_PARAM                                                                      \
    {"background", WEFT_PARAM_COLOUR,                                                              \
     "what fills new areas, adding colour or alpha if it must; by default black, or "              \
     "transparent in an image with alpha",                                                         \
     .optional = true}

static inline weft_border weft_node_get_border(const weft_node *node) {
    return (weft_border)weft_node_get_value(node, "border")->choice;
}

static inline int weft_node_get_integer(const weft_node *node, const char *name) {
    return (int)weft_node_get_number(node, name);
}

static inline bool weft_node_has_value(const weft_node *node, const char *name) {
    return weft_node_get_value(node, name)->is_present;
}

// A color parameter as samples of `image`. A name or a hexadecimal code is converted from sRGB.
void weft_value_get_color(weft_builder *builder, const weft_value *value, const weft_stage *image,
                          float rgba[4]);

// The same for WEFT_BACKGROUND_PARAM, with its default.
void weft_node_get_background(weft_builder *builder, const weft_node *node, const weft_stage *input,
                              float background[4]);

// Fails the builder if the parameter `name` lies far beyond `max_magnitude`, as a value on a scale
// of 0 to 255 does. A floating-point image has no known range, and passes.
void weft_check_sample_scale(weft_builder *builder, const weft_stage *input, const char *name,
                             double value, double max_magnitude);

// The same for a number that is compared with the input's samples.
void weft_check_sample_param(weft_builder *builder, const weft_node *node, const weft_stage *input,
                             const char *name);

// The same for an "offset" that is added to `gain` times the input. It is checked only if the
// result is clamped at once, since a later node may undo it.
void weft_check_offset(weft_builder *builder, const weft_node *node, const weft_stage *input,
                       double offset, double gain);

// Fails the builder because a dimension of the result exceeds WEFT_MAX_DIMENSION.
const weft_stage *weft_reject_size(weft_builder *builder, double width, double height);

// --- Named files (node_file.c)

// Passes the contents of the node's "file", which a NUL follows, to `parse`, and names the file in
// any failure. The contents are valid only during that call.
typedef weft_status weft_file_parser(weft_node *node, weft_bytes file, weft_arena *arena,
                                     weft_error *error);
weft_status weft_node_read_file(weft_node *node, size_t max_size, weft_file_parser *parse,
                                weft_arena *arena, weft_error *error);

// --- Error gains and magnitudes (error_bounds.c)

double weft_get_unit_gain(const weft_node *node);
// The magnitude of the parameter "amount", but at least 1.
double weft_get_amount_gain(const weft_node *node);

// For a result within 0..1.
double weft_get_unit_magnitude(const weft_node *node, double input_magnitude);
// For a result within the input's range.
double weft_get_input_magnitude(const weft_node *node, double input_magnitude);
// For a function that maps 0..1 to 0..1, and is unbounded outside.
double weft_get_curve_magnitude(const weft_node *node, double input_magnitude);

// --- Blending (blend.c)

extern const char *const weft_blend_modes[];

#define WEFT_BLEND_PARAMS                                                                          \
    {"mode", WEFT_PARAM_CHOICE, "how the colours combine", "\"normal\"",                           \
     .choices = weft_blend_modes},                                                                 \
        {"opacity", WEFT_PARAM_NUMBER, "how much of top shows", "1", .max = 1}

// Composites `top` over `base` according to the node's WEFT_BLEND_PARAMS. `top` must have no
// extra band, and `base` keeps its own.
const weft_stage *weft_add_blend(weft_builder *builder, const weft_node *node,
                                 const weft_stage *base, const weft_stage *top);
double weft_get_blend_gain(const weft_node *node);
double weft_get_blend_magnitude(const weft_node *node, double input_magnitude);

// --- Tone and color

// `count` structs of floats, as a function's table.
#define WEFT_STRUCT_TABLE(structs, count)                                                          \
    {(const float *)(structs), (int)((count) * sizeof *(structs) / sizeof(float))}

// The table that gives scale * v ^ exponent, and a function of kernels/power.cl that takes it.
power_table weft_tabulate_power(double exponent, double scale);
const weft_stage *weft_add_power(weft_builder *builder, const weft_stage *input,
                                 const char *function, double exponent, double scale);

// From samples to linear light and back, by the transfer function of the input's profile, or of
// `profile`. The result keeps the input's profile.
const weft_stage *weft_add_transfer_decoding(weft_builder *builder, const weft_stage *input);
const weft_stage *weft_add_transfer_encoding(weft_builder *builder, const weft_stage *input,
                                             weft_bytes profile);

// Three rows, each with the weights of red, green and blue, and an offset.
const weft_stage *weft_add_color_matrix(weft_builder *builder, const weft_stage *input,
                                        const float rows[12]);

// v * gains[c] + offsets[c] for each channel of RGBA, yielding `channels` channels.
const weft_stage *weft_add_gains(weft_builder *builder, const weft_stage *input, int channels,
                                 const float gains[4], const float offsets[4]);

// A function of kernels/lookup.cl, whose table has `size` entries along each axis.
const weft_stage *weft_add_lookup(weft_builder *builder, const weft_stage *input, int channels,
                                  const char *function, int size, weft_floats table);

// The input, converted to `profile`.
const weft_stage *weft_add_profile_conversion(weft_builder *builder, const weft_stage *input,
                                              weft_bytes profile);

// `threshold` at the level that Otsu's method finds. `max_magnitude` bounds the input's samples.
const weft_stage *weft_add_otsu_threshold(weft_builder *builder, const weft_stage *input,
                                          double max_magnitude);

// --- Resampling

// A Gaussian blur. Unless `exact`, a wide one takes a time that does not depend on `sigma`.
const weft_stage *weft_add_gaussian(weft_builder *builder, const weft_stage *input, double sigma,
                                    weft_border border, bool exact);

// The input resized by a factor, with lanczos3.
const weft_stage *weft_add_scale(weft_builder *builder, const weft_stage *input, double scale);

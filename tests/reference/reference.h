// Every filter again, straight from its definition and in double precision. It shares nothing with
// the engine but the parsed graph.
#pragma once

#include "graph/graph.h"

#include <assert.h>

// Always RGBA: gray has r == g == b, and an image without alpha has a == 1.
typedef struct reference_image {
    int width, height, channels;
    double *values;
    bool is_8_bit; // set for a source with 8-bit samples
} reference_image;

reference_image image_create(int width, int height, int channels);
reference_image image_copy(const reference_image *from);

static inline double *get_pixel(const reference_image *p, int x, int y) {
    assert(p->values);
    return p->values + 4 * ((size_t)y * p->width + x);
}

static inline bool image_has_alpha(const reference_image *p) {
    return p->channels % 2 == 0;
}

// NOLINTBEGIN(bugprone-macro-parentheses): x and y are declared here
#define FOR_EACH_PIXEL(p, x, y)                                                                    \
    for (int y = 0; y < (p)->height; y++)                                                          \
        for (int x = 0; x < (p)->width; x++)
// NOLINTEND(bugprone-macro-parentheses)

typedef struct filter_call {
    const weft_node *node;
    const reference_image *inputs[WEFT_MAX_INPUTS]; // nullptr where left out
    // 0, or plus or minus what float arithmetic may be off by. A filter with a jump or an infinite
    // slope adds it there, and either side is then accepted.
    double epsilon;
    bool source_is_8_bit;
} filter_call;

static inline double get_number(const filter_call *c, const char *name) {
    return weft_node_get_number(c->node, name);
}

// A list's, a matrix's or a color's numbers; nullptr if it is left out.
static inline const double *get_numbers(const filter_call *c, const char *name) {
    return weft_node_get_value(c->node, name)->numbers;
}

static inline int get_count(const filter_call *c, const char *name) {
    return weft_node_get_value(c->node, name)->count;
}

static inline double clamp_to_unit(double v) {
    return v < 0 ? 0 : v > 1 ? 1 : v;
}

static inline bool is_gray(const double *rgb) {
    return rgb[0] == rgb[1] && rgb[0] == rgb[2];
}

// Whether the choice `name` is `choice`.
bool is_choice(const filter_call *c, const char *name, const char *choice);

// The pixel at any position, by the node's border if it has one.
const double *get_bordered_pixel(const filter_call *c, const reference_image *p, int x, int y);

// The pixel at any position, with `color` all around the image.
const double *get_pixel_or_color(const reference_image *p, int x, int y, const double *color);

// Fills in the node's background, and returns the first input's channel count beside it.
int get_background(const filter_call *c, double rgba[4]);

// The node's resampling kernel, at a distance.
double get_kernel_weight(const filter_call *c, double signed_x);

// Multiplies color by alpha, or divides it again, in place.
void premultiply_image(reference_image *p);
void unpremultiply_image(reference_image *p);

// `weights` has 2 * down + 1 rows of 2 * across + 1.
reference_image correlate_image(const filter_call *c, const reference_image *in,
                                const double *weights, int x_radius, int y_radius);
reference_image blur_gaussian(const filter_call *c, const reference_image *from, double sigma);

double decode_srgb(double v);
double encode_srgb(double v);

typedef struct test_case {
    const char *chain;
    double tolerance;   // in levels of 255 beyond the usual bound, for a documented approximation
    const char *format; // of the source, where the code path depends on it; else nullptr

} test_case;

typedef struct filter_reference {
    const char *filter;
    const test_case
        *test_cases; // between them, they reach every branch of the filter; a nullptr chain ends
    reference_image (*compute)(const filter_call *c); // returns a zeroed image to reject the input
    double (*tone)(const filter_call *c,
                   double v); // in place of `compute`: maps each color channel
} filter_reference;

#define TEST_CASES(...)                                                                            \
    (const test_case[]) {                                                                          \
        __VA_ARGS__, {0}                                                                           \
    }

// Each file of references has a table, which ends with a nullptr filter.
extern const filter_reference *const reference_tables[];

// nullptr if the filter has none.
const filter_reference *reference_find(const char *filter);

// Computes every output of `graph`. False, with no outputs, if a filter rejects its input.
bool reference_run(const weft_graph *graph, const reference_image *source, double epsilon,
                   reference_image *outputs);

// The first input with `map` applied to each pixel.
reference_image map_pixels(const filter_call *c, int channels,
                           void (*map)(const filter_call *c, double *rgba));

// The channel count of the first input with color added.
static inline int get_channels_with_color(const filter_call *c) {
    return image_has_alpha(c->inputs[0]) ? 4 : 3;
}

static inline double get_luminance(const double *rgb) {
    return 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2];
}

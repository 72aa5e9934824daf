// The types and functions in which filters are written, independently of the schedule.
//
// Select between lanes with ?:, never with `if`. Lanes past an image's edge hold undefined values,
// so an index computed from one must be clamped; lane_clamp maps NaN to its lower bound.
//
// A window function reads its input through tap(window, dx, dy), or tap_pixel for all channels.
// Each schedule defines those.

typedef LANE_OF(float) lane;
typedef LANE_OF(int) int_lane;
typedef LANE_OF(uint) uint_lane;

// Gives access to individual lanes, in a FOR_EACH_LANE loop.
typedef union {
    lane all;
    float at[LANES];
} lane_array;

#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

// Gray has r == g == b, and an image without alpha has a == 1. The compiler eliminates the
// redundant computations.
typedef struct {
    lane r, g, b, a;
} pixel;

INLINE lane lane_min(lane a, lane b) {
    return a < b ? a : b;
}

INLINE lane lane_max(lane a, lane b) {
    return a > b ? a : b;
}

INLINE lane lane_clamp(lane v, lane low, lane high) {
    return lane_min(lane_max(v, low), high);
}

INLINE lane lane_abs(lane v) {
    return LANE_OF(as_float)(LANE_OF(as_int)(v) & 0x7fffffff);
}

INLINE int int_min(int a, int b) {
    return a < b ? a : b;
}

INLINE int int_max(int a, int b) {
    return a > b ? a : b;
}

INLINE int int_clamp(int v, int low, int high) {
    return int_min(int_max(v, low), high);
}

INLINE lane get_lane_positions(int x) {
    return CONVERT(float, x + LANE_INDEX);
}

// A pixel's channels in the storage order of an image with 1 to 4 channels.
typedef struct {
    lane at[4];
} planes;

#define FOR_EACH_CHANNEL(c, channels)                                                              \
    UNROLLED                                                                                       \
    for (int c = 0; c < 4; c++)                                                                    \
        if (c < (channels))

INLINE planes to_planes(pixel p, int channels) {
    return (planes){{p.r, channels == 2 ? p.a : p.g, p.b, p.a}};
}

INLINE pixel from_planes(planes p, int channels) {
    return (pixel){p.at[0], p.at[channels < 3 ? 0 : 1], p.at[channels < 3 ? 0 : 2],
                   channels % 2 ? (lane)1 : p.at[channels - 1]};
}

INLINE pixel convert_channel_count(pixel p, int channels) {
    return from_planes(to_planes(p, channels), channels);
}

INLINE pixel add_weighted(pixel sum, pixel p, lane weight) {
    return (pixel){sum.r + p.r * weight, sum.g + p.g * weight, sum.b + p.b * weight,
                   sum.a + p.a * weight};
}

// `p`, but `background` wherever `index` is negative.
INLINE pixel select_background(pixel p, int_lane index, global const float *background) {
    return (pixel){index < 0 ? (lane)background[0] : p.r, index < 0 ? (lane)background[1] : p.g,
                   index < 0 ? (lane)background[2] : p.b, index < 0 ? (lane)background[3] : p.a};
}

// The input position of a remap index. A negative index
// i means the background, near position i.
INLINE int decode_remap_index(int index) {
    return index < 0 ? ~index : index;
}

// The point functions that the planner inserts.

INLINE pixel pass_through_pixel(pixel p) {
    return p;
}

INLINE pixel premultiply_pixel_alpha(pixel p) {
    return (pixel){p.r * p.a, p.g * p.a, p.b * p.a, p.a};
}

INLINE pixel unpremultiply_pixel_alpha(pixel p) {
    lane inverse = lane_abs(p.a) > 1e-12f ? 1 / p.a : (lane)0;
    return (pixel){p.r * inverse, p.g * inverse, p.b * inverse, p.a};
}

// A premultiplied pixel as if its color and alpha had been clamped first. Compositors overflow on
// color that exceeds alpha.
INLINE pixel clamp_color_to_alpha(pixel p) {
    lane scale = 1 / lane_max(p.a, 1);
    return (pixel){lane_min(p.r, p.a) * scale, lane_min(p.g, p.a) * scale,
                   lane_min(p.b, p.a) * scale, p.a};
}

INLINE lane luminance(pixel p) {
    return 0.2126f * p.r + 0.7152f * p.g + 0.0722f * p.b;
}

INLINE pixel to_gray(pixel p) {
    lane gray = luminance(p);
    return (pixel){gray, gray, gray, p.a};
}

INLINE pixel flatten_pixel_alpha(pixel p, float r, float g, float b) {
    lane a = lane_clamp(p.a, 0, 1);
    return (pixel){r + (lane_clamp(p.r, 0, 1) - r) * a, g + (lane_clamp(p.g, 0, 1) - g) * a,
                   b + (lane_clamp(p.b, 0, 1) - b) * a, 1};
}

// Sampling at the positions that a matrix gives (core/plan/warps.c).
#include "sampling.cl"
#include "warp_settings.h"

// A sum of two floats, which has more precision than one.
typedef struct {
    lane coarse, fine;
} split_float;

// The first tap and the tap weights along one axis.
typedef struct {
    int_lane first;
    lane weights[4];
} footprint;

INLINE split_float apply_matrix_row(global const warp_settings *warp, int row, lane x, float y) {
    global const float *coarse = warp->rows[row][0], *fine = warp->rows[row][1];
    return (split_float){coarse[0] * x + (coarse[1] * y + coarse[2]),
                         fine[0] * x + (fine[1] * y + fine[2])};
}

// For numbers below 2^22. Larger ones stay large, which is all that matters here.
INLINE lane round_to_integer(lane v) {
    return (v + 12582912.0f) - 12582912.0f;
}

// Positions with a depth of 0 or less are mapped far outside the image.
INLINE split_float divide_by_depth(split_float v, split_float depth) {
    lane inverse = 1 / (depth.coarse + depth.fine);
    lane integer = round_to_integer((v.coarse + v.fine) * inverse);
    // With only 8 digits of the depth, its product with `integer` is exact.
    lane truncated_depth = LANE_OF(as_float)(LANE_OF(as_int)(depth.coarse) & -65536);
    lane remainder = (v.coarse - integer * truncated_depth) +
                     (v.fine - integer * (depth.coarse - truncated_depth + depth.fine));
    return (split_float){inverse > 0 ? integer : (lane)-1e6f,
                         inverse > 0 ? remainder * inverse : (lane)0};
}

// One tap takes the nearest pixel, two are linear, and four are Catmull-Rom.
INLINE footprint get_footprint(split_float position, int taps, int size) {
    lane integer = round_to_integer(position.coarse + position.fine);
    lane t = (position.coarse - integer) + position.fine + (taps == 1 ? 0.5f : 0);
    lane carry = t < 0 ? (lane)-1 : t >= 1 ? (lane)1 : (lane)0;
    int_lane first = CONVERT(int, lane_clamp(integer + carry, -4, size + 4)) - (taps == 4);
    t = lane_clamp(t - carry, 0, 1);
    lane s = 1 - t;
    if (taps < 4)
        return (footprint){first, {taps == 1 ? (lane)1 : s, t}};
    return (footprint){first,
                       {-0.5f * t * s * s, 1 + (1.5f * t - 2.5f) * t * t,
                        1 + (1.5f * s - 2.5f) * s * s, -0.5f * s * t * t}};
}

INLINE pixel premultiply_if_averaged(pixel p, int taps) {
    return taps > 1 ? premultiply_pixel_alpha(p) : p;
}

INLINE pixel interpolate_interior(sampled_image in, footprint horizontal, footprint vertical,
                                  int taps) {
    strip_address offsets;
    locate_strip(&offsets, in, horizontal.first, vertical.first);
    if (taps == 1)
        return normalize_stored_samples(in, load_strip(in, &offsets, 0, 1).at[0], false);
    pixel sum = {0};
    FOR_EACH_CHANNEL (j, taps) {
        pixel_strip strip = load_strip(in, &offsets, j, taps);
        FOR_EACH_CHANNEL (i, taps) {
            pixel p = strip.at[i];
            lane weight = horizontal.weights[i] * vertical.weights[j] * p.a;
            sum = add_weighted(sum, (pixel){p.r, p.g, p.b, 1}, weight);
        }
    }
    return normalize_stored_samples(in, sum, true);
}

INLINE int_lane clamp_index(int_lane i, int size) {
    return i < 0 ? (int_lane)0 : i < size ? i : (int_lane)(size - 1);
}

INLINE lane get_weight(footprint axis, int i) {
    return i == 0   ? axis.weights[0]
           : i == 1 ? axis.weights[1]
           : i == 2 ? axis.weights[2]
                    : axis.weights[3];
}

INLINE pixel interpolate_at_edge(sampled_image in, footprint horizontal, footprint vertical,
                                 int taps, global const float *background) {
    pixel sum = {0};
    ROLLED
    for (int k = 0; k < taps * taps; k++) {
        int_lane x = horizontal.first + k % taps, y = vertical.first + k / taps;
        pixel p = gather_samples(in, clamp_index(x, in.width), clamp_index(y, in.height));
        p = normalize_stored_samples(in, p, false);
        p = select_background(p, x | y | (in.width - 1 - x) | (in.height - 1 - y), background);
        sum = add_weighted(sum, premultiply_if_averaged(p, taps),
                           get_weight(horizontal, k % taps) * get_weight(vertical, k / taps));
    }
    return sum;
}

// With more than one tap, the result is premultiplied.
INLINE pixel interpolate(sampled_image in, split_float u, split_float v, int taps,
                         global const float *background) {
    footprint horizontal = get_footprint(u, taps, in.width),
              vertical = get_footprint(v, taps, in.height);

    int_lane left = horizontal.first, top = vertical.first;
    int size = in.channels * in.sample_size, overread = (STRIP_OVERREAD + size - 1) / size;
    if (is_true_in_all_lanes(
            (left | top | (in.width - taps - overread - left) | (in.height - taps - top)) >= 0))
        return interpolate_interior(in, horizontal, vertical, taps);
    if (is_true_in_all_lanes(((left + taps - 1) | (top + taps - 1) | (in.width - 1 - left) |
                              (in.height - 1 - top)) < 0))
        return premultiply_if_averaged(select_background((pixel){0}, -1, background), taps);
    return interpolate_at_edge(in, horizontal, vertical, taps, background);
}

INLINE split_float get_input_coordinate(global const warp_settings *warp, int axis, lane x, float y,
                                        bool perspective) {
    split_float numerator = apply_matrix_row(warp, axis, x, y);
    return perspective ? divide_by_depth(numerator, apply_matrix_row(warp, 2, x, y)) : numerator;
}

INLINE pixel warp_interpolated(sampled_image in, lane x, float y, int taps, bool perspective,
                               global const float *table) {
    global const warp_settings *warp = (global const warp_settings *)table;
    x = lane_min(x, warp->last_x); // further lanes could reach rows that are not in memory
    return interpolate(in, get_input_coordinate(warp, 0, x, y, perspective),
                       get_input_coordinate(warp, 1, x, y, perspective), taps, warp->background);
}

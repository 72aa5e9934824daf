// A warp that shrinks. Each result is a triangle-weighted mean of interpolated samples, which lie
// along the result's axes, one input pixel apart and within one result pixel of the center.
#include "warp.cl"
#include "warp_antialiased.h"

// Samples on each side of the center. Beyond it, they are spaced more widely.
#define MAX_FILTER_RADIUS 64

// The derivatives of the input position, and of the logarithm of the depth, along a result axis.
typedef struct {
    lane u, v, depth;
} warp_derivatives;

typedef struct {
    lane radius; // in samples
    lane step;   // in result pixels
} filter_axis;

INLINE float get_matrix_entry(global const warp_settings *warp, int row, int column) {
    return warp->rows[row][0][column] + warp->rows[row][1][column];
}

INLINE warp_derivatives get_derivatives(global const warp_settings *warp, int axis, lane u, lane v,
                                        lane inverse_depth) {
    lane depth = get_matrix_entry(warp, 2, axis) * inverse_depth;
    return (warp_derivatives){get_matrix_entry(warp, 0, axis) * inverse_depth - u * depth,
                              get_matrix_entry(warp, 1, axis) * inverse_depth - v * depth, depth};
}

// The width grows continuously from 1, which is a single sample, until it equals the scale.
INLINE filter_axis get_filter_axis(warp_derivatives along, int_lane is_background) {
    lane scale = lane_clamp(sqrt(along.u * along.u + along.v * along.v), 1, 1e30f);
    lane width = lane_clamp(1 + 2 * (scale - WARP_MAX_UNFILTERED_SCALE), 1, scale);
    lane radius = lane_min(width, MAX_FILTER_RADIUS);
    return (filter_axis){is_background ? (lane)1 : radius, width / (radius * scale)};
}

// The index of the last sample that has weight in any lane.
INLINE int get_last_sample(filter_axis axis) {
    lane_array radii = {axis.radius};
    float max_radius = 1;
    FOR_EACH_LANE (i)
        max_radius = radii.at[i] > max_radius ? radii.at[i] : max_radius;
    return (int)max_radius - ((int)max_radius == max_radius);
}

// While the depth changes by less than half, no sample is further away than twice the derivatives.
INLINE int_lane misses_input(lane position, lane x_derivative, lane y_derivative, int size) {
    lane margin = 2 * (lane_abs(x_derivative) + lane_abs(y_derivative)) + 2;
    return (position < -margin) | (position > size + margin);
}

// The result is premultiplied.
INLINE pixel warp_antialiased(sampled_image in, lane x, float y, int taps, bool perspective,
                              global const float *table) {
    global const warp_settings *warp = (global const warp_settings *)table;
    x = lane_min(x, warp->last_x);
    const split_float u = get_input_coordinate(warp, 0, x, y, perspective),
                      v = get_input_coordinate(warp, 1, x, y, perspective);
    const split_float depth = apply_matrix_row(warp, 2, x, y);
    const lane center_depth = depth.coarse + depth.fine, center_u = u.coarse + u.fine,
               center_v = v.coarse + v.fine;
    const lane inverse_depth = center_depth > 1e-20f ? 1 / center_depth : (lane)0;
    const warp_derivatives by_x = get_derivatives(warp, 0, center_u, center_v, inverse_depth),
                           by_y = get_derivatives(warp, 1, center_u, center_v, inverse_depth);
    const int_lane is_background = (lane_abs(by_x.depth) + lane_abs(by_y.depth) < 0.5f) &
                                   (misses_input(center_u, by_x.u, by_y.u, in.width) |
                                    misses_input(center_v, by_x.v, by_y.v, in.height));
    const filter_axis horizontal = get_filter_axis(by_x, is_background),
                      vertical = get_filter_axis(by_y, is_background);
    const int last_column = get_last_sample(horizontal), last_row = get_last_sample(vertical);

    pixel sum = {0};
    lane total_weight = 0;
    ROLLED
    for (int row = -last_row; row <= last_row; row++) {
        const lane y_weight = lane_max(vertical.radius - int_max(row, -row), 0);
        const lane dy = y_weight > 0 ? row * vertical.step : (lane)0;
        ROLLED
        for (int column = -last_column; column <= last_column; column++) {
            const lane x_weight = lane_max(horizontal.radius - int_max(column, -column), 0);
            const lane dx = x_weight > 0 ? column * horizontal.step : (lane)0;
            const lane relative_depth =
                perspective ? 1 + by_x.depth * dx + by_y.depth * dy : (lane)1;
            const lane du = (by_x.u * dx + by_y.u * dy) / relative_depth,
                       dv = (by_x.v * dx + by_y.v * dy) / relative_depth;
            const split_float sample_u = {u.coarse,
                                          relative_depth > 0 ? u.fine + du : -1e6f - u.coarse};
            const split_float sample_v = {v.coarse, relative_depth > 0 ? v.fine + dv : v.fine};
            sum = add_weighted(sum, interpolate(in, sample_u, sample_v, taps, warp->background),
                               x_weight * y_weight);
            total_weight += x_weight * y_weight;
        }
    }
    return add_weighted((pixel){0}, sum, 1 / total_weight);
}

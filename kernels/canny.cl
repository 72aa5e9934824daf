// Canny's non-maximum suppression: keeps the pixels whose gradient magnitude is a local maximum
// along the gradient's direction.
#include "neighborhood.cl"

// The square of the gradient's magnitude. Its last two bits hold its direction: 0 horizontal,
// 1 down to the right, 2 vertical, and 3 down to the left.
INLINE lane encode_gradient(window w) {
    const float tangent = 0.41421356f; // of 22.5 degrees
    lane x = sobel_x(w), y = sobel_y(w);
    int_lane diagonal = (LANE_OF(as_int)(x * y) >> 30 & 2) | 1; // by the sign
    int_lane direction = lane_abs(x) < tangent * lane_abs(y) ? (int_lane)2 : diagonal;
    direction = lane_abs(y) <= tangent * lane_abs(x) ? (int_lane)0 : direction;
    return LANE_OF(as_float)((LANE_OF(as_int)(x * x + y * y) & ~3) | direction);
}

// Floats that are not negative compare as their bits do.
INLINE int_lane get_gradient_bits(window w, int dx, int dy) {
    return LANE_OF(as_int)(tap(w, dx, dy));
}

// The gradient magnitude of the neighbor at `step` (1 or -1) along `direction`.
INLINE int_lane get_neighbor_magnitude(window w, int_lane direction, int step) {
    int_lane straight =
        direction == 0 ? get_gradient_bits(w, step, 0) : get_gradient_bits(w, 0, step);
    int_lane diagonal =
        direction == 1 ? get_gradient_bits(w, step, step) : get_gradient_bits(w, -step, step);
    return ((direction & 1) == 0 ? straight : diagonal) & ~3;
}

// 1 at a local maximum above `high`, 0.5 at one above `low`, and otherwise 0.
INLINE lane suppress_non_maxima(window w, float low, float high) {
    int_lane direction = get_gradient_bits(w, 0, 0) & 3,
             magnitude = get_gradient_bits(w, 0, 0) & ~3;
    lane strength = magnitude > as_int(high * high) ? (lane)1 : (lane)0.5f;
    return (magnitude > as_int(low * low)) &
                   (magnitude > get_neighbor_magnitude(w, direction, -1)) &
                   (magnitude >= get_neighbor_magnitude(w, direction, 1))
               ? strength
               : (lane)0;
}

// Sharpening, convolution and gradients.

INLINE lane unsharp(lane v, lane blurred, float amount, float threshold) {
    lane detail = v - blurred;
    return lane_abs(detail) >= threshold ? v + amount * detail : v;
}

// Accumulates all channels in one loop, so that each weight is loaded once.
INLINE pixel convolve(window w, int x_radius, int y_radius, bool averages, float scale,
                      global const float *weights) {
    pixel sum = {0};
    ROLLED_ON_CPU
    for (int dy = -y_radius; dy <= y_radius; dy++, weights += 2 * x_radius + 1) {
        pixel row = {0}; // a sum for each row keeps the chains of additions short
        UNROLLED
        for (int dx = -x_radius; dx <= x_radius; dx++)
            row = add_weighted(row, tap_pixel(w, dx, dy), weights[x_radius + dx]);
        sum = add_weighted(sum, row, scale);
    }
    sum.a = averages ? sum.a : tap_pixel(w, 0, 0).a;
    return sum;
}

INLINE lane sobel_x(window w) {
    return (tap(w, 1, -1) - tap(w, -1, 1)) + (tap(w, 1, 1) - tap(w, -1, -1)) +
           2 * (tap(w, 1, 0) - tap(w, -1, 0));
}

INLINE lane sobel_y(window w) {
    return (tap(w, 1, 1) - tap(w, -1, -1)) - (tap(w, 1, -1) - tap(w, -1, 1)) +
           2 * (tap(w, 0, 1) - tap(w, 0, -1));
}

INLINE lane sobel_magnitude(window w) {
    lane x = sobel_x(w), y = sobel_y(w);
    return sqrt(x * x + y * y);
}

INLINE lane laplacian(window w, int diagonals) {
    lane sides = (tap(w, -1, 0) + tap(w, 1, 0)) + (tap(w, 0, -1) + tap(w, 0, 1));
    lane corners = (tap(w, -1, -1) + tap(w, 1, -1)) + (tap(w, -1, 1) + tap(w, 1, 1));
    return diagonals ? sides + corners - 8 * tap(w, 0, 0) : sides - 4 * tap(w, 0, 0);
}

INLINE lane above_mean(lane v, lane mean, float offset) {
    return v > mean - offset ? (lane)1 : (lane)0;
}

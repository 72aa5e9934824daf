// Moves the chroma of YCbCr pixels forward by half a pixel, along each axis whose flag is 1. The
// mean of a pair is then centered on the first of the pair.
INLINE pixel shift_chroma(window w, int shifts_x, int shifts_y) {
    pixel center = tap_pixel(w, 0, 0), mean = {0};
    UNROLLED
    for (int dy = -shifts_y; dy <= 0; dy++)
        UNROLLED
    for (int dx = -shifts_x; dx <= 0; dx++)
        mean = add_weighted(mean, tap_pixel(w, dx, dy), 1.0f / (1 << (shifts_x + shifts_y)));
    return (pixel){center.r, mean.g, mean.b, center.a};
}

INLINE pixel saturation(pixel p, float amount) {
    lane gray = luminance(p) * (1 - amount);
    return (pixel){gray + amount * p.r, gray + amount * p.g, gray + amount * p.b, p.a};
}

INLINE lane apply_color_row(pixel p, global const float *row) {
    return row[3] + row[0] * p.r + row[1] * p.g + row[2] * p.b;
}

INLINE pixel color_matrix(pixel p, global const float *rows) {
    return (pixel){apply_color_row(p, rows), apply_color_row(p, rows + 4),
                   apply_color_row(p, rows + 8), p.a};
}

// u and v run from the image's center, and reach a distance of 1 in its corners.
INLINE lane vignette(lane value, lane x, float y, float u_step, float u_first, float v_step,
                     float v_first, float radius, float steepness, float amount) {
    lane u = x * u_step + u_first;
    float v = y * v_step + v_first;
    lane t = lane_clamp((sqrt(u * u + v * v) - radius) * steepness, 0, 1);
    return value * (1 - amount * t * t * (3 - 2 * t));
}

INLINE lane invert(lane v) {
    return 1 - v;
}

INLINE lane scale_and_offset(lane v, float scale, float offset) {
    return v * scale + offset;
}

INLINE pixel linear(pixel p, float r, float g, float b, float a, float add_r, float add_g,
                    float add_b, float add_a) {
    return (pixel){p.r * r + add_r, p.g * g + add_g, p.b * b + add_b, p.a * a + add_a};
}

INLINE lane threshold(lane v, float level) {
    return v > level ? (lane)1 : (lane)0;
}

INLINE lane posterize(lane v, float steps) {
    return CONVERT(float, CONVERT(int, lane_clamp(v, 0, 1) * steps + 0.5f)) * (1 / steps);
}

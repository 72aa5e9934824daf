// Conversion between the planes of an image and RGB pixels.

// The channels of up to four planes, which have `count0` and so on of them, as one pixel.
INLINE pixel merge_planes(pixel p0, pixel p1, pixel p2, pixel p3, int count0, int count1,
                          int count2, int count3) {
    const int end1 = count0 + count1, end2 = end1 + count2, count = end2 + count3;
    planes merged = {{0}};
    FOR_EACH_CHANNEL (c, count)
        merged.at[c] = c < count0 ? to_planes(p0, count0).at[c]
                       : c < end1 ? to_planes(p1, count1).at[(c - count0) & 3]
                       : c < end2 ? to_planes(p2, count2).at[(c - end1) & 3]
                                  : p3.r;
    return from_planes(merged, count);
}

// `count` of a pixel's `total` channels, from index `first` on.
INLINE pixel select_channels(pixel p, int total, int first, int count) {
    planes selected = {{0}};
    FOR_EACH_CHANNEL (c, count)
        selected.at[c] = to_planes(p, total).at[(first + c) & 3];
    return from_planes(selected, count);
}

INLINE lane apply_affine_row(pixel p, global const float *row) {
    return p.r * row[0] + (p.g * row[1] + (p.b * row[2] + row[3]));
}

// `coefficients` is a weft_channel_transform (core/plan/ycbcr.h).
INLINE pixel transform_channels(pixel p, global const float *coefficients) {
    return (pixel){apply_affine_row(p, coefficients), apply_affine_row(p, coefficients + 4),
                   apply_affine_row(p, coefficients + 8), p.a * coefficients[12]};
}

INLINE pixel clamp_colors(pixel p) {
    return (pixel){lane_clamp(p.r, 0, 1), lane_clamp(p.g, 0, 1), lane_clamp(p.b, 0, 1), p.a};
}

INLINE pixel decode_channels(pixel p, global const float *coefficients) {
    return clamp_colors(transform_channels(p, coefficients));
}

INLINE pixel encode_channels(pixel p, global const float *coefficients) {
    return transform_channels(clamp_colors(p), coefficients);
}

// The value that a 16-bit store turns into a code of `bit_depth` bits, shifted left.
INLINE lane quantize_lane(lane v, int bit_depth, int bit_shift) {
    return CONVERT(float, quantize_to_integer(v, 0, (1 << bit_depth) - 1) << bit_shift) *
           (1.0f / 65535);
}

INLINE pixel quantize_to_bit_depth(pixel p, int bit_depth, int bit_shift) {
    return (pixel){
        quantize_lane(p.r, bit_depth, bit_shift), quantize_lane(p.g, bit_depth, bit_shift),
        quantize_lane(p.b, bit_depth, bit_shift), quantize_lane(p.a, bit_depth, bit_shift)};
}

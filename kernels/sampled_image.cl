// An image with random access. Its samples are uchars, ushorts or floats, in RGBA order.

typedef struct {
    buffer image;
    int width, height, channels, sample_size;
} sampled_image;

// Up to four adjacent pixels of a row.
typedef struct {
    pixel at[4];
} pixel_strip;

// Scales stored samples to the range 0..1.
INLINE pixel normalize_stored_samples(sampled_image in, pixel p, bool is_premultiplied) {
    float scale = in.sample_size == 1 ? 1.0f / 255 : in.sample_size == 2 ? 1.0f / 65535 : 1;
    float alpha = in.channels % 2 ? 1 : scale, color = is_premultiplied ? scale * alpha : scale;
    return (pixel){p.r * color, p.g * color, p.b * color, p.a * alpha};
}

INLINE pixel gather_samples(sampled_image in, int_lane x, int_lane y) {
    union {
        int_lane all;
        int at[LANES];
    } xs = {x}, ys = {y};
    lane_array samples[4] = {{0}};
    ROLLED
    FOR_EACH_LANE (i) {
        global const uchar *address =
            get_pixel_address(in.image, xs.at[i], ys.at[i], in.channels * in.sample_size);
        FOR_EACH_CHANNEL (c, in.channels)
            samples[c].at[i] = in.sample_size == 1   ? address[c]
                               : in.sample_size == 2 ? UNALIGNED_SCALAR(ushort, address + 2 * c)
                                                     : UNALIGNED_SCALAR(float, address + 4 * c);
    }
    return from_planes((planes){{samples[0].all, samples[1].all, samples[2].all, samples[3].all}},
                       in.channels);
}

// Interpolates a subsampled plane at 16 pixels of a row. They lie among one vector of samples.
#include "subsampled_plane.cl"

// The lanes of that vector for pixel `i`, if the first pixel's column has this parity.
#define NEAR_LANE(i, parity) (1 + ((i) + (parity)) / 2)
#define FAR_LANE(i, parity) (NEAR_LANE(i, parity) + ((i) + (parity)) % 2 * 2 - 1)

INLINE int get_first_sample(subsampled_plane plane, int x) {
    return plane.ratio_x == 1 ? x : (x >> 1) - 1;
}

// How many of the vector's samples are used.
INLINE int get_used_sample_count(subsampled_plane plane) {
    return plane.ratio_x == 1 ? LANES : LANES / 2 + 2;
}

// Whether any of `count` samples from index `first` on is outside a row; in one comparison.
INLINE bool is_outside_row(subsampled_plane plane, int first, int count) {
    return (uint)first >= (uint)int_max(plane.width - count + 1, 0);
}

INLINE uchar16 load_jfif_samples(subsampled_plane plane, int x, int row) {
    global const uchar *samples = get_pixel_address(plane.image, 0, row, 1);
    int first = get_first_sample(plane, x);
    if (UNLIKELY(is_outside_row(plane, first, LANES))) {
        union {
            uchar16 all;
            uchar at[LANES];
        } clamped = {(uchar16)0};
        ROLLED
        for (int i = 0; i < get_used_sample_count(plane); i++)
            clamped.at[i] = samples[int_clamp(first + i, 0, plane.width - 1)];
        return clamped.all;
    }
    return UNALIGNED(uchar, samples + first);
}

#if defined(NATIVE_VECTORS) && defined(__AVX2__)
typedef char char32 __attribute__((ext_vector_type(32)));
#define NEAR_AND_FAR_LANES(i, parity) NEAR_LANE(i, parity), FAR_LANE(i, parity)
#define SUM_WEIGHTED_SAMPLES(samples, parity, near_weight, far_weight)                             \
    __builtin_ia32_pmaddubsw256(                                                                   \
        __builtin_astype(SHUFFLE_LANES(samples, samples, NEAR_AND_FAR_LANES, parity), char32),     \
        __builtin_astype((short16)(short)((near_weight) | (far_weight) << 8), char32))
#else
#define SUM_WEIGHTED_SAMPLES(samples, parity, near_weight, far_weight)                             \
    (CONVERT(short, SHUFFLE_BYTE_LANES(samples, NEAR_LANE, parity)) * (short)(near_weight) +       \
     CONVERT(short, SHUFFLE_BYTE_LANES(samples, FAR_LANE, parity)) * (short)(far_weight))
#endif

#ifdef NATIVE_VECTORS
#define SHUFFLE_BYTE_LANES(v, index_macro, n) SHUFFLE_LANES(v, v, index_macro, n)
#else
#define SHUFFLE_BYTE_LANES(v, index_macro, n)                                                      \
    shuffle(v, (uchar16)(EXPAND_16_INDICES(index_macro, n)))
#endif

// A row's contribution to the sum, in sixteenths; `row_weight` is in quarters.
INLINE short16 interpolate_jfif_row(subsampled_plane plane, int x, int row, int row_weight) {
    uchar16 samples = load_jfif_samples(plane, x, row);
    if (plane.ratio_x == 1)
        return CONVERT(short, samples) * (short)(4 * row_weight);
    int far_weight = is_interpolated(plane) ? row_weight : 0;
    int near_weight = 4 * row_weight - far_weight;
    if (x & 1)
        return SUM_WEIGHTED_SAMPLES(samples, 1, near_weight, far_weight);
    return SUM_WEIGHTED_SAMPLES(samples, 0, near_weight, far_weight);
}

INLINE short16 interpolate_jfif(subsampled_plane plane, int x, int y, int zero_level) {
    int near_row = get_near_index(y, plane.ratio_y);
    if (plane.ratio_x == 1 && plane.ratio_y == 1)
        return CONVERT(short, load_jfif_samples(plane, x, y)) - (short)zero_level;
    short16 sum = interpolate_jfif_row(plane, x, near_row, plane.ratio_y == 2 ? 3 : 4);
    if (plane.ratio_y == 2)
        sum += interpolate_jfif_row(
            plane, x, is_interpolated(plane) ? get_far_index(y, 2, plane.height) : near_row, 1);
    int even_bias = get_jfif_rounding_bias(plane, x, y) - 16 * zero_level;
    int odd_bias = get_jfif_rounding_bias(plane, x + 1, y) - 16 * zero_level;
    return (sum + as_short16((uint8)((ushort)even_bias | (uint)odd_bias << 16))) >> (short)4;
}

INLINE pixel upsample_jfif(subsampled_plane plane, int x, int y, int zero_level) {
    lane value = CONVERT(float, interpolate_jfif(plane, x, y, zero_level));
    return (pixel){value, value, value, 1};
}

// The address of the vector of samples. At an edge it is `copy`, filled with clamped samples.
INLINE global const uchar *locate_samples(subsampled_plane plane, int x, int row, int pixel_size,
                                          global uchar *copy) {
    int first = get_first_sample(plane, x);
    int load_length = pixel_size == 3 ? 2 * LANES : LANES; // a 3-byte pixel load overreads
    if (!UNLIKELY(is_outside_row(plane, first, load_length)))
        return get_pixel_address(plane.image, first, row, pixel_size);
    ROLLED
    for (int i = 0; i < get_used_sample_count(plane); i++) {
        global const uchar *sample = get_pixel_address(
            plane.image, int_clamp(first + i, 0, plane.width - 1), row, pixel_size);
        UNROLLED
        for (int k = 0; k < pixel_size; k++)
            copy[i * pixel_size + k] = sample[k];
    }
    return copy;
}

INLINE lane interpolate_lanes(lane v, int x, lane far_weight) {
    lane near = x & 1 ? SHUFFLE_LANES(v, v, NEAR_LANE, 1) : SHUFFLE_LANES(v, v, NEAR_LANE, 0);
    lane far = x & 1 ? SHUFFLE_LANES(v, v, FAR_LANE, 1) : SHUFFLE_LANES(v, v, FAR_LANE, 0);
    return near + (far - near) * far_weight;
}

// From the vectors of samples of the nearer and the farther row.
INLINE pixel interpolate_vectors(subsampled_plane plane, int x, int y, pixel near, pixel far) {
    pixel p =
        plane.ratio_y == 1 ? near : interpolate_pixels(near, far, plane.far_weights[2 + (y & 1)]);
    if (plane.ratio_x == 1)
        return p;
    lane weight =
        (LANE_INDEX & 1) == 0 ? (lane)plane.far_weights[x & 1] : (lane)plane.far_weights[~x & 1];
    return (pixel){interpolate_lanes(p.r, x, weight), interpolate_lanes(p.g, x, weight),
                   interpolate_lanes(p.b, x, weight), interpolate_lanes(p.a, x, weight)};
}

#define DECLARE_UPSAMPLED(name, plane, x, y, load, pixel_size, bounce_buffer)                      \
    const subsampled_plane name##_plane = plane;                                                   \
    const pixel name##_near = load(locate_samples(                                                 \
        name##_plane, x, get_near_index(y, name##_plane.ratio_y), pixel_size, bounce_buffer));     \
    const pixel name##_far = load(locate_samples(                                                  \
        name##_plane, x, get_far_index(y, name##_plane.ratio_y, name##_plane.height), pixel_size,  \
        bounce_buffer));                                                                           \
    const pixel name = interpolate_vectors(name##_plane, x, y, name##_near, name##_far);

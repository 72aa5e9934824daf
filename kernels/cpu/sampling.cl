#include "gather.cl"
#include "sampled_image.cl"

// How many bytes after its last pixel load_strip may read.
#define STRIP_OVERREAD 7

typedef lane_offsets strip_address;

INLINE void locate_strip(strip_address *strip_start, sampled_image in, int_lane x, int_lane y) {
    strip_start->all =
        CONVERT(long, y) * in.image.stride + CONVERT(long, x *in.channels *in.sample_size);
}

// Loads the samples of `count` pixels, `row` rows below `strip_start`.
INLINE pixel_strip load_strip(sampled_image in, const strip_address *strip_start, int row,
                              int count) {
    global const uchar *base = in.image.origin + row * in.image.stride;
    int size = in.channels * in.sample_size, word_count = (count * size + 3) / 4;
    word_planes loaded[4];
    UNROLLED
    for (int k = 0; k < 4; k++)
        if (4 * k < word_count)
            loaded[k] =
                gather_words(base + 16 * k, strip_start->at, int_min(word_count - 4 * k, 4));
    pixel_strip strip;
    FOR_EACH_CHANNEL (i, count) {
        planes p = {{0}};
        FOR_EACH_CHANNEL (c, in.channels) {
            int byte = i * size + c * in.sample_size;
            uint_lane word = loaded[byte / 16].at[byte / 4 % 4];
            uint_lane sample = word >> byte % 4 * 8 & (in.sample_size == 1 ? 0xffu : 0xffffu);
            p.at[c] = in.sample_size == 4 ? as_float16(word) : CONVERT(float, as_int16(sample));
        }
        strip.at[i] = from_planes(p, in.channels);
    }
    return strip;
}

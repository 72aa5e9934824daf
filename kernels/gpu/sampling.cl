#include "gather.cl"
#include "sampled_image.cl"

#define STRIP_OVERREAD 0

typedef int2 strip_address;

INLINE void locate_strip(strip_address *strip_start, sampled_image in, int x, int y) {
    *strip_start = (int2)(x, y);
}

// Loads the samples of `count` pixels, `row` rows below `strip_start`.
INLINE pixel_strip load_strip(sampled_image in, const strip_address *strip_start, int row,
                              int count) {
    pixel_strip strip;
    FOR_EACH_CHANNEL (i, count)
        strip.at[i] = gather_samples(in, (*strip_start).x + i, (*strip_start).y + row);
    return strip;
}

// Writes the planes of an output, 16 samples at a time.
#include "planes.cl"

// Stores `value` in `image` at (x, y), but no more than `count` of its pixels.
#define STORE_VECTOR(store, image, x, y, pixel_size, count, value)                                 \
    {                                                                                              \
        global uchar *destination = get_pixel_address(image, x, y, pixel_size);                    \
        prefetch_pixels(destination + 2 * image.stride, pixel_size);                               \
        store((count) < LANES ? self.bounce_buffer : destination, value);                          \
        if (UNLIKELY((count) < LANES))                                                             \
            copy_bytes(destination, self.bounce_buffer, (count) * (pixel_size));                   \
    }

INLINE lane add_lane_pairs(lane first, lane second, int count) {
    lane even = SHUFFLE_LANES(first, second, UNZIP_INDEX, 0),
         odd = SHUFFLE_LANES(first, second, UNZIP_INDEX, 1);
    return even + (2 * LANE_INDEX + 1 < count ? odd : even);
}

// The chroma sums of neighboring columns of two vectors. Beyond `count` columns, the last repeats.
INLINE pixel add_column_pairs(pixel first, pixel second, int count) {
    return (pixel){0, add_lane_pairs(first.g, second.g, count),
                   add_lane_pairs(first.b, second.b, count), 1};
}

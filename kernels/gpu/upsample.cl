// Interpolates a subsampled plane at one pixel.
#include "subsampled_plane.cl"

// Three quarters of the nearer sample and one of the farther, in quarters.
INLINE int interpolate_jfif_row(subsampled_plane plane, int x, int row) {
    global const uchar *samples = get_pixel_address(plane.image, 0, row, 1);
    int near = get_near_index(x, plane.ratio_x);
    if (plane.ratio_x == 1 || !is_interpolated(plane))
        return 4 * samples[near];
    return 3 * samples[near] + samples[get_far_index(x, 2, plane.width)];
}

INLINE pixel upsample_jfif(subsampled_plane plane, int x, int y, int zero_level) {
    int near = interpolate_jfif_row(plane, x, get_near_index(y, plane.ratio_y)), far = near;
    if (plane.ratio_y == 2 && is_interpolated(plane))
        far = interpolate_jfif_row(plane, x, get_far_index(y, 2, plane.height));
    float value = ((3 * near + far + get_jfif_rounding_bias(plane, x, y)) >> 4) - zero_level;
    return (pixel){value, value, value, 1};
}

#define INTERPOLATE_ROW(plane, x, row, load, pixel_size)                                           \
    interpolate_pixels(                                                                            \
        load(get_pixel_address(plane.image, get_near_index(x, plane.ratio_x), row, pixel_size)),   \
        load(get_pixel_address(plane.image, get_far_index(x, plane.ratio_x, plane.width), row,     \
                               pixel_size)),                                                       \
        plane.ratio_x == 1 ? 0 : plane.far_weights[(x) & 1])

#define DECLARE_UPSAMPLED(name, plane, x, y, load, pixel_size, bounce_buffer)                      \
    const subsampled_plane name##_plane = plane;                                                   \
    const pixel name = interpolate_pixels(                                                         \
        INTERPOLATE_ROW(name##_plane, x, get_near_index(y, name##_plane.ratio_y), load,            \
                        pixel_size),                                                               \
        INTERPOLATE_ROW(name##_plane, x,                                                           \
                        get_far_index(y, name##_plane.ratio_y, name##_plane.height), load,         \
                        pixel_size),                                                               \
        name##_plane.ratio_y == 1 ? 0 : name##_plane.far_weights[2 + ((y) & 1)]);

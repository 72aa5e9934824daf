// A plane of a source that is interpolated linearly where it is read. Each position lies between a
// nearer and a farther sample along each axis. Each schedule's upsample.cl defines:
//
//   upsample_jfif(plane, x, y, zero_level)   as libjpeg's "fancy" upsampling, less `zero_level`
//   DECLARE_UPSAMPLED(name, plane, x, y, load, pixel_size, bounce_buffer)   for any other plane

typedef struct {
    buffer image;
    int width, height;
    int ratio_x, ratio_y;            // 1 or 2, and known when compiling
    global const float *far_weights; // at even x, odd x, even y and odd y
} subsampled_plane;

INLINE subsampled_plane open_subsampled_plane(buffer image, global const int *header, int ratio_x,
                                              int ratio_y, global const float *far_weights) {
    return (subsampled_plane){
        image,      header[WEFT_HEADER_WIDTH], header[WEFT_HEADER_HEIGHT], ratio_x, ratio_y,
        far_weights};
}

INLINE int get_near_index(int position, int ratio) {
    return position >> (ratio - 1);
}

INLINE int get_far_index(int position, int ratio, int size) {
    return ratio == 1 ? position : int_clamp((position >> 1) + 2 * (position & 1) - 1, 0, size - 1);
}

INLINE pixel interpolate_pixels(pixel near, pixel far, lane far_weight) {
    return add_weighted(add_weighted((pixel){0}, near, 1 - far_weight), far, far_weight);
}

// False where libjpeg replicates the samples instead.
INLINE bool is_interpolated(subsampled_plane plane) {
    return plane.far_weights[0] > 0;
}

// What libjpeg adds to a sum in sixteenths before it truncates that. It alternates, so that the
// rounding errors cancel.
INLINE int get_jfif_rounding_bias(subsampled_plane plane, int x, int y) {
    if (plane.ratio_x == 2 && plane.ratio_y == 2)
        return 8 - (x & 1);
    return 4 + 4 * ((plane.ratio_x == 2 ? x : y) & 1);
}

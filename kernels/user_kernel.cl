// The prelude of a user's kernel. It bounds-checks reads and writes, and translates full-image
// coordinates to those of the current tile, whose origin is the launch's global offset.

#define WEFT_OVERLOAD static inline __attribute__((overloadable))

static inline int2 weft_tile_origin(void) {
    return (int2)((int)get_global_offset(0), (int)get_global_offset(1));
}

WEFT_OVERLOAD float4 weft_read(read_only image2d_t image, int2 position) {
    return read_imagef(image,
                       clamp(position - weft_tile_origin(), (int2)(0), get_image_dim(image) - 1));
}

WEFT_OVERLOAD float4 weft_read(read_only image2d_t image, sampler_t sampler, int2 position) {
    return read_imagef(image, sampler, position - weft_tile_origin());
}

WEFT_OVERLOAD float4 weft_read(read_only image2d_t image, sampler_t sampler, float2 position) {
    return read_imagef(image, sampler, position - convert_float2(weft_tile_origin()));
}

static inline void weft_write(write_only image2d_t image, int2 position, float4 color) {
    position -= weft_tile_origin();
    if (position.x >= 0 && position.y >= 0 && position.x < get_image_width(image) &&
        position.y < get_image_height(image))
        write_imagef(image, position, color);
}

#undef read_imagef
#undef write_imagef
#define read_imagef weft_read
#define write_imagef weft_write

#ifdef WEFT_WHOLE_WIDTH
#undef get_image_width
#undef get_image_height
#undef get_image_dim
#undef get_global_size
#define get_image_width(image) WEFT_WHOLE_WIDTH
#define get_image_height(image) WEFT_WHOLE_HEIGHT
#define get_image_dim(image) ((int2)(WEFT_WHOLE_WIDTH, WEFT_WHOLE_HEIGHT))
#define get_global_size(axis) weft_get_full_size(axis)

static inline size_t weft_get_full_size(uint axis) {
    return axis == 0 ? WEFT_WHOLE_WIDTH : axis == 1 ? WEFT_WHOLE_HEIGHT : 1;
}
#endif

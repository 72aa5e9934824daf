// Images in global memory, and the sample conversions that both schedules use.

typedef struct {
    global uchar *origin; // where row 0 would be; the buffer may hold only some later rows
    global uchar *start, *end;
    int stride;
} buffer;

// WEFT_BUFFER_ORIGIN is the offset of row 0 from `data`.
INLINE buffer open_buffer(global const uchar *data, long4 layout) {
    const long fields[] = {layout.s0, layout.s1, layout.s2};
    return (buffer){(global uchar *)data + fields[WEFT_BUFFER_ORIGIN], (global uchar *)data,
                    (global uchar *)data + fields[WEFT_BUFFER_SIZE],
                    (int)fields[WEFT_BUFFER_STRIDE]};
}

INLINE global uchar *get_pixel_address(buffer image, int x, int y, int pixel_size) {
    return image.origin + (long)y * image.stride + x * pixel_size;
}

// Clamps and rounds to an integer type of at most 16 bits, in which `high` stands for 1.
INLINE int_lane quantize_to_integer(lane v, float low, float high) {
    if (low == 0)
        return CONVERT(int, lane_clamp(v * high + 0.5f, 0, high));
    return CONVERT(int, lane_clamp(v * high, low, high) + (0.5f - low)) + (int)low;
}

#define to_uchar(v) CONVERT(uchar, quantize_to_integer(v, 0, 255))
#define to_ushort(v) CONVERT(ushort, quantize_to_integer(v, 0, 65535))
#define to_char(v) CONVERT(char, quantize_to_integer(v, -128, 127))
#define to_short(v) CONVERT(short, quantize_to_integer(v, -32768, 32767))
#define CONCAT_TOKENS_UNEXPANDED(a, b) a##b
#define CONCAT_TOKENS(a, b) CONCAT_TOKENS_UNEXPANDED(a, b)
#define to_uint(v) CONCAT_TOKENS(LANE_OF(convert_uint), _sat_rte)((v) * 4294967296.0f)
#define to_int(v) CONCAT_TOKENS(LANE_OF(convert_int), _sat_rte)((v) * 2147483648.0f)
#define to_float(v) (v)

// Loads or stores vector `i` of the samples at `address`, in memory order.
#define LOAD_SAMPLES(type, address, i)                                                             \
    CONVERT(float, UNALIGNED(type, (address) + (i) * sizeof(LANE_OF(type))))
#define STORE_SAMPLES(type, address, i, v)                                                         \
    UNALIGNED(type, (address) + (i) * sizeof(LANE_OF(type))) = to_##type(v)
#define LOAD_HALVES(type, address, i) LANE_OF(vload_half)(i, (global const half *)(address))
#define STORE_HALVES(type, address, i, v) LANE_OF(vstore_half)(v, i, (global half *)(address))

// Unpacks an RGB pixel whose channels are bit fields, with red in the highest bits.
INLINE pixel unpack_pixel_bits(uint_lane bits, int red_blue_bits, int green_bits) {
    uint max_value = (1 << red_blue_bits) - 1, max_green = (1 << green_bits) - 1;
    return (pixel){CONVERT(float, bits >> (red_blue_bits + green_bits) & max_value) *
                       (1.0f / max_value),
                   CONVERT(float, bits >> red_blue_bits & max_green) * (1.0f / max_green),
                   CONVERT(float, bits &max_value) * (1.0f / max_value), 1};
}

INLINE int_lane pack_pixel_bits(pixel p, int red_blue_bits, int green_bits) {
    return quantize_to_integer(p.r, 0, (1 << red_blue_bits) - 1) << (red_blue_bits + green_bits) |
           quantize_to_integer(p.g, 0, (1 << green_bits) - 1) << red_blue_bits |
           quantize_to_integer(p.b, 0, (1 << red_blue_bits) - 1);
}

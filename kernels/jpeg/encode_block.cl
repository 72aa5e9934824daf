// From the samples of a block to its Huffman codes. The schedule defines `bit_writer` and
// `write_bits` first.

typedef struct plane_input {
    global const jpeg_encode_frame *frame;
    global const uchar *planes[JPEG_MAX_COMPONENTS]; // row 0 of each
    long strides[JPEG_MAX_COMPONENTS];
} plane_input;

INLINE plane_input make_plane_input(global const jpeg_encode_frame *frame, global const uchar *luma,
                                    global const uchar *cb, global const uchar *cr,
                                    const jpeg_encode_range *range) {
    return (plane_input){frame,
                         {luma + range->origins[0], cb + range->origins[1], cr + range->origins[2]},
                         {range->strides[0], range->strides[1], range->strides[2]}};
}

// A row that crosses the right edge repeats its last sample.
COLD long load_partial_row(global const uchar *row, int count) {
    ulong samples = 0;
    ROLLED
    for (int x = 7; x >= 0; x--)
        samples = samples << 8 | row[MIN(x, count - 1)];
    return samples;
}

INLINE void load_columns(const plane_input *input, jpeg_block_position position, int8 columns[8]) {
    const int c = position.component;
    global const int *size = input->frame->layout.plane_sizes[c];
    const int column_count = size[0] - 8 * position.x, row_count = size[1] - 8 * position.y;
    const long stride = input->strides[c];
    global const uchar *samples = input->planes[c] + 8 * (position.y * stride + position.x);
    PREFETCH_BLOCK_ROW(samples, position.x, stride);
    long rows[8];
    if (UNLIKELY(column_count < 8 || row_count < 8)) {
        UNROLLED
        for (int y = 0; y < 8; y++)
            rows[y] = load_partial_row(samples + MIN(y, row_count - 1) * stride, column_count);
    } else {
#ifdef NATIVE_VECTORS
        UNROLLED
        for (int y = 0; y < 8; y++)
            rows[y] = UNALIGNED(long, samples + y * stride);
#else
        UNROLLED
        for (int y = 0; y < 8; y++)
            rows[y] = as_long(vload8(0, samples + y * stride));
#endif
    }
    int16 both = (int16)(as_int8((long4)(rows[0], rows[1], rows[4], rows[5])),
                         as_int8((long4)(rows[2], rows[3], rows[6], rows[7])));
    int8 words[2] = {both.s028a46ce, both.s139b57df};
    UNROLLED
    for (int x = 0; x < 8; x++)
        columns[x] = words[x / 4] >> x % 4 * 8 & 255;
}

// Adding 1.5 * 2^23 rounds a float to an integer, which is then in its low bits.
#define ROUNDING_OFFSET 0x1.8p23f
enum { LEVEL_SHIFT = 64 * 128 }; // of the DC value, times 8

// The quantized DC value of a block that is no dummy, without transforming it.
INLINE int compute_dc(const plane_input *input, jpeg_block_position position) {
    int8 columns[8], sums = 0;
    load_columns(input, position, columns);
    UNROLLED
    for (int x = 0; x < 8; x++)
        sums += columns[x];
    float sum = sum_lanes(CONVERT_VECTOR(float8, sums)) - LEVEL_SHIFT;
    return as_int(sum * input->frame->components[position.component].reciprocals[0] +
                  ROUNDING_OFFSET) -
           as_int(ROUNDING_OFFSET);
}

// The DC prediction of a component for whatever comes before block `block` of the MCU `mcu`. A
// dummy block repeats the DC value before it.
INLINE int compute_dc_prediction(const plane_input *input, const jpeg_encode_range *range,
                                 int component, int mcu, int block) {
    global const jpeg_mcu_layout *layout = &input->frame->layout;
    jpeg_block_position position;
    do {
        if (block-- == 0) {
            block = layout->mcu_block_count - 1;
            if (mcu-- == range->begin)
                return range->dc_predictions[component];
        }
        position = jpeg_locate_block(layout, mcu % layout->mcu_column_count,
                                     mcu / layout->mcu_column_count, block);
    } while (position.component != component || jpeg_is_dummy_block(layout, position));
    return compute_dc(input, position);
}

typedef struct quantized_block {
    union {
        int8 rows[8];
        int values[64];
    };
    ulong nonzero_mask; // a bit for each AC value, by zigzag index
} quantized_block;

INLINE void quantize_block(const plane_input *input, jpeg_block_position position,
                           int dc_prediction, quantized_block *block) {
    if (UNLIKELY(jpeg_is_dummy_block(&input->frame->layout, position))) {
        block->values[0] = dc_prediction;
        block->nonzero_mask = 0;
        return;
    }
    global const float *reciprocals = input->frame->components[position.component].reciprocals;
    const int zigzag_indices[64] = {JPEG_ZIGZAG_INDICES};
    int8 rows[8], masks[2] = {0, 0};
    load_columns(input, position, rows);
    apply_forward_dct(rows);
    rows[0] -= (int8)(LEVEL_SHIFT, 0, 0, 0, 0, 0, 0, 0);
    UNROLLED
    for (int v = 0; v < 8; v++) {
        int8 values = as_int8(CONVERT_VECTOR(float8, rows[v]) * BLOCK_ROW(float, reciprocals, v) +
                              ROUNDING_OFFSET) -
                      as_int(ROUNDING_OFFSET);
        block->rows[v] = values;
        const int *z = zigzag_indices + 8 * v;
        int8 indices = (int8)(z[0], z[1], z[2], z[3], z[4], z[5], z[6], z[7]);
        UNROLLED
        for (int i = 0; i < 2; i++)
            masks[i] |= (values != 0) & ((int8)1 << indices & indices >> 5 == i);
    }
    int16 both = (int16)(masks[0], masks[1]);
    long4 quarters = as_long4(both.s08194c5d | both.s2a3b6e7f);
    long2 halves = quarters.lo | quarters.hi;
    block->nonzero_mask = (halves.s0 | halves.s1) & -2L;
}

INLINE void write_code(bit_writer *writer, global const jpeg_code *code, uint value_bits) {
    write_bits(writer, code->bits | value_bits, code->length);
}

// `codes` is indexed by the number of bits in the magnitude of `value`.
INLINE void write_value(bit_writer *writer, global const jpeg_encode_frame *frame,
                        global const jpeg_code *codes, long value) {
    global const jpeg_value_code *value_code = &frame->value_codes[JPEG_MAX_VALUE + value];
    write_code(writer, &codes[value_code->size], value_code->bits);
}

INLINE void write_block(bit_writer *writer, global const jpeg_encode_frame *frame, int component,
                        const quantized_block *block, int dc_prediction) {
    enum { END_OF_BLOCK = 0x00, SIXTEEN_ZEROS = 0xF0 };
    global const jpeg_code *codes = frame->components[component].ac_codes;
    write_value(writer, frame, frame->components[component].dc_codes,
                block->values[0] - dc_prediction);
    size_t next = 1;
    ROLLED
    for (ulong mask = block->nonzero_mask; mask; mask &= mask - 1) {
        size_t index = count_trailing_zeros(mask), run = index - next;
        ROLLED
        for (; UNLIKELY(run > 15); run -= 16)
            write_code(writer, &codes[SIXTEEN_ZEROS], 0);
        write_value(writer, frame, codes + 16 * run, block->values[frame->natural_indices[index]]);
        next = index + 1;
    }
    if (next < 64)
        write_code(writer, &codes[END_OF_BLOCK], 0);
}

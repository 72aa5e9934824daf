// From blocks of coefficients to samples at full size.

// Blocks of one component, at the same index in consecutive MCUs of a row.
typedef struct block_run {
    global const jpeg_component *component;
    global const short *coefficients; // of the first block
    int count, mcu_size;              // the distance between blocks, in coefficients
    jpeg_block_position position;     // of the first block
    int x_step;
    global uchar *plane; // row 0
} block_run;

INLINE int8 dequantize_row(global const jpeg_component *component, global const short *block,
                           int row) {
    return CONVERT_VECTOR(int8, BLOCK_ROW(short, block, row)) *
           BLOCK_ROW(int, component->quantization, row);
}

// The columns of the block's samples, not yet clamped.
INLINE void reconstruct_block(global const jpeg_component *component, global const short *block,
                              int8 columns[8]) {
    UNROLLED
    for (int row = 0; row < 8; row++)
        columns[row] = dequantize_row(component, block, row);
    apply_inverse_dct(columns);
}

INLINE void store_full_block(global const jpeg_component *component, global const short *block,
                             global uchar *samples) {
    int8 columns[8], words[2] = {0, 0};
    reconstruct_block(component, block, columns);
    UNROLLED
    for (int x = 0; x < 8; x++)
        words[x / 4] |= CLAMP(columns[x], 0, 255) << x % 4 * 8;
    int16 both = (int16)(words[0], words[1]);
    long4 upper = as_long4(both.s08194c5d), lower = as_long4(both.s2a3b6e7f);
    long rows[8] = {upper.s0, upper.s1, lower.s0, lower.s1, upper.s2, upper.s3, lower.s2, lower.s3};
    const long stride = component->stride;
    UNROLLED
    for (int y = 0; y < 8; y++)
        *(global long *)(samples + y * stride) = rows[y];
}

// A full-size plane is padded to whole MCUs.
INLINE void store_full_blocks(block_run run) {
    const long stride = run.component->stride;
    global uchar *row = run.plane + 8 * run.position.y * stride;
    ROLLED
    for (int i = 0, x = run.position.x; i < run.count; i++, x += run.x_step) {
        PREFETCH_BLOCK_ROW(row + 8 * x, x, stride);
        store_full_block(run.component, run.coefficients + i * run.mcu_size, row + 8 * x);
    }
}

// From blocks of coefficients to fewer samples, and the error that this causes.

// Stores 1 to 4 samples.
INLINE void store_samples(global short *address, short4 samples, int count) {
#ifdef NATIVE_VECTORS
    if (count >= 4) {
        UNALIGNED(short4, address) = samples;
        return;
    }
    if (count & 2)
        UNALIGNED(short2, address) = samples.lo;
    if (count & 1)
        address[count - 1] = as_long(samples) >> (count - 1) * 16;
#else
    short values[4] = {samples.s0, samples.s1, samples.s2, samples.s3};
    UNROLLED
    for (int i = 0; i < 4; i++)
        if (i < count)
            address[i] = values[i];
#endif
}

#define SUM_OF_FOUR(term, first) (term(first) + term(first + 1) + term(first + 2) + term(first + 3))

// Stores one variant of a reduced block of `width` by `height` samples, four samples of two rows at
// a time. Unless `is_tall`, it ignores the last four rows of coefficients.
INLINE void store_reduced_variant(global const jpeg_component *component, const float8 rows[8],
                                  bool is_tall, int horizontal_variant, int vertical_variant,
                                  int width, int height, global uchar *samples, long stride) {
    ROLLED
    for (int y = 0; y < height; y += 2) {
        global const float *weights = component->vertical_matrices[vertical_variant][y];
#define UPPER_TERM(v) rows[v] * weights[v]
#define LOWER_TERM(v) rows[v] * weights[8 + v]
        float8 upper = SUM_OF_FOUR(UPPER_TERM, 0), lower = SUM_OF_FOUR(LOWER_TERM, 0);
        if (is_tall) {
            upper += SUM_OF_FOUR(UPPER_TERM, 4);
            lower += SUM_OF_FOUR(LOWER_TERM, 4);
        }
        const float8 low = (float8)(upper.lo, lower.lo), high = (float8)(upper.hi, lower.hi);
        const float8 columns[8] = {low.s00004444,  low.s11115555,  low.s22226666,  low.s33337777,
                                   high.s00004444, high.s11115555, high.s22226666, high.s33337777};
        ROLLED
        for (int x = 0; x < width; x += 4) {
            global const float *matrix =
                component->horizontal_matrices[horizontal_variant][x / 4][0];
#define COLUMN_TERM(u) columns[u] * BLOCK_ROW(float, matrix, u)
            const float8 sums = SUM_OF_FOUR(COLUMN_TERM, 0) + SUM_OF_FOUR(COLUMN_TERM, 4);
            const short8 values = CONVERT_VECTOR(short8, CONVERT_VECTOR(int8, sums));
            store_samples((global short *)(samples + y * stride) + x, values.lo, width - x);
            if (y + 1 < height)
                store_samples((global short *)(samples + (y + 1) * stride) + x, values.hi,
                              width - x);
        }
    }
}

// Returns, spread over the lanes, the block's part in the mean square error of the resampled MCU.
INLINE float8 load_reduced_block(global const jpeg_component *component, global const short *block,
                                 bool is_tall, float8 rows[8]) {
    UNROLLED
    for (int v = 0; v < 8; v++)
        rows[v] =
            v < 4 || is_tall ? CONVERT_VECTOR(float8, dequantize_row(component, block, v)) : 0;
#define ERROR_TERM(v) rows[v] * rows[v] * BLOCK_ROW(float, component->error_weights, v)
    return is_tall ? SUM_OF_FOUR(ERROR_TERM, 0) + SUM_OF_FOUR(ERROR_TERM, 4)
                   : SUM_OF_FOUR(ERROR_TERM, 0);
}

// The variant at `position`, which is -1 or `block_count` in a margin.
INLINE int get_variant(int position, int block_count) {
    return position < 0 ? JPEG_MARGIN_BEFORE
                        : JPEG_INNER_BLOCK + MAX(position - block_count + 2, 0);
}

// A block at an edge of the image also fills the margin beside it. A dummy block yields nothing.
COLD float store_reduced_edge(global const jpeg_component *component, global const short *block,
                              int x, int y, global const int *block_counts, global uchar *plane) {
    const int column_count = block_counts[0], row_count = block_counts[1];
    const int width = component->block_size[0], height = component->block_size[1];
    if (x >= column_count || y >= row_count)
        return 0;
    float8 rows[8];
    const float8 error = load_reduced_block(component, block, true, rows);
    ROLLED
    for (int j = y - (y == 0); j <= y + (y == row_count - 1); j++) {
        ROLLED
        for (int i = x - (x == 0); i <= x + (x == column_count - 1); i++)
            store_reduced_variant(component, rows, true, get_variant(i, column_count),
                                  get_variant(j, row_count), width, height,
                                  plane + (j + 1L) * height * component->stride +
                                      (i + 1) * width * sizeof(short),
                                  component->stride);
    }
    return sum_lanes(error);
}

INLINE bool has_high_rows(global const short *block) {
    const long4 both = as_long4(BLOCK_ROW(int, block, 2) | BLOCK_ROW(int, block, 3));
    return ((both.s0 | both.s1) | (both.s2 | both.s3)) != 0;
}

// Errors are added as integers, so that the sum does not depend on how the work is divided.
#define MAX_BLOCK_ERROR 0x1p24f

// `width` and `height` are the component's block size, as constants where that is common.
INLINE int8 store_reduced_blocks(block_run run, global const int *block_counts, int width,
                                 int height) {
    global const jpeg_component *restrict component = run.component;
    const long stride = component->stride;
    const int y = run.position.y;
    const uint inner_count = y > 0 && y < block_counts[1] - 1 ? MAX(block_counts[0] - 2, 0) : 0;
    global uchar *row = run.plane + (y + 1L) * height * stride;
    int8 errors = 0;
    ROLLED
    for (int i = 0, x = run.position.x; i < run.count; i++, x += run.x_step) {
        global const short *block = run.coefficients + i * run.mcu_size;
        global uchar *samples = row + (x + 1) * width * sizeof(short);
        float8 rows[8], error = 0;
        if (UNLIKELY((uint)(x - 1) >= inner_count)) {
            error.s0 = store_reduced_edge(component, block, x, y, block_counts, run.plane);
        } else if (has_high_rows(block)) {
            error = load_reduced_block(component, block, true, rows);
            store_reduced_variant(component, rows, true, JPEG_INNER_BLOCK, JPEG_INNER_BLOCK, width,
                                  height, samples, stride);
        } else {
            error = load_reduced_block(component, block, false, rows);
            store_reduced_variant(component, rows, false, JPEG_INNER_BLOCK, JPEG_INNER_BLOCK, width,
                                  height, samples, stride);
        }
        errors += CONVERT_VECTOR(int8, MIN(error, MAX_BLOCK_ERROR));
    }
    return errors;
}

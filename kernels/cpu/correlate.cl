// 2D correlation. It computes several output rows at a time, so that they reuse each load.
#include "cpu/rings.cl"

#ifdef __AVX512F__
#define CORRELATION_UNROLL_FACTOR 2
#else
#define CORRELATION_UNROLL_FACTOR 1
#endif

// `left` and `top` are the window's corner for pixel (0, 0).
INLINE void correlate(ring target, ring source, int y, int left, int top, int columns, int rows,
                      float scale, global const float *weights) {
    global const int *row_offsets = source.row_offsets + y + top;
    ROLLED
    for (int c = 0; c < target.channels; c++)
        ROLLED
    for (int x = target.first; x < target.last; x += CORRELATION_UNROLL_FACTOR * LANES) {
        lane sums[CORRELATION_UNROLL_FACTOR][WEFT_CPU_CORRELATION_ROWS] = {{0}};
        ROLLED
        for (int dx = 0; dx < columns; dx++)
            UNROLLED
        for (int i = 0; i < rows + WEFT_CPU_CORRELATION_ROWS - 1; i++)
            UNROLLED
        for (int k = 0; k < CORRELATION_UNROLL_FACTOR; k++) {
            lane v = UNALIGNED(float, source.origin + c * source.plane + x + k * LANES + left + dx +
                                          row_offsets[i]);
            UNROLLED
            for (int j = 0; j < WEFT_CPU_CORRELATION_ROWS; j++)
                if (i >= j && i - j < rows)
                    sums[k][j] += v * weights[(i - j) * columns + dx];
        }
        UNROLLED
        for (int k = 0; k < CORRELATION_UNROLL_FACTOR; k++)
            UNROLLED
        for (int j = 0; j < WEFT_CPU_CORRELATION_ROWS; j++)
            UNALIGNED(float, get_writable_ring_row(target, y + j) + c * target.plane + x +
                                 k * LANES) = sums[k][j] * scale;
    }
    repeat_edges(target, y, WEFT_CPU_CORRELATION_ROWS);
}

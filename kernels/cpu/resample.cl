// Resampling with per-position weights (weft_weights in core/plan/stage.h).
#include "cpu/transpose.cl"

// The array has a negative size if the constant differs from what this file is written for.
typedef char row_block_check[WEFT_CPU_ROW_BLOCK == 2 ? 1 : -1];

// Computes rows y and y + 1, which read the same input rows. `READ` gives the planes at `x` and
// `row`, and `FINISH` converts `sums` to a pixel. `unroll_factor` vectors saturate the multipliers.
#define RESAMPLE_ROWS(target, y, starts, weights, taps, count, READ, FINISH)                       \
    {                                                                                              \
        global float *rows[] = {get_writable_ring_row(target, y),                                  \
                                get_writable_ring_row(target, y + 1)};                             \
        const int unroll_factor = count == 1 ? 4 : 2;                                              \
        ROLLED                                                                                     \
        for (int left = target.first; left < target.last; left += unroll_factor * LANES) {         \
            planes accumulators[WEFT_CPU_ROW_BLOCK][4] = {{{{0}}}};                                \
            global const float *weight = weights + y * taps;                                       \
            ROLLED                                                                                 \
            for (int row = starts[y]; row < starts[y] + taps; row++, weight += WEFT_CPU_ROW_BLOCK) \
                UNROLLED                                                                           \
            for (int i = 0, x = left; i < unroll_factor; i++, x += LANES) {                        \
                planes samples = READ;                                                             \
                FOR_EACH_CHANNEL (c, count) {                                                      \
                    accumulators[0][i].at[c] += samples.at[c] * weight[0];                         \
                    accumulators[1][i].at[c] += samples.at[c] * weight[1];                         \
                }                                                                                  \
            }                                                                                      \
            UNROLLED                                                                               \
            for (int i = 0; i < 2 * unroll_factor; i++) {                                          \
                planes sums = accumulators[i % 2][i / 2];                                          \
                write_ring_pixel(target, rows[i % 2], left + i / 2 * LANES, FINISH);               \
            }                                                                                      \
        }                                                                                          \
        repeat_edges(target, y, WEFT_CPU_ROW_BLOCK);                                               \
    }

// Weights vary along a row, but are constant within a column. So this transposes 16 rows, which
// makes each lane a row, resamples, and transposes the result back.
INLINE void resample_horizontally(const worker *self, ring target, ring source, int y,
                                  global const int *starts, global const float *weights, int taps) {
    global lane *transposed =
        (global lane *)(self->scratch + self->header->transpose_buffer) - source.first;
    global const int *row_offsets = source.row_offsets + y;
    int rows[LANES];
    FOR_EACH_LANE (j)
        rows[j] = get_writable_ring_row(target, y + j) - target.origin;

    ROLLED
    for (int c = 0; c < target.channels; c++) {
        int transposed_end = source.first;
        ROLLED
        for (int x = target.first; x < target.last; x += LANES) {
            lane v[LANES];
            int required_end = int_min(starts[x + LANES - 1] + taps, source.last);
            ROLLED
            for (; transposed_end < required_end; transposed_end += LANES)
                copy_transposed(transposed + transposed_end,
                                source.origin + c * source.plane + transposed_end, row_offsets);
            UNROLLED
            for (int part = 0; part < LANES; part += 8) {
                // Results outside the tile are unused, but their loads must stay within
                // `transposed`.
                global const lane *input[8];
                UNROLLED
                for (int j = 0; j < 8; j++) {
                    input[j] = transposed +
                               int_clamp(starts[x + part + j], source.first, source.last - taps);
                    v[part + j] = 0;
                }
                global const float *weight = weights + x * taps + part;
                ROLLED
                for (int k = 0; k < taps; k++, weight += LANES)
                    UNROLLED
                for (int j = 0; j < 8; j++)
                    v[part + j] += input[j][k] * weight[j];
            }
            transpose(v);
            UNROLLED
            FOR_EACH_LANE (j)
                UNALIGNED(float, target.origin + c * target.plane + x + rows[j]) = v[j];
        }
    }
    repeat_edges(target, y, LANES);
}

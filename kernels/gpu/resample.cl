// Resampling with per-position weights (weft_weights in core/plan/stage.h), for a block of
// WEFT_GPU_ROW_BLOCK rows that read the same input rows. A work-group resamples a segment of
// SEGMENT_LENGTH samples vertically into local memory, and each work-item then resamples
// horizontally from there.
#include "gpu/tiles.cl"

#define SEGMENT_COLUMNS(channels) ((SEGMENT_LENGTH - 3) / (channels))

// A gap after every eighth sample keeps work-items that are 2, 4 or 8 apart on different banks.
#define PADDED_INDEX(sample) ((uint)(sample) + (uint)(sample) / 8)

// The array has a negative size if the constant differs from what this file is written for.
typedef char row_block_check[WEFT_GPU_ROW_BLOCK == vec_step(float4) ? 1 : -1];

// A column's four rows, for each channel.
typedef struct {
    float4 at[4];
} row_block;

INLINE row_block add_row(row_block sums, pixel value, float4 weights, int channels) {
    planes p = to_planes(value, channels);
    FOR_EACH_CHANNEL (c, channels)
        sums.at[c] += p.at[c] * weights;
    return sums;
}

// The weights that copy an input row to row `row` of a block.
INLINE float4 get_identity_weights(int row) {
    return (float4)(row == 0, row == 1, row == 2, row == 3);
}

INLINE pixel get_block_row(row_block rows, int row, int channels) {
    planes p = {{0}};
    FOR_EACH_CHANNEL (c, channels)
        p.at[c] = row == 0   ? rows.at[c].x
                  : row == 1 ? rows.at[c].y
                  : row == 2 ? rows.at[c].z
                             : rows.at[c].w;
    return from_planes(p, channels);
}

INLINE void store_segment_column(local float4 *segment, int column, row_block rows, int channels) {
    FOR_EACH_CHANNEL (c, channels)
        segment[PADDED_INDEX(column * channels + c)] = rows.at[c];
}

// Accumulates the taps of column `x` that lie in `segment`. Its first column is `first`, which is
// preceded by `leading_samples` samples.
INLINE row_block accumulate_segment(row_block sums, local const float4 *segment,
                                    int leading_samples, int first, int x, global const int *starts,
                                    global const float *weights, int taps, int channels) {
    int start = starts[x] - first;
    weights += (x & -WEFT_LANES) * taps + (x & (WEFT_LANES - 1));
    _Pragma("unroll 2") for (int k = int_max(-start, 0);
                             k < int_min(taps, SEGMENT_COLUMNS(channels) - start); k++)
        FOR_EACH_CHANNEL (c, channels)
            sums.at[c] += segment[PADDED_INDEX(leading_samples + (start + k) * channels + c)] *
                          weights[k * WEFT_LANES];
    return sums;
}

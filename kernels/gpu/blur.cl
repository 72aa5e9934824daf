// Convolution with symmetric weights along one axis. A work-item accumulates a block of outputs in
// registers, so that it reads each input once. The radius and the block length are compile-time
// constants, and the loops unroll fully.

// Adds input `i` of a block to each of the `count` sums whose window includes it.
#define ACCUMULATE_INPUT(sums, count, i, value, taps, radius)                                      \
    UNROLLED                                                                                       \
    for (int j = 0; j < (count); j++)                                                              \
        if ((i) >= j && (i) <= j + 2 * (radius))                                                   \
            sums[j] += (value) * taps[(i) - j < (radius) ? (radius) - (i) + j : (i) - j - (radius)];

// Each work-item computes `rows` consecutive cells of one row. With the tiles' pitch, adjacent
// work-items then access adjacent banks. An output plane may overwrite the previous plane of
// `source`.
#define BLUR_HORIZONTALLY(target, source, rows, shift, taps, radius)                               \
    FOR_EACH_CHANNEL (c, target.channels) {                                                        \
        if (c > 0)                                                                                 \
            barrier(CLK_LOCAL_MEM_FENCE);                                                          \
        for (int block = get_local_id(0); block < (target.columns + rows - 1) / rows * rows;       \
             block += WEFT_WORK_GROUP_SIZE) {                                                      \
            int row = (uint)block % rows, column = block - row;                                    \
            local const float *input =                                                             \
                get_cell_address(source, target.left + column + shift - radius - source.left,      \
                                 target.top + row - source.top, c);                                \
            float sums[rows] = {0};                                                                \
            UNROLLED                                                                               \
            for (int i = 0; i < rows + 2 * radius; i++)                                            \
                ACCUMULATE_INPUT(sums, rows, i, input[i], taps, radius)                            \
            UNROLLED                                                                               \
            for (int j = 0; j < rows; j++)                                                         \
                if (j < target.columns % rows || column + rows <= target.columns)                  \
                    *get_cell_address(target, column + j, row, c) = sums[j];                       \
        }                                                                                          \
    }

// Transposes 16 vectors of 16 lanes in 64 shuffles, of which half stay within 128 bits.

#define ZIP_32_BIT_INDEX(i, upper) ((i) / 4 * 4 + (upper) * 2 + (i) % 4 / 2 + (i) % 2 * 16)
#define ZIP_64_BIT_INDEX(i, upper) ((i) / 4 * 4 + (upper) * 2 + (i) % 2 + (i) % 4 / 2 * 16)
#define UNZIP_128_BIT_INDEX(i, first) ((i) / 4 * 8 + (first) * 4 + (i) % 4)

INLINE void transpose(lane *v) {
    lane t[LANES];
    UNROLLED
    for (int i = 0; i < LANES; i += 2) {
        t[i] = SHUFFLE_LANES(v[i], v[i + 1], ZIP_32_BIT_INDEX, 0);
        t[i + 1] = SHUFFLE_LANES(v[i], v[i + 1], ZIP_32_BIT_INDEX, 1);
    }
    UNROLLED
    for (int i = 0; i < LANES; i += 2) {
        int from = i / 4 * 4 + i / 2 % 2;
        v[i] = SHUFFLE_LANES(t[from], t[from + 2], ZIP_64_BIT_INDEX, 0);
        v[i + 1] = SHUFFLE_LANES(t[from], t[from + 2], ZIP_64_BIT_INDEX, 1);
    }
    UNROLLED
    for (int i = 0; i < LANES / 2; i++) {
        int from = i / 4 * 8 + i % 4;
        t[from] = SHUFFLE_LANES(v[from], v[from + 4], UNZIP_128_BIT_INDEX, 0);
        t[from + 4] = SHUFFLE_LANES(v[from], v[from + 4], UNZIP_128_BIT_INDEX, 1);
    }
    UNROLLED
    for (int i = 0; i < LANES / 2; i++) {
        v[i] = SHUFFLE_LANES(t[i], t[i + 8], UNZIP_128_BIT_INDEX, 0);
        v[i + 8] = SHUFFLE_LANES(t[i], t[i + 8], UNZIP_128_BIT_INDEX, 1);
    }
}

// Copies 16 columns of the 16 rows at `row_offsets` from `origin`, with one vector for each column.
INLINE void copy_transposed(global lane *columns, global const float *origin,
                            global const int *row_offsets) {
    lane v[LANES];
    UNROLLED
    FOR_EACH_LANE (j)
        v[j] = UNALIGNED(float, origin + row_offsets[j]);
    transpose(v);
    UNROLLED
    FOR_EACH_LANE (j)
        columns[j] = v[j];
}

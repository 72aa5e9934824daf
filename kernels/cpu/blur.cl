// Convolution with symmetric weights along one axis. The radius is a run-time argument, so another
// sigma needs no compilation: the tap loop is unrolled for WEFT_MAX_BLUR_RADIUS, and exits early.

// The accumulator counts, which are limited by the number of vector registers.
#ifdef __AVX512F__
#define BLUR_ROWS 8
#define BLUR_UNROLL_FACTOR 4
#else
#define BLUR_ROWS 2
#define BLUR_UNROLL_FACTOR 2
#endif

// The array has a negative size if the constant differs from what this file is written for.
typedef char blur_radius_check[WEFT_MAX_BLUR_RADIUS == 16 ? 1 : -1];

// clang-format off
#define FOR_EACH_TAP_DISTANCE(STEP, radius) \
    do { \
        STEP(1) if (radius == 1) break; STEP(2) if (radius == 2) break; \
        STEP(3) if (radius == 3) break; STEP(4) if (radius == 4) break; \
        STEP(5) if (radius == 5) break; STEP(6) if (radius == 6) break; \
        STEP(7) if (radius == 7) break; STEP(8) if (radius == 8) break; \
        STEP(9) if (radius == 9) break; STEP(10) if (radius == 10) break; \
        STEP(11) if (radius == 11) break; STEP(12) if (radius == 12) break; \
        STEP(13) if (radius == 13) break; STEP(14) if (radius == 14) break; \
        STEP(15) if (radius == 15) break; STEP(16) \
    } while (0)
// clang-format on

// Each step loads one new row above and one below, and has the others in registers already.
#define ADD_VERTICAL_TAPS(k)                                                                       \
    rows[WEFT_MAX_BLUR_RADIUS - k] = UNALIGNED(float, column + row_offsets[-k]);                   \
    rows[WEFT_MAX_BLUR_RADIUS + BLUR_ROWS - 1 + k] =                                               \
        UNALIGNED(float, column + row_offsets[BLUR_ROWS - 1 + k]);                                 \
    UNROLLED                                                                                       \
    for (int j = 0; j < BLUR_ROWS; j++)                                                            \
        sums[j] +=                                                                                 \
            (rows[WEFT_MAX_BLUR_RADIUS + j - k] + rows[WEFT_MAX_BLUR_RADIUS + j + k]) * taps[k];

INLINE void blur_rows(ring target, ring source, int y, int shift, global const float *taps,
                      int radius) {
    global const int *row_offsets = source.row_offsets + y + shift;
    int offsets[BLUR_ROWS];
    UNROLLED
    for (int j = 0; j < BLUR_ROWS; j++)
        offsets[j] = get_writable_ring_row(target, y + j) - target.origin;

    ROLLED
    for (int c = 0; c < target.channels; c++) {
        ROLLED
        for (int x = target.first; x < target.last; x += LANES) {
            global const float *column = source.origin + c * source.plane + x;
            lane rows[BLUR_ROWS + 2 * WEFT_MAX_BLUR_RADIUS], sums[BLUR_ROWS];
            UNROLLED
            for (int j = 0; j < BLUR_ROWS; j++) {
                rows[WEFT_MAX_BLUR_RADIUS + j] = UNALIGNED(float, column + row_offsets[j]);
                sums[j] = rows[WEFT_MAX_BLUR_RADIUS + j] * taps[0];
            }
            FOR_EACH_TAP_DISTANCE(ADD_VERTICAL_TAPS, radius);
            UNROLLED
            for (int j = 0; j < BLUR_ROWS; j++)
                UNALIGNED(float, target.origin + c * target.plane + x + offsets[j]) = sums[j];
        }
    }
}

INLINE void blur_vertically(ring target, ring source, int y, int shift, global const float *taps,
                            int radius) {
    ROLLED
    for (int row = 0; row < WEFT_CPU_BLUR_ROWS; row += BLUR_ROWS)
        blur_rows(target, source, y + row, shift, taps, radius);
    repeat_edges(target, y, WEFT_CPU_BLUR_ROWS);
}

// Loads the left tap and shuffles the right one, to use both the load and the shuffle ports.
#define ADD_HORIZONTAL_TAPS(k)                                                                     \
    UNROLLED                                                                                       \
    for (int i = 0; i < BLUR_UNROLL_FACTOR; i++)                                                   \
        sums[i] += (UNALIGNED(float, address + i * LANES - k) +                                    \
                    LOAD_SHIFTED_LANES(address + i * LANES, k)) *                                  \
                   taps[k];

INLINE void blur_horizontally(ring target, ring source, int y, int shift, global const float *taps,
                              int radius) {
    global const float *input = get_ring_row(source, y) + shift;
    global float *output = get_ring_row(target, y);
    ROLLED
    for (int c = 0; c < target.channels; c++) {
        ROLLED
        for (int x = target.first; x < target.last; x += BLUR_UNROLL_FACTOR * LANES) {
            global const float *address = input + c * source.plane + x;
            lane sums[BLUR_UNROLL_FACTOR];
            UNROLLED
            for (int i = 0; i < BLUR_UNROLL_FACTOR; i++)
                sums[i] = UNALIGNED(float, address + i * LANES) * taps[0];
            FOR_EACH_TAP_DISTANCE(ADD_HORIZONTAL_TAPS, radius);
            UNROLLED
            for (int i = 0; i < BLUR_UNROLL_FACTOR; i++)
                UNALIGNED(float, output + c * target.plane + x + i * LANES) = sums[i];
        }
    }
    repeat_edges(target, y, 1);
}

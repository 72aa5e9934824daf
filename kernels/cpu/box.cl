// Box filter on interleaved 8-bit or 16-bit samples. Integer sums do not drift, so each column sum
// adds the entering row and subtracts the leaving one, and a window's sum is the difference of two
// prefix sums along the row. The prefix sums may wrap around.

#include "scratch_layout.h"

#define HAS_ALPHA (CHANNELS % 2 == 0)
#define LIMB_COUNT (HAS_ALPHA ? SAMPLE_SIZE : 1) // 16-bit limbs, summed in separate rows
#define IS_ALPHA (LANE_INDEX % CHANNELS == CHANNELS - 1)
#define ALPHA_INDEX(i, unused) ((i) | (CHANNELS - 1))
#define PRECEDING_PIXEL_INDEX(i, pixels)                                                           \
    ((i) >= (pixels) * CHANNELS ? 16 + (i) - (pixels) * CHANNELS : 0)
#define LAST_PIXEL_INDEX(i, unused) (16 - CHANNELS + (i) % CHANNELS)
#define UNALIGNED_SAMPLES(address)                                                                 \
    (((global struct CONCAT_TOKENS(unaligned_, SAMPLE) *)(address))->value)
#define CONVERT_SAMPLES(type, v) CONVERT(type, v) // expands `type` first

INLINE uint16 load_weighted_samples(global const SAMPLE *address) {
    uint16 v = CONVERT(uint, UNALIGNED_SAMPLES(address));
    return HAS_ALPHA ? v * (IS_ALPHA ? (uint16)1 : SHUFFLE_LANES(v, v, ALPHA_INDEX, 0)) : v;
}

INLINE uint load_weighted_sample(global const SAMPLE *row, int i) {
    return HAS_ALPHA && ALPHA_INDEX(i, 0) != i ? (uint)row[i] * row[ALPHA_INDEX(i, 0)] : row[i];
}

// The 16-bit limb `k` of alpha-weighted samples.
#define EXTRACT_LIMB(v, k) (LIMB_COUNT == 1 ? (v) : (k) ? (v) >> 16 : (v) & 0xffff)

// Adds input row `y` to `count` column sums. If `is_window_full`, subtracts the row that leaves the
// window.
INLINE void slide_column_sums(tile_task task, global uint *sums, int pitch, int count, int y,
                              bool is_window_full) {
    global const SAMPLE *entering = (global const SAMPLE *)get_input_address(task, -task.radius, y);
    global const SAMPLE *leaving =
        (global const SAMPLE *)get_input_address(task, -task.radius, y - 2 * task.radius - 1);
    int i = 0;
    ROLLED
    for (; i + LANES <= count; i += LANES) {
        PREFETCH((global const uchar *)(entering + i) + task.in.stride);
        uint16 added = load_weighted_samples(entering + i),
               removed = is_window_full ? load_weighted_samples(leaving + i) : (uint16)0;
        FOR_EACH_CHANNEL (k, LIMB_COUNT)
            UNALIGNED(uint, sums + k * pitch + i) +=
                EXTRACT_LIMB(added, k) - EXTRACT_LIMB(removed, k);
    }
    ROLLED
    for (; i < count; i++) {
        uint added = load_weighted_sample(entering, i),
             removed = is_window_full ? load_weighted_sample(leaving, i) : 0;
        FOR_EACH_CHANNEL (k, LIMB_COUNT)
            sums[k * pitch + i] += EXTRACT_LIMB(added, k) - EXTRACT_LIMB(removed, k);
    }
}

// Replicates the first and last pixels of the range `from` to `to`, to fill `count` sums.
INLINE void repeat_edge_sums(global uint *sums, int from, int to, int count) {
    ROLLED
    for (int i = 0; i < from; i += CHANNELS)
        FOR_EACH_CHANNEL (c, CHANNELS)
            sums[i + c] = sums[from + c];
    ROLLED
    for (int i = to; i < count; i += CHANNELS)
        FOR_EACH_CHANNEL (c, CHANNELS)
            sums[i + c] = sums[to - CHANNELS + c];
}

// Stores the inclusive prefix sums of each channel of `sums` in `totals`.
INLINE void compute_prefix_sums(global uint *totals, global const uint *sums, int count) {
    // With constant zeros the compiler emits vpexpand, which has a false output dependency on Zen.
    volatile uint zero = 0;
    const uint16 zeros = zero;
    uint16 carry = 0;
    ROLLED
    for (int i = 0; i < count; i += LANES) {
        uint16 v = UNALIGNED(uint, sums + i);
        v += SHUFFLE_LANES(zeros, v, PRECEDING_PIXEL_INDEX, 1);
        v += SHUFFLE_LANES(zeros, v, PRECEDING_PIXEL_INDEX, 2);
        v += SHUFFLE_LANES(zeros, v, PRECEDING_PIXEL_INDEX, 4);
        v += SHUFFLE_LANES(zeros, v, PRECEDING_PIXEL_INDEX, 8);
        UNALIGNED(uint, totals + i) = v + carry;
        carry = SHUFFLE_LANES(v, v, LAST_PIXEL_INDEX, 0) +
                (CHANNELS == 3 ? SHUFFLE_LANES(carry, carry, LAST_PIXEL_INDEX, 0) : carry);
    }
}

// Adds `taps` column sums directly. If `taps` is 0, `from` holds prefix sums.
INLINE lane get_window_sums(global const uint *from, int window_size, int taps) {
    uint16 sum = taps ? (uint16)0
                      : UNALIGNED(uint, from + (window_size - 1) * CHANNELS) -
                            UNALIGNED(uint, from - CHANNELS);
    UNROLLED
    for (int k = 0; k < 5; k++)
        if (k < taps)
            sum += UNALIGNED(uint, from + k * CHANNELS);
    return CONVERT(float, sum);
}

INLINE void store_means(global SAMPLE *address, global const uint *from, int pitch, int window_size,
                        int taps) {
    lane sum = get_window_sums(from, window_size, taps);
    if (LIMB_COUNT == 2)
        sum += 65536 * get_window_sums(from + pitch, window_size, taps);
    lane mean = sum * (1.0f / (window_size * window_size));
    if (HAS_ALPHA)
        mean = IS_ALPHA ? mean : sum / lane_max(SHUFFLE_LANES(sum, sum, ALPHA_INDEX, 0), 1);
    UNALIGNED_SAMPLES(address) =
        CONVERT_SAMPLES(SAMPLE, as_int16(mean + 8388608.0f)); // which rounds
}

INLINE void store_mean_row(tile_task task, int y, global const uint *from, int pitch, int taps) {
    const int window_size = 2 * task.radius + 1, count = task.width * CHANNELS;
    global SAMPLE *row = (global SAMPLE *)get_output_address(task, 0, y);
    int i = 0;
    ROLLED
    for (; i + LANES <= count; i += LANES) {
        PREFETCH((global uchar *)(row + i) + task.out.stride);
        store_means(row + i, from + i, pitch, window_size, taps);
    }
    store_means((global SAMPLE *)task.scratch, from + i, pitch, window_size, taps);
    copy_bytes((global uchar *)(row + i), task.scratch, (count - i) * SAMPLE_SIZE);
}

// Scratch holds each limb's column sums, and then their prefix sums, each preceded by zeros.
INLINE void compute_box_means(tile_task task, int taps) {
    const int count = (task.width + 2 * task.radius) * CHANNELS,
              pitch = get_box_pitch(task.width, task.radius, CHANNELS);
    // The sums that lie over the image.
    const int start = task.left + task.shift - task.radius;
    const int from = int_max(-start, 0) * CHANNELS,
              to = int_min(count, (task.in_width - start) * CHANNELS);
    global uint *sums = (global uint *)(task.scratch + BOUNCE_SIZE),
                *totals = sums + LIMB_COUNT * pitch;
    ROLLED
    for (int i = 0; i < 2 * LIMB_COUNT * pitch; i += LANES)
        UNALIGNED(uint, sums + i) = 0;
    ROLLED
    for (int y = -2 * task.radius; y < task.height; y++) {
        if (y > 0)
            slide_column_sums(task, sums + from, pitch, to - from, y + task.radius, true);
        else
            slide_column_sums(task, sums + from, pitch, to - from, y + task.radius, false);
        if (y < 0)
            continue;
        ROLLED
        for (int k = 0; k < LIMB_COUNT; k++) {
            repeat_edge_sums(sums + k * pitch, from, to, count);
            if (!taps)
                compute_prefix_sums(totals + k * pitch, sums + k * pitch, count);
        }
        store_mean_row(task, y, taps ? sums : totals, pitch, taps);
    }
}

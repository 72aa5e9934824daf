// Constant-time median filter after Perreault and Hebert, with a histogram for each column. The
// histograms are cumulative, so the median's level is the number of bins that count at most half of
// the window, and nothing branches.
//
// Samples of more than 8 bits are sorted first, and partitioned into 256 levels of equal size. The
// histograms then give the level, and a linear search within it gives the sample.
#include "cpu/native_vectors.cl"
#include "order_keys.cl"

// A column's bins are bytes, processed in pairs. Their order within a vector is irrelevant.
typedef NATIVE_VECTOR_OF(ushort) bin_vector;
struct __attribute__((packed, may_alias)) unaligned_bin_vector {
    bin_vector value;
};
#define BIN_VECTOR_COUNT ((int)(MEDIAN_HISTOGRAM_SIZE / sizeof(bin_vector)))
#define LEVEL_STRIDE (SAMPLE_SIZE == 1 ? CHANNELS : 1) // bytes are their own levels
#define FOR_EACH_BIN_VECTOR(k)                                                                     \
    UNROLLED                                                                                       \
    for (int k = 0; k < BIN_VECTOR_COUNT; k++)

// One channel of a tile with its halo.
typedef struct {
    int columns, count;
    global uchar *steps; // 256 zeros and 256 ones: a level's cumulative histogram is a part of it
    global bin_vector *histograms;
    global uchar *levels;
    // For deeper samples only:
    int level_size;
    global ulong *items, *sort_buffer; // a key, y and x
    global ushort *xs, *ys;            // of the sorted items
} tile_buffer;

INLINE tile_buffer open_tile_buffer(tile_task task) {
    tile_buffer tile = {task.width + 2 * task.radius};
    tile.count = tile.columns * (task.height + 2 * task.radius);
    int capacity = get_median_capacity(tile.count);
    tile.steps = task.scratch;
    tile.histograms = (global bin_vector *)(tile.steps + MEDIAN_STEP_TABLE_SIZE);
    tile.levels = (global uchar *)(tile.histograms + tile.columns * BIN_VECTOR_COUNT);
    tile.level_size = (tile.count + 255) / 256;
    tile.items = (global ulong *)(tile.levels + capacity);
    tile.sort_buffer = tile.items + capacity;
    tile.xs = (global ushort *)tile.sort_buffer;
    tile.ys = tile.xs + capacity;
    return tile;
}

INLINE void sort_by_byte(global const ulong *source, global ulong *target, int count, int shift) {
    int bucket_offsets[256] = {0};
    ROLLED
    for (int i = 0; i < count; i++)
        bucket_offsets[source[i] >> shift & 255]++;
    ROLLED
    for (int digit = 0, offset = 0; digit < 256; digit++) {
        offset += bucket_offsets[digit];
        bucket_offsets[digit] = offset - bucket_offsets[digit];
    }
    ROLLED
    for (int i = 0; i < count; i++)
        target[bucket_offsets[source[i] >> shift & 255]++] = source[i];
}

INLINE void assign_levels(tile_task task, tile_buffer tile, int channel) {
    ROLLED
    for (int y = 0, i = 0; i < tile.count; y++)
        ROLLED
    for (int x = 0; x < tile.columns; x++, i++)
        tile.items[i] =
            (ulong)load_key(get_input_address(task, x - task.radius, y - task.radius), channel)
                << 32 |
            y << 16 | x;
    ROLLED
    for (int shift = 32; shift < 32 + 8 * SAMPLE_SIZE; shift += 16) {
        sort_by_byte(tile.items, tile.sort_buffer, tile.count, shift);
        sort_by_byte(tile.sort_buffer, tile.items, tile.count, shift + 8);
    }
    ROLLED
    for (int level = 0, i = 0; i < tile.count; level++)
        ROLLED
    for (int end = int_min(i + tile.level_size, tile.count); i < end; i++) {
        ushort x = tile.items[i], y = tile.items[i] >> 16;
        tile.xs[i] = x;
        tile.ys[i] = y;
        tile.levels[y * tile.columns + x] = level;
    }
}

INLINE ushort16 reduce_to_16(bin_vector v, bool take_max) {
    union {
        bin_vector all;
        ushort16 halves[2];
    } split = {v};
    ushort16 a = split.halves[0],
             b = sizeof(bin_vector) > sizeof(ushort16) ? split.halves[1] : (ushort16)0;
    return take_max ? (a > b ? a : b) : a + b;
}

INLINE int sum_elements(ushort16 v) {
    ulong4 words = as_ulong4(v);
    return (words.x + words.y + words.z + words.w) * 0x0001000100010001 >> 48;
}

INLINE int max_element(ushort16 v) {
    ushort8 eight = v.lo > v.hi ? v.lo : v.hi;
    ushort4 four = eight.lo > eight.hi ? eight.lo : eight.hi;
    return int_max(int_max(four.x, four.y), int_max(four.z, four.w));
}

// The key at index `rank` among the samples of `level` that lie in the window at `x` and `y`.
INLINE uint select_in_level(tile_buffer tile, int level, int rank, ushort x, ushort y,
                            ushort window_size) {
    for (int i = level * tile.level_size;; i += 16) {
        short16 inside = (UNALIGNED(ushort, tile.xs + i) - x < window_size) &
                         (UNALIGNED(ushort, tile.ys + i) - y < window_size);
        // One byte for each sample; the multiplication computes their prefix sums.
        const ulong ones = 0x0101010101010101;
        ulong2 flags = as_ulong2(CONVERT(char, inside)) & ones;
        ulong low = flags.x * ones, high = (flags.y + (low >> 56)) * ones;
        if (rank < (int)(high >> 56)) {
            ulong threshold = (0x80 + rank) * ones; // its top bits survive counts up to `rank`
            ulong passed = ((threshold - low) >> 7 & ones) + ((threshold - high) >> 7 & ones);
            return tile.items[i + (passed * ones >> 56)] >> 32;
        }
        rank -= high >> 56;
    }
}

// Adds row `y` of the tile buffer to the histogram of column `x`, and removes row y - window_size.
INLINE void slide_column(tile_buffer tile, int x, int y, int window_size, bin_vector *column) {
    global const uchar *level = tile.levels + (y * tile.columns + x) * LEVEL_STRIDE;
    global bin_vector *histogram = tile.histograms + x * BIN_VECTOR_COUNT;
    global const uchar *entering = tile.steps + 256 - *level;
    global const uchar *leaving =
        y < window_size ? tile.steps
                        : tile.steps + 256 - level[-window_size * tile.columns * LEVEL_STRIDE];
    FOR_EACH_BIN_VECTOR (k) {
        column[k] = histogram[k] + UNALIGNED(bin_vector, entering + k * sizeof(bin_vector)) -
                    UNALIGNED(bin_vector, leaving + k * sizeof(bin_vector));
        histogram[k] = column[k];
    }
}

// The window's bins have a negative bias, so that those that count at most half of it stay
// negative.
INLINE void filter_row(tile_task task, tile_buffer tile, int y, int channel) {
    const int window_size = 2 * task.radius + 1;
    const ushort empty = ~(window_size * window_size / 2), byte = 255;
    bin_vector even[BIN_VECTOR_COUNT], odd[BIN_VECTOR_COUNT], column[BIN_VECTOR_COUNT];
    FOR_EACH_BIN_VECTOR (k)
        even[k] = odd[k] = empty;
    ROLLED
    for (int x = 1 - window_size; x < task.width; x++) {
        slide_column(tile, x + window_size - 1, y + window_size - 1, window_size, column);
        FOR_EACH_BIN_VECTOR (k) {
            even[k] += column[k] & byte;
            odd[k] += column[k] >> 8;
        }
        if (x < 0)
            continue;
        bin_vector passed = 0, max_count = empty;
        global const bin_vector *leaving = tile.histograms + x * BIN_VECTOR_COUNT;
        FOR_EACH_BIN_VECTOR (k) {
            passed += (even[k] >> 15) + (odd[k] >> 15);
            max_count = even[k] > max_count ? even[k] : max_count;
            max_count = odd[k] > max_count ? odd[k] : max_count;
            even[k] -= leaving[k] & byte;
            odd[k] -= leaving[k] >> 8;
        }
        uint key = sum_elements(reduce_to_16(passed, false));
        if (SAMPLE_SIZE > 1)
            key = select_in_level(tile, key, 0xffff - max_element(reduce_to_16(max_count, true)), x,
                                  y, window_size);
        store_key(get_output_address(task, x, y), channel, key);
    }
}

INLINE void compute_large_median(tile_task task) {
    const int window_size = 2 * task.radius + 1;
    tile_buffer tile = open_tile_buffer(task);
    for (int i = 0; i < MEDIAN_STEP_TABLE_SIZE; i++)
        tile.steps[i] = i >= 256;
    ROLLED
    for (int y = 0; SAMPLE_SIZE == 1 && y < task.height + window_size - 1; y++)
        fetch_row(task, y - task.radius,
                  (global SAMPLE *)(tile.levels + y * tile.columns * CHANNELS));
    ROLLED
    for (int channel = 0; channel < CHANNELS; channel++, tile.levels += SAMPLE_SIZE == 1) {
        if (SAMPLE_SIZE > 1)
            assign_levels(task, tile, channel);
        ROLLED
        for (int i = 0; i < tile.columns * BIN_VECTOR_COUNT; i++)
            tile.histograms[i] = 0;
        bin_vector column[BIN_VECTOR_COUNT];
        ROLLED
        for (int y = 0; y < window_size - 1; y++)
            ROLLED
        for (int x = 0; x < tile.columns; x++)
            slide_column(tile, x, y, window_size, column);
        ROLLED
        for (int y = 0; y < task.height; y++)
            filter_row(task, tile, y, channel);
    }
}

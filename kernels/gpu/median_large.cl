// Huang's median filter: each work-item slides a histogram down its own column. The histogram
// counts the most significant byte of the keys; each further byte takes a pass over the window.
#include "order_keys.cl"
#include "scratch_layout.h"

#define BANK_COUNT MEDIAN_MAX_WORK_ITEMS
#define TOP_SHIFT (8 * SAMPLE_SIZE - 8)
#undef LOCAL_WORD_COUNT
#define LOCAL_WORD_COUNT (BANK_COUNT * 128 * (SAMPLE_SIZE > 1 ? 2 : 1))

// Each work-item's bins lie in one bank of local memory.
INLINE local ushort *get_bin(local uint *histogram, int level) {
    return (local ushort *)(histogram + (level >> 1) * BANK_COUNT) + (level & 1);
}

INLINE void clear_bins(local uint *histogram) {
    for (int level = 0; level < 256; level++)
        *get_bin(histogram, level) = 0;
}

// The key at index `rank` among the window's keys that begin with `prefix`.
INLINE uint refine_key(tile_task task, int x, int y, int channel, uint prefix, int rank,
                       local uint *histogram) {
    for (int shift = TOP_SHIFT - 8; shift >= 0; shift -= 8) {
        clear_bins(histogram);
        for (int dy = -task.radius; dy <= task.radius; dy++)
            for (int dx = -task.radius; dx <= task.radius; dx++) {
                uint key = load_key(get_input_address(task, x + dx, y + dy), channel) >> shift;
                if (key >> 8 == prefix)
                    ++*get_bin(histogram, key & 255);
            }
        int level = 0;
        while (rank >= *get_bin(histogram, level))
            rank -= *get_bin(histogram, level++);
        prefix = prefix << 8 | level;
    }
    return prefix;
}

// Adds `change` (1 or -1) to the bins of a window row, and returns its sample count below `level`.
INLINE int count_row(tile_task task, int x, int y, int channel, int change, int level,
                     local uint *histogram) {
    int count_below = 0;
    for (int dx = -task.radius; dx <= task.radius; dx++) {
        int sample_level = load_key(get_input_address(task, x + dx, y), channel) >> TOP_SHIFT;
        *get_bin(histogram, sample_level) += change;
        count_below += sample_level < level;
    }
    return count_below;
}

INLINE void filter_column(tile_task task, int x, local uint *histogram) {
    const int rank = 2 * task.radius * (task.radius + 1);
    for (int channel = 0; channel < CHANNELS; channel++) {
        clear_bins(histogram);
        for (int y = -2 * task.radius, level = 0, count_below = 0; y < task.height; y++) {
            count_below += count_row(task, x, y + task.radius, channel, 1, level, histogram);
            if (y < 0)
                continue;
            while (count_below > rank)
                count_below -= *get_bin(histogram, --level);
            while (count_below + *get_bin(histogram, level) <= rank)
                count_below += *get_bin(histogram, level++);
            store_key(get_output_address(task, x, y), channel,
                      refine_key(task, x, y, channel, level, rank - count_below,
                                 histogram + BANK_COUNT * 128));
            count_below -= count_row(task, x, y - task.radius, channel, -1, level, histogram);
        }
    }
}

// The work-group may have fewer work-items than the tile has columns.
INLINE void compute_large_median(tile_task task) {
    for (int x = get_local_id(0); x < task.width; x += get_local_size(0))
        filter_column(task, x, task.local_memory + get_local_id(0));
}

// Counting on a CPU: each worker fills histograms of its own, and then adds them to the cell's.
#define REDUCTION_GROUP_SIZE 1
#include "cpu_schedule.h"
#include "reduce.cl"

#define DECLARE_LOCAL_MEMORY(name) local ulong *name = 0

// Adjacent pixels often have the same level. Copies of a short histogram break the dependency
// between their increments. Each copy is followed by dummy counters for masked lanes.
#define HISTOGRAM_COPY_COUNT (LEVEL_COUNT > 256 ? 1 : 4)
#define COPY_SIZE (HISTOGRAM_COUNT * LEVEL_COUNT + LANES)

// A CPU performs about one increment per cycle. So a large task with a single 256-level histogram
// counts pairs of adjacent samples instead, in two copies. Few distinct pairs occur in an image.
#define CAN_COUNT_PAIRS (HISTOGRAM_COUNT * LEVEL_COUNT == 256)
#define MIN_PAIRED_SAMPLES (1 << 19)
#define PAIRS_SIZE (256 * 256 + 8 * LANES)

#define CHUNK_PIXEL_COUNT 128 // pixels whose counters are computed before any is incremented

// A worker's scratch memory.
typedef struct {
    uchar bounce_buffer[WEFT_BOUNCE_SIZE];
    int counters[3 * CHUNK_PIXEL_COUNT];
    uint counts[CAN_COUNT_PAIRS ? 2 * PAIRS_SIZE : HISTOGRAM_COPY_COUNT * COPY_SIZE];
} count_scratch;

// The array has a negative size unless the host allocates enough.
typedef char count_scratch_size_check[sizeof(count_scratch) <= WEFT_CPU_REDUCTION_SCRATCH_SIZE(
                                                                   HISTOGRAM_COUNT * LEVEL_COUNT)
                                          ? 1
                                          : -1];

INLINE ulong group_reduce_sum(histogram h, ulong value) {
    return value;
}

INLINE ulong group_reduce_max(histogram h, ulong value) {
    return value;
}

INLINE ulong group_exclusive_scan(histogram h, ulong value) {
    return 0;
}

// A vector load may overread, so the last pixels of a buffer are read from the bounce buffer.
INLINE global const uchar *get_count_load_address(buffer image, int x, int y, int pixel_size,
                                                  reduction_state state) {
    global const uchar *address = get_pixel_address(image, x, y, pixel_size);
    UNROLLED
    for (int line = 0; line < LANES * pixel_size; line += 64)
        PREFETCH(address + line + 2 * image.stride);
    if (address + 2 * LANES * pixel_size <= image.end)
        return address;
    copy_bytes(((global count_scratch *)state.scratch)->bounce_buffer, address,
               int_min(image.end - address, LANES * pixel_size));
    return ((global count_scratch *)state.scratch)->bounce_buffer;
}

INLINE void clear_words(global uint *words, int count) {
    for (int i = 0; i < count; i += LANES)
        UNALIGNED(uint, words + i) = 0;
}

#define FOR_EACH_CHUNK(left, right, y, task)                                                       \
    for (int y = task.top; y < task.bottom; y++)                                                   \
        for (int left = task.left, right;                                                          \
             right = int_min(left + CHUNK_PIXEL_COUNT, task.right), left < right; left = right)

// Atomic additions to a long histogram would take longer than counting a megapixel, so workers hold
// a spinlock instead. Oclgrind would report that as a data race.
INLINE void add_copies(reduction_state state, global const uint *copies, global uint *counts) {
#ifdef NATIVE_VECTORS
    if (HISTOGRAM_COPY_COUNT == 1) {
        while (__atomic_exchange_n(state.lock, 1, __ATOMIC_ACQUIRE))
            ;
        for (int i = 0; i < HISTOGRAM_COUNT * LEVEL_COUNT; i += LANES)
            UNALIGNED(uint, counts + i) += UNALIGNED(uint, copies + i);
        __atomic_store_n(state.lock, 0, __ATOMIC_RELEASE);
        return;
    }
#endif
    for (int i = 0; i < HISTOGRAM_COUNT * LEVEL_COUNT; i++) {
        uint sum = 0;
        UNROLLED
        for (int copy = 0; copy < HISTOGRAM_COPY_COUNT; copy++)
            sum += copies[copy * COPY_SIZE + i];
        if (sum)
            atomic_add(counts + i, sum);
    }
}

INLINE void count_samples(reduction_state state, count_task task, global count_scratch *scratch) {
    clear_words(scratch->counts, HISTOGRAM_COPY_COUNT * COPY_SIZE);
    FOR_EACH_CHUNK (left, right, y, task) {
        global int *end = scratch->counters;
        ROLLED
        for (int x = left; x < right; x += LANES, end += COUNTED_CHANNELS * LANES) {
            pixel p = compute_counted_pixel(state, x, y);
            int_lane counts = has_nonzero_alpha(p) & (x + LANE_INDEX < right);
            FOR_EACH_CHANNEL (c, COUNTED_CHANNELS)
                UNALIGNED(int, end + c * LANES) =
                    (counts ? get_counter_index(p, c)
                            : HISTOGRAM_COUNT * LEVEL_COUNT + LANE_INDEX) +
                    LANE_INDEX % HISTOGRAM_COPY_COUNT * COPY_SIZE;
        }
        ROLLED
        for (global const int *next = scratch->counters; next < end; next += LANES) {
            UNROLLED
            FOR_EACH_LANE (i)
                scratch->counts[(uint)next[i]]++;
        }
    }
    add_copies(state, scratch->counts, task.counts);
    clear_words(scratch->counts, HISTOGRAM_COPY_COUNT * COPY_SIZE);
}

INLINE uint sum_uint_lanes(uint16 v) {
    uint4 four = v.lo.lo + v.lo.hi + v.hi.lo + v.hi.hi;
    return four.x + four.y + four.z + four.w;
}

// Adds each pair's count to both of its levels.
INLINE void add_pairs(global uint *pairs, global uint *counts) {
    uint16 columns[256 / LANES] = {0};
    for (int level = 0; level < 256; level++) {
        uint16 row = 0;
        UNROLLED
        for (int i = 0; i < 256 / LANES; i++) {
            global uint *address = pairs + level * 256 + i * LANES;
            uint16 both = UNALIGNED(uint, address) + UNALIGNED(uint, address + PAIRS_SIZE);
            row += both;
            columns[i] += both;
        }
        atomic_add(counts + level, sum_uint_lanes(row));
    }
    for (int level = 0; level < 256; level++)
        atomic_add(counts + level, ((uint *)columns)[level]);
}

// Masked lanes are counted as level 0, and subtracted afterwards.
INLINE void count_sample_pairs(reduction_state state, count_task task,
                               global count_scratch *scratch) {
    uint16 masked_count = 0;
    clear_words(scratch->counts, 2 * PAIRS_SIZE);
    FOR_EACH_CHUNK (left, right, y, task) {
        global uchar *end = (global uchar *)scratch->counters;
        ROLLED
        for (int x = left; x < right; x += LANES, end += COUNTED_CHANNELS * LANES) {
            pixel p = compute_counted_pixel(state, x, y);
            int_lane counts = has_nonzero_alpha(p) & (x + LANE_INDEX < right);
            masked_count += as_uint16(counts + 1);
            FOR_EACH_CHANNEL (c, COUNTED_CHANNELS)
                UNALIGNED(uchar, end + c * LANES) =
                    CONVERT(uchar, get_counter_index(p, c) & counts);
        }
        global const ushort *next = (global const ushort *)scratch->counters;
        ROLLED
        for (; next < (global const ushort *)end; next += LANES / 2) {
            UNROLLED
            for (int i = 0; i < LANES / 2; i++)
                (scratch->counts + i % 2 * PAIRS_SIZE)[next[i]]++;
        }
    }
    add_pairs(scratch->counts, task.counts);
    atomic_sub(task.counts, COUNTED_CHANNELS * sum_uint_lanes(masked_count));
    clear_words(scratch->counts, 2 * PAIRS_SIZE);
}

// Scratch memory is left as zeros: as floats, counts would be denormal, which slows the unused
// lanes of the kernels that follow.
INLINE void count_rows(reduction_state state, local ulong *local_memory) {
    global count_scratch *scratch = (global count_scratch *)state.scratch;
    for (int index = get_group_id(0); index < state.schedule.task_count;
         index += get_num_groups(0)) {
        count_task task = open_count_task(state, index);
        long samples = (long)(task.right - task.left) * (task.bottom - task.top) * COUNTED_CHANNELS;
        if (CAN_COUNT_PAIRS && samples >= MIN_PAIRED_SAMPLES)
            count_sample_pairs(state, task, scratch);
        else
            count_samples(state, task, scratch);
    }
    clear_words((global uint *)scratch->counters, 3 * CHUNK_PIXEL_COUNT);
}

// Counting on a GPU: each work-group counts in local memory, and then adds that to the cell's.
#define REDUCTION_GROUP_SIZE WEFT_WORK_GROUP_SIZE
#include "reduce.cl"

// Long histograms do not fit in local memory, which then acts as a direct-mapped cache: the first
// counter that maps to a slot, likely a frequent one, claims it, and the others are incremented in
// global memory.
#define FITS_LOCAL_MEMORY (HISTOGRAM_COUNT * LEVEL_COUNT <= MAX_SLOTS)
#define SLOT_COUNT (FITS_LOCAL_MEMORY ? HISTOGRAM_COUNT * LEVEL_COUNT : MAX_SLOTS)
#define UNCLAIMED (-1)

#define DECLARE_LOCAL_MEMORY(name) local ulong name[SLOT_COUNT] // at least one for each work-item

INLINE void publish_to_group(histogram h, ulong value) {
    barrier(CLK_LOCAL_MEM_FENCE);
    h.local_memory[get_local_id(0)] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE ulong sum_first_work_items(histogram h, ulong value, int count) {
    publish_to_group(h, value);
    ulong sum = 0;
    for (int i = 0; i < REDUCTION_GROUP_SIZE; i++)
        sum += i < count ? h.local_memory[i] : 0;
    return sum;
}

INLINE ulong group_reduce_sum(histogram h, ulong value) {
    return sum_first_work_items(h, value, REDUCTION_GROUP_SIZE);
}

INLINE ulong group_exclusive_scan(histogram h, ulong value) {
    return sum_first_work_items(h, value, get_local_id(0));
}

INLINE ulong group_reduce_max(histogram h, ulong value) {
    publish_to_group(h, value);
    for (int i = 0; i < REDUCTION_GROUP_SIZE; i++)
        value = h.local_memory[i] > value ? h.local_memory[i] : value;
    return value;
}

INLINE global const uchar *get_count_load_address(buffer image, int x, int y, int pixel_size,
                                                  reduction_state state) {
    return get_pixel_address(image, x, y, pixel_size);
}

INLINE bool claim_slot(volatile local int *owner, int counter) {
    int previous = atomic_cmpxchg(owner, UNCLAIMED, counter);
    return previous == UNCLAIMED || previous == counter;
}

INLINE void count_rows(reduction_state state, local ulong *local_memory) {
    const count_task task = open_count_task(state, get_group_id(0));
    local int *counts = (local int *)local_memory, *owners = counts + SLOT_COUNT;
    for (int slot = get_local_id(0); slot < SLOT_COUNT; slot += REDUCTION_GROUP_SIZE) {
        counts[slot] = 0;
        owners[slot] = FITS_LOCAL_MEMORY ? slot : UNCLAIMED;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int y = task.top; y < task.bottom; y++)
        for (int x = task.left + get_local_id(0); x < task.right; x += REDUCTION_GROUP_SIZE) {
            pixel p = compute_counted_pixel(state, x, y);
            FOR_EACH_CHANNEL (c, has_nonzero_alpha(p) ? COUNTED_CHANNELS : 0) {
                int counter = get_counter_index(p, c);
                // The offset keeps equal levels of different histograms from mapping to the same
                // slot.
                int slot = FITS_LOCAL_MEMORY
                               ? counter
                               : (uint)(counter + counter / LEVEL_COUNT * 683) % SLOT_COUNT;
                if (FITS_LOCAL_MEMORY || claim_slot(owners + slot, counter))
                    atomic_inc(counts + slot);
                else
                    atomic_inc(task.counts + counter);
            }
        }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int slot = get_local_id(0); slot < SLOT_COUNT; slot += REDUCTION_GROUP_SIZE)
        if (counts[slot])
            atomic_add(task.counts + owners[slot], (uint)counts[slot]);
}

// Tile kernels on a CPU, where a work-group has one work-item.
#include "tile_kernel.cl"

#define DECLARE_LOCAL_MEMORY(name) local uint *name = 0
#define BOUNCE_SIZE WEFT_TILE_BOUNCE_SIZE

// Returns the next unclaimed tile index. The last worker to finish resets the counter.
INLINE int claim_tile(int count, global uchar *scratch) {
    volatile global int *counter = (volatile global int *)scratch;
    int index = atomic_inc(counter);
    if (index == count + get_num_groups(0) - 1)
        atomic_xchg(counter, 0);
    return index;
}

#define FOR_EACH_TILE(index, count, scratch)                                                       \
    for (int index; (index = claim_tile(count, scratch)) < count;)

#define FOR_EACH_PIXEL(x, y, width, height)                                                        \
    ROLLED                                                                                         \
    for (int y = 0; y < (height); y++)                                                             \
        ROLLED                                                                                     \
    for (int x = 0; x < (width); x += LANES)

INLINE void synchronize_work_group(void) {
}

INLINE pixel read_task_input(tile_task task, int x, int y) {
    int input_x = task.left + task.shift + x;
    if (input_x >= 0 && input_x + 2 * LANES <= task.in_width) // a vector load may overread
        return load_in0(get_input_address(task, x, y));
    ROLLED
    FOR_EACH_LANE (i)
        copy_bytes(task.scratch + i * INPUT_PIXEL_SIZE, get_input_address(task, x + i, y),
                   INPUT_PIXEL_SIZE);
    return load_in0(task.scratch);
}

INLINE void write_task_output(tile_task task, int x, int y, pixel value) {
    store_out(x + LANES <= task.width ? get_output_address(task, x, y) : task.scratch, value);
    if (x + LANES > task.width)
        copy_bytes(get_output_address(task, x, y), task.scratch,
                   (task.width - x) * OUTPUT_PIXEL_SIZE);
}

INLINE int get_lane_bitmask(int_lane mask) {
    int16 bits = mask & (int16)1 << LANE_INDEX;
    int4 four = (bits.lo | bits.hi).lo | (bits.lo | bits.hi).hi;
    return four.x | four.y | four.z | four.w;
}

// Tile kernels on a GPU, where a work-group computes each tile.
#include "tile_kernel.cl"

// A tile kernel that needs local memory redefines this.
#define LOCAL_WORD_COUNT 1
#define DECLARE_LOCAL_MEMORY(name) local uint name[LOCAL_WORD_COUNT]
#define BOUNCE_SIZE 0

#define FOR_EACH_TILE(index, count, scratch)                                                       \
    for (int index = get_group_id(0); index < count; index += get_num_groups(0))

#define FOR_EACH_PIXEL(x, y, width, height)                                                        \
    for (int index = get_local_id(0), x, y;                                                        \
         x = (uint)index % (width), y = (uint)index / (width), index < (width) * (height);         \
         index += get_local_size(0))

INLINE void synchronize_work_group(void) {
    barrier(CLK_GLOBAL_MEM_FENCE);
}

INLINE pixel read_task_input(tile_task task, int x, int y) {
    return load_in0(get_input_address(task, x, y));
}

INLINE void write_task_output(tile_task task, int x, int y, pixel value) {
    if (x < task.width)
        store_out(get_output_address(task, x, y), value);
}

INLINE int get_lane_bitmask(int mask) {
    return mask & 1;
}

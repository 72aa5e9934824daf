// The interface for tile kernels. Each call of a tile kernel computes one output tile with one
// work-group: a single vectorized work-item on a CPU. Each schedule also defines:
//
//   FOR_EACH_PIXEL(x, y, width, height)   distributes a rectangle over the work-group's lanes
//   synchronize_work_group()              a barrier for the work-group's scratch memory
//   read_task_input(task, x, y)           loads at tile-relative x and y, clamped to the edges
//   write_task_output(task, x, y, pixel)  stores the lanes that lie within the tile
//   get_lane_bitmask(mask)                a bit for each lane where `mask` is true
//
// The input has CHANNELS samples of type SAMPLE in each pixel of INPUT_PIXEL_SIZE bytes.
#include "tile_schedule.h"

typedef struct {
    buffer in, out;
    int in_width, in_height;
    int shift;                    // the input has this much margin, for its border
    int left, top, width, height; // the tile
    int radius, launch_index;
    global uchar *scratch;
    local uint *local_memory; // on a GPU, LOCAL_WORD_COUNT of them
} tile_task;

// `input_header` and `header` are the stages' headers. The header of `scratch` holds the tile
// counter.
INLINE tile_task open_tile_task(int index, buffer in, global const int *input_header, buffer out,
                                global const int *header, global const int *schedule_table,
                                global uchar *scratch, local uint *local_memory, int launch_index) {
    const weft_tile_schedule schedule = *(global const weft_tile_schedule *)schedule_table;
    int left = index % schedule.column_count * schedule.tile_width;
    int top = schedule.first_row + index / schedule.column_count * schedule.tile_height;
    return (tile_task){in,
                       out,
                       input_header[WEFT_HEADER_WIDTH],
                       input_header[WEFT_HEADER_HEIGHT],
                       header[WEFT_HEADER_SHIFT],
                       left,
                       top,
                       int_min(schedule.tile_width, header[WEFT_HEADER_WIDTH] - left),
                       int_min(schedule.tile_height, schedule.end_row - top),
                       header[WEFT_HEADER_EXTENT],
                       launch_index,
                       scratch + WEFT_SCRATCH_HEADER_SIZE + get_group_id(0) * schedule.scratch_size,
                       local_memory};
}

// The address of the input pixel at tile-relative `x` and `y`, clamped to the image.
INLINE global const uchar *get_input_address(tile_task task, int x, int y) {
    return get_pixel_address(task.in, int_clamp(task.left + task.shift + x, 0, task.in_width - 1),
                             int_clamp(task.top + task.shift + y, 0, task.in_height - 1),
                             INPUT_PIXEL_SIZE);
}

INLINE global uchar *get_output_address(tile_task task, int x, int y) {
    return get_pixel_address(task.out, task.left + x, task.top + y, OUTPUT_PIXEL_SIZE);
}

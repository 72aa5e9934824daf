// The schedule table of a tile kernel, which core/plan/tile_kernels.c writes and tile_kernel.cl
// reads.
#pragma once

// Bytes at the start of a CPU worker's scratch, for read_task_input and write_task_output.
enum { WEFT_TILE_BOUNCE_SIZE = 256 };

typedef struct weft_tile_schedule {
    int tile_count, column_count;
    int tile_width, tile_height;
    int first_row, end_row;
    int scratch_size; // bytes for each work-group
} weft_tile_schedule;

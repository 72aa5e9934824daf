// The CPU schedule's table, which core/plan/cpu_schedule.c writes and cpu/worker.cl reads. Offsets
// in the table count ints, and offsets in scratch memory count floats.
#pragma once

enum {
    WEFT_BOUNCE_SIZE = 512,      // bytes in 32 pixels of four floats
    WEFT_PERMUTATION_BLOCK = 64, // bytes that one shuffle yields, from twice as many
};

typedef struct weft_cpu_schedule_header {
    int tile_count, column_count;
    int bands;   // the offset of each band's first step, and then the end of the last band's steps
    int columns; // for each column of tiles, a weft_span of x for each pass
    int rings;   // a weft_ring_layout for each stage
    int scratch_floats;   // for each worker
    int transpose_buffer; // scratch for the input of a horizontal resampling or sliding window
} weft_cpu_schedule_header;

typedef struct weft_ring_layout {
    int offset, plane_pitch;
    int row_offsets; // a table of each row's offset in the ring, with edge rows repeated
    int discard_row; // receives what a block writes below the image
} weft_ring_layout;

typedef struct weft_cpu_step {
    int pass, row;
} weft_cpu_step;

// The source of each byte of one block of a row. A negative `start` ends the list.
typedef struct weft_permutation_block {
    int start;
    unsigned char offsets[WEFT_PERMUTATION_BLOCK]; // from `start`
} weft_permutation_block;

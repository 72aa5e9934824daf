// Definitions for reduce stages, shared by core/plan/reductions.c and reduce.cl.
#pragma once

// The level counts that a histogram can have (levels.cl).
enum { WEFT_LEVELS_8 = 256, WEFT_LEVELS_16 = 65536, WEFT_LEVELS_UNBOUNDED = 65536 + 2 * 16384 };

// Bytes in a histogram's table: 16 bits for each level, and padding for vector loads.
#define WEFT_LEVEL_TABLE_SIZE(level_count) (2 * (level_count) + 64)

// Each phase is a launch of its own. A band only adds its rows to the counts.
typedef enum weft_reduction_phase {
    WEFT_PHASE_CLEAR,
    WEFT_PHASE_COUNT,
    WEFT_PHASE_TABULATE,
} weft_reduction_phase;

// A task counts a slice of one cell's rows.
typedef struct weft_reduction_schedule {
    int cell_columns, cell_rows;
    int first_cell, task_count, slices_per_cell;
    int first_row, end_row;
    int scratch_size; // bytes for each work-group
} weft_reduction_schedule;

// Bytes of scratch for a CPU worker, which cpu/reduce.cl asserts to be enough: the larger of its
// counters and two histograms of pairs of 8-bit levels, and its smaller buffers.
#define WEFT_CPU_REDUCTION_SCRATCH_SIZE(counter_count)                                             \
    (4 * (((counter_count) > 2 * 256 * 256 ? (counter_count) : 2 * 256 * 256) + 1024))

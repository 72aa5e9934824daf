// A reduce stage counts its input's values in histograms, and a filter's function then computes a
// table from each. The function takes a `histogram`, and runs on a work-group, which has one work-
// item on a CPU. Each work-item is assigned a contiguous range of levels. Each schedule defines:
//
//   get_count_load_address(image, x, y, ...)  the address to load pixels from
//   count_rows(state, local_memory)           runs the count tasks of the schedule
//   group_reduce_sum, group_reduce_max        reduce a value over the work-group
//   group_exclusive_scan                      sums it over the work-items with lower levels
//
// Every work-item of the work-group must call the group_ functions.
#include "levels.cl"

// How many samples of a pixel are counted.
#define COUNTED_CHANNELS (COUNTS_LUMINANCE || CHANNELS < 3 ? 1 : 3)

typedef struct {
    int width, height;
    weft_reduction_schedule schedule;
    global uchar *tables;
    global uint *counts;
    global uchar *scratch; // private to the work-group
    global int *lock;      // 0 between launches
    global const int *ints;
    global const float *floats;
    buffer in[INPUT_COUNT];
} reduction_state;

typedef struct {
    int left, right, top, bottom;
    global uint *counts; // of its cell
} count_task;

typedef struct {
    global uint *counts;
    global uchar *table; // WEFT_LEVEL_TABLE_SIZE(LEVEL_COUNT) bytes
    int begin, end;      // the levels assigned to this work-item
    local ulong *local_memory;
} histogram;

#define FOR_EACH_LEVEL(level, h) for (int level = (h).begin; level < (h).end; level++)

// Generated from the stage's input. It is always inlined, because Oclgrind cannot pass `state` by
// value.
INLINE __attribute__((always_inline)) pixel compute_counted_pixel(reduction_state state, int x,
                                                                  int y);

// The stage's header is at `ints[header_offset]`. All work-groups share the header of `scratch`.
INLINE reduction_state open_reduction(buffer out, global const int *ints,
                                      global const float *floats, int header_offset,
                                      global const int *schedule_table, global uchar *scratch) {
    const weft_reduction_schedule schedule =
        *(global const weft_reduction_schedule *)schedule_table;
    int tables = schedule.cell_columns * schedule.cell_rows * HISTOGRAM_COUNT *
                 WEFT_LEVEL_TABLE_SIZE(LEVEL_COUNT);
    return (reduction_state){ints[header_offset + WEFT_HEADER_WIDTH],
                             ints[header_offset + WEFT_HEADER_HEIGHT],
                             schedule,
                             out.start,
                             (global uint *)(out.start + tables),
                             scratch + WEFT_SCRATCH_HEADER_SIZE +
                                 get_group_id(0) * schedule.scratch_size,
                             (global int *)scratch,
                             ints,
                             floats};
}

INLINE int get_partition_start(int length, int part, int part_count) {
    return (long)length * part / part_count;
}

INLINE count_task open_count_task(reduction_state state, int index) {
    const weft_reduction_schedule schedule = state.schedule;
    int cell = schedule.first_cell + index / schedule.slices_per_cell,
        slice = index % schedule.slices_per_cell;
    int column = cell % schedule.cell_columns, row = cell / schedule.cell_columns;
    int top =
        int_max(get_partition_start(state.height, row, schedule.cell_rows), schedule.first_row);
    int height =
        int_min(get_partition_start(state.height, row + 1, schedule.cell_rows), schedule.end_row) -
        top;
    return (count_task){get_partition_start(state.width, column, schedule.cell_columns),
                        get_partition_start(state.width, column + 1, schedule.cell_columns),
                        top + get_partition_start(height, slice, schedule.slices_per_cell),
                        top + get_partition_start(height, slice + 1, schedule.slices_per_cell),
                        state.counts + cell * HISTOGRAM_COUNT * LEVEL_COUNT};
}

INLINE histogram open_histogram(reduction_state state, local ulong *local_memory) {
    int index = get_group_id(0), assigned_count = LEVEL_COUNT / REDUCTION_GROUP_SIZE,
        begin = get_local_id(0) * assigned_count;
    return (histogram){state.counts + index * LEVEL_COUNT,
                       state.tables + index * WEFT_LEVEL_TABLE_SIZE(LEVEL_COUNT), begin,
                       begin + assigned_count, local_memory};
}

INLINE void clear_counts(histogram h) {
    for (int level = get_local_id(0); level < LEVEL_COUNT; level += REDUCTION_GROUP_SIZE)
        h.counts[level] = 0;
}

// The index, within a cell's counts, of the counter for channel `c` of `p`.
INLINE int_lane get_counter_index(pixel p, int c) {
    lane v = COUNTS_LUMINANCE ? luminance(p) : to_planes(p, 3).at[c];
    return value_to_histogram_level(v, LEVEL_COUNT) + (HISTOGRAM_COUNT > 1 ? c * LEVEL_COUNT : 0);
}

// A pixel counts unless its alpha would be stored as 0 in 16 bits.
INLINE int_lane has_nonzero_alpha(pixel p) {
    return p.a > 0.5f / 65535;
}

// The sum of the counts of levels `h.begin` to `h.end`.
INLINE uint sum_assigned_counts(histogram h) {
    uint sum = 0;
    FOR_EACH_LEVEL (level, h)
        sum += h.counts[level];
    return sum;
}

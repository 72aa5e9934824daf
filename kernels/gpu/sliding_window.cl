// Sliding windows along either axis. A work-item computes a block of a tile's row or column: a
// backward scan stores the suffixes in the cells, and a forward scan combines the prefixes with
// them.
#include "sliding_window.cl"

#define SCAN_BLOCK_SIZE 16 // shorter windows are blur or window stages

typedef struct {
    int is_vertical, length;
    int line, first, count; // the block's cells
    int step;
    planes accumulator; // the partial suffix or prefix
} scan_state;

INLINE int get_scan_block_count(tile t, int is_vertical) {
    return (is_vertical ? t.columns : t.rows) *
           (((is_vertical ? t.rows : t.columns) + SCAN_BLOCK_SIZE - 1) / SCAN_BLOCK_SIZE);
}

INLINE scan_state start_scan(tile t, int is_vertical, int radius, uint block) {
    uint lines = is_vertical ? t.columns : t.rows;
    int first = block / lines * SCAN_BLOCK_SIZE;
    return (scan_state){is_vertical, 2 * radius + 1, block % lines, first,
                        int_min(SCAN_BLOCK_SIZE, (is_vertical ? t.rows : t.columns) - first)};
}

#define FOR_EACH_SCAN_STEP(scan, t, is_vertical, radius)                                           \
    for (int block = get_local_id(0); block < get_scan_block_count(t, is_vertical);                \
         block += WEFT_WORK_GROUP_SIZE)                                                            \
        for (scan_state scan = start_scan(t, is_vertical, radius, block);                          \
             scan.step < scan.length + scan.count - 1; scan.step++)

// The offset of this step's pixel from the start of the block's first window.
INLINE int get_scan_offset(scan_state scan) {
    return scan.step < scan.length ? scan.length - 1 - scan.step : scan.step;
}

INLINE int2 get_scan_position(scan_state scan, tile t, int shift) {
    int along = scan.first + get_scan_offset(scan) + shift - scan.length / 2;
    return scan.is_vertical ? (int2)(t.left + scan.line, t.top + along)
                            : (int2)(t.left + along, t.top + scan.line);
}

// Returns the accumulator after this step, whose pixel is `value`.
INLINE planes accumulate_scan_step(scan_state scan, tile t, pixel value, int op) {
    const bool is_backward = scan.step < scan.length,
               is_first_step = scan.step == 0 || scan.step == scan.length;
    const int j = is_backward ? get_scan_offset(scan) : scan.step - scan.length + 1;
    const float inverse_length = 1.0f / scan.length;
    planes accumulator = to_planes(value, t.channels);
    FOR_EACH_CHANNEL (c, t.channels)
        accumulator.at[c] =
            apply_reduce_op(is_first_step ? get_reduce_identity(op) : scan.accumulator.at[c],
                            accumulator.at[c], op);
    if (j < scan.count)
        FOR_EACH_CHANNEL (c, t.channels) {
            local float *cell = scan.is_vertical
                                    ? get_cell_address(t, scan.line, scan.first + j, c)
                                    : get_cell_address(t, scan.first + j, scan.line, c);
            *cell = is_backward && j
                        ? accumulator.at[c]
                        : combine_window_scans(is_backward ? get_reduce_identity(op) : *cell,
                                               accumulator.at[c], inverse_length, op);
        }
    return accumulator;
}

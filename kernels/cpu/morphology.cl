// The minimum or maximum of each square window of 8-bit or 16-bit samples.
#include "cpu/native_vectors.cl"

INLINE native_vector select_extremum(native_vector a, native_vector b, bool take_max) {
    return take_max ? (a > b ? a : b) : (a < b ? a : b);
}

// Reduces the vectors at offsets 0, `step` and `last` from `address`. Their windows may overlap.
INLINE native_vector reduce_three(global const SAMPLE *address, int step, int last, bool take_max) {
    return select_extremum(
        select_extremum(UNALIGNED_VECTOR(address), UNALIGNED_VECTOR(address + step), take_max),
        UNALIGNED_VECTOR(address + last), take_max);
}

// Each iteration triples `covered`, the window length that a sample of `line` represents.
INLINE void store_row_extrema(tile_task task, int y, global SAMPLE *line, bool take_max) {
    int length = 2 * task.radius + 1, covered = 1;
    for (; 3 * covered < length; covered *= 3)
        FOR_EACH_VECTOR (i, (task.width + length - 3 * covered) * CHANNELS)
            UNALIGNED_VECTOR(line + i) =
                reduce_three(line + i, covered * CHANNELS, 2 * covered * CHANNELS, take_max);
    const int last_offset = (length - covered) * CHANNELS,
              step = int_min(covered * CHANNELS, last_offset);
    STORE_TILE_ROW(task, y, line, i, reduce_three(line + i, step, last_offset, take_max))
}

// The vertical pass is the van Herk/Gil-Werman algorithm (sliding_window.cl), in place: the rows of
// a new block overwrite the suffix scan of the previous one. Scratch holds a block and two more
// rows.
INLINE void compute_box_extrema(tile_task task, bool take_max) {
    const int length = 2 * task.radius + 1, pitch = get_scratch_row_pitch(task);
    const int count = (task.width + 2 * task.radius) * CHANNELS;
    global SAMPLE *line = (global SAMPLE *)task.scratch, *prefix_row = line + pitch,
                  *block = prefix_row + pitch;
    for (int y = -2 * task.radius, slot = 0; y < task.height; y++, slot++) {
        global SAMPLE *row = block + slot * pitch;
        fetch_row(task, y + task.radius, row);
        global const SAMPLE *before = slot ? prefix_row : row,
                            *suffix_row = slot < length - 1 ? row + pitch : row;
        FOR_EACH_VECTOR (i, count) {
            native_vector prefix =
                select_extremum(UNALIGNED_VECTOR(before + i), UNALIGNED_VECTOR(row + i), take_max);
            UNALIGNED_VECTOR(prefix_row + i) = prefix;
            UNALIGNED_VECTOR(line + i) =
                select_extremum(UNALIGNED_VECTOR(suffix_row + i), prefix, take_max);
        }
        if (y >= 0)
            store_row_extrema(task, y, line, take_max);
        if (slot < length - 1)
            continue;
        for (row -= pitch; row > block; row -= pitch)
            FOR_EACH_VECTOR (i, count)
                UNALIGNED_VECTOR(row + i) = select_extremum(
                    UNALIGNED_VECTOR(row + i), UNALIGNED_VECTOR(row + pitch + i), take_max);
        slot = -1;
    }
}

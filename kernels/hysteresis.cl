// Hysteresis thresholding. Strong pixels (255), and weak pixels (not 0) that are 8-connected to
// them, become at least 128, and all others 0.
//
// Launch 0 marks the strong pixels. In launch 1, work-items run concurrent depth-first searches,
// and claim each pixel with an atomic OR. A claimed pixel stores the step that reached it, so
// backtracking needs no stack. The output stride must be a multiple of 4 bytes.

#define CLAIMED 0x80

// A step is a row-major index into the 3x3 neighborhood. Returns a bit for each weak neighbor.
INLINE int find_weak_neighbors(tile_task task, int x, int y) {
    int steps = 0;
    UNROLLED
    for (int step = 0; step < 9; step++) {
        int column = x + step % 3 - 1, row = y + step / 3 - 1;
        if (step != 4 && (uint)column < task.in_width && (uint)row < task.in_height)
            steps |= ((uchar)(*get_pixel_address(task.in, column, row, 1) - 1) < 254) << step;
    }
    return steps;
}

INLINE int find_lowest_bit(int bits) {
    return (as_int((float)(bits & -bits)) >> 23) - 127;
}

// Atomically sets `bits` in an output pixel, and returns its previous value.
INLINE uint set_result_bits(tile_task task, int x, int y, uint bits) {
    int shift = 8 * (x & 3);
    volatile global uint *word = (volatile global uint *)get_pixel_address(task.out, x & ~3, y, 1);
    return atomic_or(word, bits << shift) >> shift & 0xff;
}

// `depth` counts the steps back to the earliest pixel that still has pending steps.
INLINE void trace_chain(tile_task task, int x, int y) {
    int pending_steps = set_result_bits(task, x, y, CLAIMED) ? 0 : find_weak_neighbors(task, x, y);
    for (int depth = 0; pending_steps || depth;) {
        if (pending_steps) {
            int step = find_lowest_bit(pending_steps);
            pending_steps &= pending_steps - 1;
            if (set_result_bits(task, x + step % 3 - 1, y + step / 3 - 1, CLAIMED))
                continue;
            x += step % 3 - 1;
            y += step / 3 - 1;
            if (pending_steps || depth) {
                set_result_bits(task, x, y, step);
                depth++;
            }
            pending_steps = find_weak_neighbors(task, x, y) & ~(256 >> step);
        } else {
            int step = set_result_bits(task, x, y, CLAIMED) & ~CLAIMED;
            x -= step % 3 - 1;
            y -= step / 3 - 1;
            depth--;
            pending_steps = find_weak_neighbors(task, x, y) & -(2 << step);
        }
    }
}

INLINE void hysteresis(tile_task task) {
    FOR_EACH_PIXEL (x, y, task.width, task.height) {
        lane strength = read_task_input(task, x, y).r;
        if (task.launch_index == 0) {
            write_task_output(task, x, y, (pixel){strength > 0.75f ? (lane)1 : (lane)0});
            continue;
        }
        int starts = get_lane_bitmask((strength > 0) & (strength < 0.75f));
        if (!starts)
            continue;
        lane strongest = 0;
        UNROLLED
        for (int k = 0; k < 9; k++)
            strongest = lane_max(strongest, read_task_input(task, x + k % 3 - 1, y + k / 3 - 1).r);
        for (starts &= get_lane_bitmask(strongest > 0.75f); starts; starts &= starts - 1)
            trace_chain(task, task.left + x + find_lowest_bit(starts), task.top + y);
    }
}

// Sliding windows along either axis. The radius is a run-time argument, so it needs no compilation.
#include "cpu/transpose.cl"
#include "sliding_window.cl"

// Computes `count` rows; `count` is at most the window length.
INLINE void slide_window_vertically(ring target, ring source, int y, int shift, int radius, int op,
                                    int count) {
    const int length = 2 * radius + 1;
    const float inverse_length = 1.0f / length;
    global const int *row_offsets = source.row_offsets + y + shift - radius;
    count = int_min(count, target.height - y);
    ROLLED
    for (int x = target.first; x < target.last; x += LANES) {
        global const float *input = source.origin + x;
        lane suffix[4], prefix[4];
        FOR_EACH_CHANNEL (c, target.channels)
            suffix[c] = prefix[c] = get_reduce_identity(op);
        ROLLED
        for (int j = length - 1; j >= 0; j--) {
            FOR_EACH_CHANNEL (c, target.channels)
                suffix[c] = apply_reduce_op(
                    suffix[c], UNALIGNED(float, input + c * source.plane + row_offsets[j]), op);
            if (j < count)
                FOR_EACH_CHANNEL (c, target.channels)
                    UNALIGNED(float, get_ring_row(target, y + j) + c * target.plane + x) =
                        suffix[c];
        }
        ROLLED
        for (int j = 0; j < count; j++) {
            global const float *next = input + row_offsets[length + j];
            global float *result = get_ring_row(target, y + j) + x;
            FOR_EACH_CHANNEL (c, target.channels) {
                UNALIGNED(float, result + c * target.plane) = combine_window_scans(
                    UNALIGNED(float, result + c * target.plane), prefix[c], inverse_length, op);
                prefix[c] =
                    apply_reduce_op(prefix[c], UNALIGNED(float, next + c * source.plane), op);
            }
        }
    }
    repeat_edges(target, y, count);
}

// Replaces v[j] by the result for the window that begins at j, for j < count <= length.
INLINE void slide_window_in_place(global lane *v, int count, int length, int op) {
    const float inverse_length = 1.0f / length;
    lane suffix = get_reduce_identity(op), prefix = suffix;
    ROLLED
    for (int j = length - 1; j >= 0; j--)
        v[j] = suffix = apply_reduce_op(suffix, v[j], op);
    ROLLED
    for (int j = 0; j < count; j++) {
        v[j] = combine_window_scans(v[j], prefix, inverse_length, op);
        prefix = apply_reduce_op(prefix, v[length + j], op);
    }
}

// Transposes 16 rows, which makes each lane a row, and transposes the results back.
INLINE void slide_window_horizontally(const worker *self, ring target, ring source, int y,
                                      int shift, int radius, int op) {
    const int length = 2 * radius + 1, first = source.read.begin & -LANES;
    global lane *transposed =
        (global lane *)(self->scratch + self->header->transpose_buffer) + LANES - first;
    global lane *results = transposed + shift - radius;
    global const int *row_offsets = source.row_offsets + y;
    int rows[LANES];
    FOR_EACH_LANE (j)
        rows[j] = get_writable_ring_row(target, y + j) - target.origin;

    ROLLED
    for (int c = 0; c < target.channels; c++) {
        int transposed_end = first, computed_end = int_max(target.read.begin, 0);
        ROLLED
        for (int x = target.first; x < target.last; x += LANES) {
            lane v[LANES];
            ROLLED
            while (computed_end < int_min(x + LANES, target.last)) {
                int count = int_min(length, target.last - computed_end);
                ROLLED
                for (; transposed_end < computed_end + count + shift + radius;
                     transposed_end += LANES)
                    copy_transposed(transposed + transposed_end,
                                    source.origin + c * source.plane + transposed_end, row_offsets);
                slide_window_in_place(results + computed_end, count, length, op);
                computed_end += count;
            }
            UNROLLED
            FOR_EACH_LANE (j)
                v[j] = results[x + j];
            transpose(v);
            UNROLLED
            FOR_EACH_LANE (j)
                UNALIGNED(float, target.origin + c * target.plane + x + rows[j]) = v[j];
        }
    }
    repeat_edges(target, y, LANES);
}

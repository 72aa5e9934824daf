// Remapping by index tables (weft_remap in core/plan/stage.h).
#include "cpu/transpose.cl"

INLINE void gather_row_pixels(global const uchar *row, global const int *indices, int pixel_size,
                              global uchar *target) {
    UNROLLED
    FOR_EACH_LANE (i) {
        global const uchar *address = row + decode_remap_index(indices[i]) * pixel_size;
        UNROLLED
        for (int k = 0; k + 3 < pixel_size; k += 4)
            UNALIGNED_SCALAR(uint, target + i * pixel_size + k) =
                UNALIGNED_SCALAR(uint, address + k);
        if (pixel_size & 2)
            UNALIGNED_SCALAR(ushort, target + i * pixel_size + (pixel_size & -4)) =
                UNALIGNED_SCALAR(ushort, address + (pixel_size & -4));
        if (pixel_size & 1)
            target[i * pixel_size + pixel_size - 1] = address[pixel_size - 1];
    }
}

// Gathers 16 pixels of input row `row` to (x, y), if they are not contiguous and fit before `end`.
INLINE bool try_gather_pixels(buffer target, buffer source, int x, int y, int end,
                              global const int *indices, global const int *runs, int row,
                              int pixel_size) {
    if (runs[x / LANES * 2] || x + LANES > end)
        return false;
    gather_row_pixels(get_pixel_address(source, 0, row, pixel_size), indices + x, pixel_size,
                      get_pixel_address(target, x, y, pixel_size));
    return true;
}

// The address of the 16 pixels of row `y` at `indices`. Ascending and descending runs are read in
// place. For the background the data is undefined, and the caller replaces it.
INLINE global const uchar *get_remapped_address(const worker *self, reader source,
                                                global const int *indices, int run_type, int y,
                                                int pixel_size, long prefetch_offset) {
    if (run_type == WEFT_RUN_BACKGROUND || y < 0)
        return self->bounce_buffer;
    global const uchar *address =
        get_load_address(source, decode_remap_index(indices[run_type < 0 ? LANES - 1 : 0]),
                         decode_remap_index(y), pixel_size, prefetch_offset);
    if (run_type)
        return address;
    gather_row_pixels(get_pixel_address(source.image, 0, decode_remap_index(y), pixel_size),
                      indices, pixel_size, self->bounce_buffer);
    return self->bounce_buffer;
}

// The number of pixels from `x` on, in full vectors before `end`, that are contiguous in the input.
INLINE int count_contiguous_pixels(global const int *runs, int y, int x, int end) {
    global const int *run = runs + x / LANES * 2;
    return y >= 0 && run[0] == WEFT_RUN_ASCENDING ? (int_min(run[1], end) - x) & -LANES : 0;
}

// The number of background pixels from `x` on, in full vectors before `end`.
INLINE int count_background_pixels(global const int *runs, int y, int x, int end) {
    global const int *run = runs + x / LANES * 2;
    return ((y < 0 ? end : run[0] == WEFT_RUN_BACKGROUND ? int_min(run[1], end) : x) - x) & -LANES;
}

INLINE pixel reverse_if_descending(pixel p, int run_type) {
    if (run_type >= 0)
        return p;
    return (pixel){p.r.sfedcba9876543210, p.g.sfedcba9876543210, p.b.sfedcba9876543210,
                   p.a.sfedcba9876543210};
}

// Computes 16 rows of a transposed image. `COLUMN` gives the pixels of column `x` in those rows.
#define TRANSPOSE_ROWS(target, y, COLUMN)                                                          \
    {                                                                                              \
        ROLLED                                                                                     \
        for (int left = target.first; left < target.last; left += LANES) {                         \
            lane block[4][LANES];                                                                  \
            ROLLED                                                                                 \
            for (int x = left; x < left + LANES; x++) {                                            \
                planes column = to_planes(COLUMN, target.channels);                                \
                FOR_EACH_CHANNEL (c, target.channels)                                              \
                    block[c][x - left] = column.at[c];                                             \
            }                                                                                      \
            ROLLED                                                                                 \
            for (int c = 0; c < target.channels; c++) {                                            \
                lane v[LANES];                                                                     \
                UNROLLED                                                                           \
                FOR_EACH_LANE (j)                                                                  \
                    v[j] = block[c][j];                                                            \
                transpose(v);                                                                      \
                UNROLLED                                                                           \
                FOR_EACH_LANE (j)                                                                  \
                    UNALIGNED(float, get_writable_ring_row(target, y + j) + c * target.plane +     \
                                         left) = v[j];                                             \
            }                                                                                      \
        }                                                                                          \
        repeat_edges(target, y, LANES);                                                            \
    }

#include "cpu/worker.cl"

// A ring buffer of the latest rows of one fused stage, for one tile. Each row has a plane for each
// channel.
typedef struct {
    global float *origin; // where x = 0 would be
    global const int *row_offsets;
    int plane, discard_row;
    int channels, width, height;
    weft_span read;  // may reach outside the image
    int first, last; // a pass computes from `first`, a multiple of 16, to before `last`
} ring;

INLINE ring open_ring(const worker *self, int stage_index, int channels, global const int *header) {
    weft_ring_layout layout = ((global const weft_ring_layout *)(self->schedule_table +
                                                                 self->header->rings))[stage_index];
    weft_span read = self->spans[stage_index];
    return (ring){self->scratch + layout.offset + LANES - (read.begin & -LANES),
                  self->schedule_table + layout.row_offsets,
                  layout.plane_pitch,
                  layout.discard_row,
                  channels,
                  header[WEFT_HEADER_WIDTH],
                  header[WEFT_HEADER_HEIGHT],
                  read,
                  int_max(read.begin, 0) & -LANES,
                  int_min(read.end, header[WEFT_HEADER_WIDTH])};
}

INLINE global float *get_ring_row(ring rows, int y) {
    return rows.origin + rows.row_offsets[y];
}

INLINE global float *get_writable_ring_row(ring rows, int y) {
    return rows.origin + (y < rows.height ? rows.row_offsets[y] : rows.discard_row);
}

INLINE pixel read_ring_pixel(ring rows, int x, int y) {
    planes p = {{0}};
    FOR_EACH_CHANNEL (c, rows.channels)
        p.at[c] = UNALIGNED(float, get_ring_row(rows, y) + c * rows.plane + x);
    return from_planes(p, rows.channels);
}

INLINE void write_ring_pixel(ring rows, global float *row, int x, pixel value) {
    planes p = to_planes(value, rows.channels);
    FOR_EACH_CHANNEL (c, rows.channels)
        UNALIGNED(float, row + c * rows.plane + x) = p.at[c];
}

// Repeats the edge pixels of `count` new rows outward, as far as they will be read.
INLINE void repeat_edges(ring rows, int y, int count) {
    if (rows.read.begin >= 0 && rows.read.end <= rows.width)
        return;
    ROLLED
    for (int i = 0; i < count * rows.channels; i++) {
        global float *row =
            get_writable_ring_row(rows, y + i / rows.channels) + i % rows.channels * rows.plane;
        ROLLED
        for (int x = rows.read.begin & -LANES; x < 0; x += LANES)
            UNALIGNED(float, row + x) = row[0];
        ROLLED
        for (int x = rows.width; x < rows.read.end; x += LANES)
            UNALIGNED(float, row + x) = row[rows.width - 1];
    }
}

// The 16 floats at `address + shift`, for a constant `shift` of 0 to 16. With 512-bit vectors every
// such load crosses a cache line, and shuffling two aligned vectors is twice as fast.
#if defined(NATIVE_VECTORS) && defined(__AVX512F__)
#define SHIFTED_INDEX(i, shift) ((i) + (shift))
#define LOAD_SHIFTED_LANES(address, shift)                                                         \
    SHUFFLE_LANES(UNALIGNED(float, address), UNALIGNED(float, (address) + LANES), SHIFTED_INDEX,   \
                  shift)
#define IS_CONSTANT(value) __builtin_constant_p(value)
#else
#define LOAD_SHIFTED_LANES(address, shift) UNALIGNED(float, (address) + (shift))
#define IS_CONSTANT(value) false
#endif

typedef struct {
    ring rows;
    int x, y, channel;
} window;

#define RETURN_IF_CONSTANT_TAP(k)                                                                  \
    if (IS_CONSTANT(dx) && (dx == k || dx == -k))                                                  \
        return dx > 0 ? LOAD_SHIFTED_LANES(address, k)                                             \
                      : LOAD_SHIFTED_LANES(address - LANES, LANES - k);

INLINE lane tap(window w, int dx, int dy) {
    global const float *address = get_ring_row(w.rows, w.y + dy) + w.channel * w.rows.plane + w.x;
    RETURN_IF_CONSTANT_TAP(1)
    RETURN_IF_CONSTANT_TAP(2)
    RETURN_IF_CONSTANT_TAP(3) RETURN_IF_CONSTANT_TAP(4) return UNALIGNED(float, address + dx);
}

INLINE pixel tap_pixel(window w, int dx, int dy) {
    planes p = {{0}};
    FOR_EACH_CHANNEL (c, w.rows.channels)
        p.at[c] = tap((window){w.rows, w.x, w.y, c}, dx, dy);
    return from_planes(p, w.rows.channels);
}

// Tiles in local memory (core/plan/gpu_schedule.h). Everything about a tile but its position is
// known when compiling. A cell outside the image holds the nearest pixel inside it.

typedef struct {
    local float *cells; // a plane for each channel
    int left, top;      // the position of the first cell
    int columns, rows, pitch, channels;
    int2 first, last; // the positions that exist
} tile;

// `row_span` has the rows of the image that this launch may read.
INLINE tile open_tile(local float *cells, int2 tile_origin, int columns, int rows, int pitch,
                      int channels, global const int *header, weft_span row_span) {
    return (tile){cells,
                  tile_origin.x,
                  tile_origin.y,
                  columns,
                  rows,
                  pitch,
                  channels,
                  (int2)(0, row_span.begin),
                  (int2)(header[WEFT_HEADER_WIDTH] - 1, row_span.end - 1)};
}

// Distributes the cells over the work-items, as `column` and `row`. Each work-item iterates down a
// column, so that the compiler can reuse its computations on x and its windows' loads.
#define WORK_ITEMS_PER_ROW(columns)                                                                \
    ((columns) > 64 || WEFT_WORK_GROUP_SIZE <= 32 ? WEFT_WORK_GROUP_SIZE : (columns) > 32 ? 64 : 32)
#define FOR_EACH_CELL(columns, rows)                                                               \
    for (int column = get_local_id(0) % WORK_ITEMS_PER_ROW(columns); column < (columns);           \
         column += WEFT_WORK_GROUP_SIZE)                                                           \
    _Pragma("unroll 4") for (int row = WORK_ITEMS_PER_ROW(columns) == WEFT_WORK_GROUP_SIZE         \
                                           ? 0                                                     \
                                           : get_local_id(0) / WORK_ITEMS_PER_ROW(columns);        \
                             row < (rows);                                                         \
                             row += WEFT_WORK_GROUP_SIZE / WORK_ITEMS_PER_ROW(columns))

INLINE int get_clamped_tile_x(tile t, int column) {
    return int_clamp(t.left + column, t.first.x, t.last.x);
}

INLINE int get_clamped_tile_y(tile t, int row) {
    return int_clamp(t.top + row, t.first.y, t.last.y);
}

INLINE local float *get_cell_address(tile t, int column, int row, int channel) {
    return t.cells + (channel * t.rows + row) * t.pitch + column;
}

INLINE pixel read_tile_pixel(tile t, int x, int y) {
    planes p = {{0}};
    FOR_EACH_CHANNEL (c, t.channels)
        p.at[c] = *get_cell_address(t, x - t.left, y - t.top, c);
    return from_planes(p, t.channels);
}

INLINE void write_tile_pixel(tile t, int column, int row, pixel value) {
    planes p = to_planes(value, t.channels);
    FOR_EACH_CHANNEL (c, t.channels)
        *get_cell_address(t, column, row, c) = p.at[c];
}

// For a tile that a blur has filled without regard to the image's edges.
INLINE void repeat_edges(tile t) {
    if (t.left >= t.first.x && t.top >= t.first.y && t.left + t.columns - 1 <= t.last.x &&
        t.top + t.rows - 1 <= t.last.y)
        return;
    FOR_EACH_CELL (t.columns, t.rows) {
        int x = get_clamped_tile_x(t, column), y = get_clamped_tile_y(t, row);
        if (x != t.left + column || y != t.top + row)
            write_tile_pixel(t, column, row, read_tile_pixel(t, x, y));
    }
}

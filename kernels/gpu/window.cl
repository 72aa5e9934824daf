// A window onto a tile.

typedef struct {
    tile cells;
    int x, y, channel;
} window;

INLINE lane tap(window w, int dx, int dy) {
    return *get_cell_address(w.cells, w.x + dx - w.cells.left, w.y + dy - w.cells.top, w.channel);
}

INLINE pixel tap_pixel(window w, int dx, int dy) {
    return read_tile_pixel(w.cells, w.x + dx, w.y + dy);
}

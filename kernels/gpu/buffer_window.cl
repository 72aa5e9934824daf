// A window that is too large for local memory, and reads a global buffer through WINDOW_LOAD.

typedef struct {
    buffer image;
    int width;
    weft_span row_span;
} window_image;

typedef struct {
    window_image source;
    int x, y, channel;
} window;

INLINE pixel tap_pixel(window w, int dx, int dy) {
    int x = int_clamp(w.x + dx, 0, w.source.width - 1);
    int y = int_clamp(w.y + dy, w.source.row_span.begin, w.source.row_span.end - 1);
    return WINDOW_LOAD(get_pixel_address(w.source.image, x, y, WINDOW_PIXEL_SIZE));
}

INLINE lane tap(window w, int dx, int dy) {
    return to_planes(tap_pixel(w, dx, dy), WINDOW_CHANNELS).at[w.channel];
}

// An extra band is a last channel that holds data. It takes alpha's position in a pixel.

INLINE pixel extract_extra_band(pixel p) {
    return (pixel){p.a, p.a, p.a, 1};
}

INLINE pixel attach_extra_band(pixel colors, pixel band) {
    return (pixel){colors.r, colors.g, colors.b, band.r};
}

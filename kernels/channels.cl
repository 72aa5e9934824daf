// `index` counts in "rgba01".
INLINE lane select_channel(pixel p, int index) {
    return index > 3 ? (lane)(index - 4) : to_planes(p, 4).at[index];
}

INLINE pixel swizzle_pixel_channels(pixel p, int r, int g, int b, int a) {
    return (pixel){select_channel(p, r), select_channel(p, g), select_channel(p, b),
                   select_channel(p, a)};
}

INLINE pixel replace_alpha(pixel color, pixel alpha) {
    return (pixel){color.r, color.g, color.b, alpha.r};
}

INLINE pixel merge_grays(pixel r, pixel g, pixel b, pixel a) {
    return (pixel){r.r, g.r, b.r, a.r};
}

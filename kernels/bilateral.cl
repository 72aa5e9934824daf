#include "power.cl"

// A weight is 2 to the power of minus the sum of squared distances, each times its `falloff`.
// Alpha stays as it is.
INLINE pixel bilateral(window w, int channels, float radius, float space_falloff,
                       float color_falloff, global const float *half_widths) {
    const pixel center = tap_pixel(w, 0, 0);
    pixel sum = {0};
    ROLLED
    for (int dy = -radius; dy <= (int)radius; dy++) {
        const int half_width = half_widths[dy + (int)radius];
        ROLLED
        for (int dx = -half_width; dx <= half_width; dx++) {
            pixel p = tap_pixel(w, dx, dy);
            lane r = p.r - center.r, g = p.g - center.g, b = p.b - center.b;
            lane distance = channels < 3 ? r * r : r * r + g * g + b * b;
            lane power = distance * -color_falloff - (dx * dx + dy * dy) * space_falloff;
            lane weight = lane_exp2(lane_max(power, -60)) * p.a;
            sum = add_weighted(sum, (pixel){p.r, p.g, p.b, 1}, weight);
        }
    }
    sum = unpremultiply_pixel_alpha(sum);
    return (pixel){sum.r, sum.g, sum.b, center.a};
}

// Curves with settings for each color channel.
#include "power.cl"
#include "tone_curves.h"

// The result is linear in `v` where both are on the linear segment of the sRGB curve, and again
// where neither is.
INLINE lane apply_light_gain(lane v, global const light_gain *settings) {
    lane mixed_segments = evaluate_power(v + settings->shift, &settings->power) + settings->offset;
    return v <= settings->low   ? v * settings->gain
           : v > settings->high ? v * settings->root + settings->lift
                                : mixed_segments;
}

INLINE pixel multiply_light(pixel p, global const float *table) {
    global const light_gain *gains = (global const light_gain *)table;
    return (pixel){apply_light_gain(p.r, gains), apply_light_gain(p.g, gains + 1),
                   apply_light_gain(p.b, gains + 2), p.a};
}

INLINE lane apply_levels(lane v, global const level_settings *settings) {
    v = lane_clamp(v * settings->input_scale + settings->input_offset, 0, 1);
    if (settings->power.exponent != 1)
        v = evaluate_any_power(v, &settings->power);
    return v * settings->output_scale + settings->output_offset;
}

INLINE pixel levels(pixel p, global const float *table) {
    global const level_settings *settings = (global const level_settings *)table;
    return (pixel){apply_levels(p.r, settings), apply_levels(p.g, settings + 1),
                   apply_levels(p.b, settings + 2), p.a};
}

// There are at most 2 ^ `search_steps` segments. The binary search runs downward, as Oclgrind
// miscounts when a comparison adds 1 to a vector.
INLINE lane evaluate_spline(lane v, int search_steps, global const spline_table *curve) {
    global const float *starts = curve->starts;
    v = lane_clamp(v, starts[0], curve->end);
    int_lane segment = (1 << search_steps) - 1;
    UNROLLED
    for (int step = 8; step > 0; step /= 2) {
        bool is_first = step == 1 << (search_steps - 1);
        lane middle = is_first ? starts[step] : look_up_16_entries(starts + 1 - step, segment);
        if (step < 1 << search_steps)
            segment = v < middle ? segment - step : segment;
    }
    lane t = v - look_up_16_entries(starts, segment),
         sum = look_up_16_entries(curve->coefficients[3], segment);
    UNROLLED
    for (int degree = 2; degree >= 0; degree--)
        sum = sum * t + look_up_16_entries(curve->coefficients[degree], segment);
    return sum;
}

INLINE lane spline(lane v, int search_steps, global const float *table) {
    return evaluate_spline(v, search_steps, (global const spline_table *)table);
}

INLINE pixel splines(pixel p, int search_steps, global const float *table) {
    global const spline_table *curves = (global const spline_table *)table;
    return (pixel){evaluate_spline(p.r, search_steps, curves),
                   evaluate_spline(p.g, search_steps, curves + 1),
                   evaluate_spline(p.b, search_steps, curves + 2), p.a};
}

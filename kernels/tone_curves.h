// The tables of tone_curves.cl, which filters/exposure.c, levels.c and curves.c fill in.
#pragma once

#include "power.h"

// Multiplies the light that an sRGB sample stands for: by `gain` up to `low`, as v * root + lift
// above `high`, and as power(v + shift) + offset in between.
typedef struct {
    float low, high, gain, root, lift, shift, offset;
    power_table power;
} light_gain;

typedef struct {
    float input_scale, input_offset, output_scale, output_offset;
    power_table power;
} level_settings;

enum { SPLINE_MAX_POINTS = 16 };

// A piecewise cubic. Each segment's polynomial is in the distance from its start.
typedef struct {
    float coefficients[4][SPLINE_MAX_POINTS];
    float starts[SPLINE_MAX_POINTS];
    float end; // of the last segment
} spline_table;

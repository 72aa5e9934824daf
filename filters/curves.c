#include "filters.h"

#include "../kernels/tone_curves.h"

#include <float.h>
#include <math.h>

#define CURVE_PARAM(name, help)                                                                    \
    {name, WEFT_PARAM_MATRIX, help, .optional = true, .max = 1, .max_count = SPLINE_MAX_POINTS}

static const weft_param params[] = {
    CURVE_PARAM("points", "[input, output] pairs for every colour"),
    CURVE_PARAM("red", "the same for red alone"),
    CURVE_PARAM("green", "for green"),
    CURVE_PARAM("blue", "for blue"),
    {0},
};

static weft_status check_curves(weft_node *node, weft_arena *, weft_error *error) {
    bool has_curve = false;
    for (int i = 0; params[i].name; i++) {
        const weft_value *curve = &node->values[i];
        bool is_valid = !curve->is_present || (curve->columns == 2 && curve->count >= 4);
        for (int k = 2; is_valid && k < curve->count; k += 2)
            is_valid = curve->numbers[k] - curve->numbers[k - 2] > 1e-6;
        if (!is_valid)
            return weft_fail(
                error, WEFT_ERROR_PIPELINE,
                "'%s' must be two or more [input, output] pairs, with increasing inputs",
                params[i].name);
        has_curve |= curve->is_present;
    }
    return has_curve
               ? WEFT_OK
               : weft_fail(error, WEFT_ERROR_PIPELINE, "give 'points', 'red', 'green' or 'blue'");
}

// The straight line from one point to the next.
typedef struct chord {
    double width, slope;
} chord;

static chord get_chord(const double *points, int i) {
    double width = points[2 * i + 2] - points[2 * i];
    return (chord){width, (points[2 * i + 3] - points[2 * i + 1]) / width};
}

static double get_end_slope(chord near, chord far) {
    double slope = near.slope + (near.slope - far.slope) * near.width / (near.width + far.width);
    if (slope * near.slope <= 0)
        return 0;
    return fabs(slope) > fabs(3 * near.slope) ? 3 * near.slope : slope;
}

// Slopes that keep each segment between its two points.
static double get_slope(const double *points, int count, int i) {
    if (count == 2)
        return get_chord(points, 0).slope;
    int inner = weft_clamp(i, 1, count - 2);
    chord before = get_chord(points, inner - 1);
    chord after = get_chord(points, inner);
    if (i != inner)
        return i == 0 ? get_end_slope(before, after) : get_end_slope(after, before);
    if (before.slope * after.slope <= 0)
        return 0;
    double weight = (before.width + 2 * after.width) / (3 * (before.width + after.width));
    return 1 / (weight / before.slope + (1 - weight) / after.slope);
}

// Fills in a zeroed spline, and returns the steps of a binary search for a segment.
static int fit_spline(const weft_value *curve, spline_table *spline) {
    const double *points = curve->numbers;
    int count = curve->count / 2;
    for (int i = 0; i < SPLINE_MAX_POINTS; i++)
        spline->starts[i] = i < count - 1 ? (float)points[2 * i] : FLT_MAX;
    spline->end = (float)points[2 * count - 2];
    for (int i = 0; i < count - 1; i++) {
        chord line = get_chord(points, i);
        double start = get_slope(points, count, i);
        double curvature = (start + get_slope(points, count, i + 1) - 2 * line.slope) / line.width;
        spline->coefficients[0][i] = (float)points[2 * i + 1];
        spline->coefficients[1][i] = (float)start;
        spline->coefficients[2][i] = (float)((line.slope - start) / line.width - curvature);
        spline->coefficients[3][i] = (float)(curvature / line.width);
    }
    return count <= 5 ? 2 : count <= 9 ? 3 : 4;
}

static const weft_stage *lower_curves(weft_builder *builder, const weft_node *node,
                                      const weft_stage *const *inputs) {
    const weft_value identity = {.count = 4, .numbers = (const double[]){0, 0, 1, 1}};
    const weft_value *values = node->values;
    const weft_stage *stage = inputs[0];
    spline_table table[4] = {};
    int search_steps = 0;
    for (int i = 0; i < 4; i++)
        search_steps = weft_max(
            search_steps, fit_spline(values[i].is_present ? &values[i] : &identity, &table[i]));
    if (values[1].is_present || values[2].is_present || values[3].is_present)
        stage = weft_add_point_stage(builder, stage, weft_channels_add_color(stage->channels),
                                     &(weft_function){"splines", "tone_curves.cl",
                                                      .scope = WEFT_SCOPE_PIXEL, .separable = true,
                                                      .constants = {&search_steps, 1},
                                                      .table = WEFT_STRUCT_TABLE(&table[1], 3)});
    if (values[0].is_present)
        stage = weft_add_point_stage(builder, stage, stage->channels,
                                     &(weft_function){"spline", "tone_curves.cl",
                                                      .constants = {&search_steps, 1},
                                                      .table = WEFT_STRUCT_TABLE(table, 1)});
    return stage;
}

// A quadratic's maximum magnitude over an interval is at an end or at its vertex.
static double get_max_slope(const weft_value *curve) {
    if (!curve->is_present)
        return 1;
    double max_slope = 0;
    int count = curve->count / 2;
    for (int i = 0; i < count - 1; i++) {
        double start = get_slope(curve->numbers, count, i),
               end = get_slope(curve->numbers, count, i + 1);
        double square_term = 3 * (start + end - 2 * get_chord(curve->numbers, i).slope);
        double linear_term = end - start - square_term;
        double vertex = fmin(fmax(-linear_term / (2 * square_term), 0), 1);
        double at_vertex = start + (linear_term + square_term * vertex) * vertex;
        max_slope = fmax(fmax(max_slope, fabs(at_vertex)), fmax(fabs(start), fabs(end)));
    }
    return max_slope;
}

static double get_curves_gain(const weft_node *node) {
    const weft_value *curves = node->values;
    return get_max_slope(&curves[0]) *
           fmax(get_max_slope(&curves[1]),
                fmax(get_max_slope(&curves[2]), get_max_slope(&curves[3])));
}

const weft_filter weft_filter_curves = {
    .name = "curves",
    .summary = "map values through a smooth curve",
    .definition =
        "A monotone cubic through the points (PCHIP, as in SciPy), which unlike a natural spline "
        "never overshoots them. It is flat before the first and after the last. The curves of "
        "single channels come first, and turn gray into RGB; one that is left out is "
        "[[0,0],[1,1]].",
    .example = "curves points=[[0,0],[0.25,0.15],[0.75,0.88],[1,1]]",
    .params = params,
    .prepare = check_curves,
    .lower = lower_curves,
    .get_error_gain = get_curves_gain,
    .get_max_magnitude = weft_get_unit_magnitude,
};

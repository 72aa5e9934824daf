// Stages that sample their input at positions that a matrix gives.
#include "../kernels/warp_settings.h"
#include "plan/builder.h"
#include "plan/stage_ops.h"

#include <math.h>

// A float cannot hold a position in a large image to a small part of a pixel. So each row of the
// matrix is split in two: a coarse part whose sums are exact in floats, and a small remainder.
static void split_row(const double row[3], const int size[2], float parts[2][3]) {
    int exponent;
    frexp(fabs(row[0]) * size[WEFT_X] + fabs(row[1]) * size[WEFT_Y] + fabs(row[2]), &exponent);
    double unit = ldexp(1, exponent - 23);
    for (int i = 0; i < 3; i++) {
        parts[0][i] = (float)(trunc(row[i] / unit) * unit);
        parts[1][i] = (float)(row[i] - parts[0][i]);
    }
}

// Whether kernels/warp.cl can read the stage's buffer.
static bool is_samplable(const weft_stage *stage) {
    weft_pixel_format format = weft_stage_get_buffer_owner(stage)->format;
    return !format.order ||
           (format.order == weft_make_canonical_format(stage->channels, WEFT_UNORM8).order &&
            (format.sample == WEFT_UNORM8 || format.sample == WEFT_UNORM16 ||
             format.sample == WEFT_FLOAT));
}

static weft_geometry compute_geometry(const weft_warp *warp) {
    if (warp->perspective)
        return (weft_geometry){.kind = WEFT_GEOMETRY_UNKNOWN};
    // The warp has pixel centers at integers, and a geometry has pixel corners there.
    weft_geometry to_input = {WEFT_GEOMETRY_AFFINE, .matrix = warp->matrix};
    for (int axis = 0; axis < 2; axis++)
        to_input.matrix.elements[axis][2] =
            weft_matrix_apply(&warp->matrix, axis, -0.5, -0.5) + 0.5;
    return weft_geometry_invert(&to_input);
}

const weft_stage *weft_add_warp(weft_builder *builder, const weft_stage *input, const int size[2],
                                const weft_warp *warp, const float background[4]) {
    if (input->color.has_extra_band) {
        const float opaque[] = {background[0], background[1], background[2], 1};
        const weft_stage *colors =
            weft_add_warp(builder, weft_add_without_extra_band(builder, input), size, warp, opaque);
        const weft_stage *band = weft_add_warp(builder, weft_add_extra_band_as_gray(builder, input),
                                               size, warp, (float[]){0, 0, 0, 1});
        return weft_add_with_extra_band(builder, colors, band);
    }
    if (!is_samplable(input))
        input = weft_add_channel_conversion(builder, input, input->channels);
    warp_settings settings = {.last_x = (float)size[WEFT_X] - 1};
    memcpy(settings.background, background, sizeof settings.background);
    for (int row = 0; row < 3; row++)
        split_row(warp->matrix.elements[row], size, settings.rows[row]);
    weft_function function = {warp->antialiased ? "warp_antialiased" : "warp_interpolated",
                              warp->antialiased ? "warp_antialiased.cl" : "warp.cl",
                              .scope = WEFT_SCOPE_PIXEL,
                              .positional = true,
                              .constants = WEFT_INTS(warp->tap_count, warp->perspective),
                              .table = {(const float *)&settings, sizeof settings / sizeof(float)}};
    const weft_stage *stage = weft_add_stage(
        builder,
        &(weft_stage){.kind = WEFT_STAGE_WARP,
                      .size = {size[WEFT_X], size[WEFT_Y]},
                      .channels = weft_channels_for_background(input->channels, background),
                      .input_count = 1,
                      .inputs = {input},
                      .geometry = compute_geometry(warp),
                      .warp = {weft_builder_copy_function(builder, &function), *warp}});
    return warp->tap_count > 1 ? weft_add_unpremultiply(builder, stage) : stage;
}

// Straight lines stay straight, so the corners tell, unless the horizon runs between them.
static weft_span get_input_span(const weft_stage *stage, weft_axis axis, weft_span span) {
    const weft_matrix *matrix = &stage->warp.sampling.matrix;
    int size = stage->inputs[0]->size[axis];
    double low = INFINITY;
    double high = -INFINITY;
    int margin = stage->warp.sampling.antialiased;
    for (int corner = 0; corner < 4; corner++) {
        int at[2];
        at[axis] = corner / 2 ? span.end - 1 + margin : span.begin - margin;
        at[!axis] = corner % 2 ? stage->size[!axis] - 1 + margin : -margin;
        double depth = weft_matrix_apply(matrix, 2, at[WEFT_X], at[WEFT_Y]);
        double position = weft_matrix_apply(matrix, axis, at[WEFT_X], at[WEFT_Y]) / depth;
        if (!(depth > 0))
            return (weft_span){0, size};
        low = fmin(low, position);
        high = fmax(high, position);
    }
    double support_radius = stage->warp.sampling.tap_count / 2.0 + 1; // with one more for rounding
    return (weft_span){(int)fmin(fmax(low - support_radius, 0), size - 1),
                       (int)fmin(fmax(high + support_radius, 0), size - 1) + 1};
}

static weft_fusion_traits get_fusion_traits(const weft_stage *, weft_schedule) {
    return (weft_fusion_traits){.input_access = WEFT_ACCESS_DIRECT};
}

static void describe_warp(const weft_stage *stage, weft_string_buffer *text) {
    int tap_count = stage->warp.sampling.tap_count;
    weft_string_buffer_printf(text, "warp to %dx%d, %d taps", stage->size[WEFT_X],
                              stage->size[WEFT_Y], tap_count * tap_count);
}

static const weft_function *get_function(const weft_stage *stage) {
    return &stage->warp.function;
}

const weft_stage_ops weft_warp_ops = {
    .get_fusion_traits = get_fusion_traits,
    .describe = describe_warp,
    .get_function = get_function,
    .get_input_span = get_input_span,
};

#include "color/profile_tables.h"

#include "base/matrix.h"
#include "color/profile.h"

#include <math.h>

typedef struct matrix_shaper {
    const cmsToneCurve *curves[3];
    weft_matrix to_xyz;
} matrix_shaper;

// False unless curves and primaries are all that Little CMS would use of the profile. A black that
// is not 0 enables black point compensation.
static bool read_matrix_shaper(cmsHPROFILE profile, int intent, int direction,
                               matrix_shaper *shaper) {
    static const cmsTagSignature tags[3][2] = {{cmsSigRedTRCTag, cmsSigRedColorantTag},
                                               {cmsSigGreenTRCTag, cmsSigGreenColorantTag},
                                               {cmsSigBlueTRCTag, cmsSigBlueColorantTag}};
    if (intent == INTENT_ABSOLUTE_COLORIMETRIC || cmsIsCLUT(profile, intent, direction) ||
        cmsIsCLUT(profile, INTENT_PERCEPTUAL, direction))
        return false;
    for (int c = 0; c < 3; c++) {
        shaper->curves[c] = cmsReadTag(profile, tags[c][0]);
        const cmsCIEXYZ *primary = cmsReadTag(profile, tags[c][1]);
        if (!shaper->curves[c] || !primary || cmsEvalToneCurveFloat(shaper->curves[c], 0) > 1e-6)
            return false;
        shaper->to_xyz.elements[0][c] = primary->X;
        shaper->to_xyz.elements[1][c] = primary->Y;
        shaper->to_xyz.elements[2][c] = primary->Z;
    }
    return true;
}

static bool sample_curve(const cmsToneCurve *curve, bool is_inverse, float *values) {
    cmsToneCurve *reversed = is_inverse ? cmsReverseToneCurve(curve) : nullptr;
    if (is_inverse && !reversed)
        return false;
    for (int i = 0; i < WEFT_CURVE_SIZE; i++) {
        float x = (float)i / (WEFT_CURVE_SIZE - 1);
        values[i] =
            is_inverse ? cmsEvalToneCurveFloat(reversed, x * x) : cmsEvalToneCurveFloat(curve, x);
    }
    if (reversed)
        cmsFreeToneCurve(reversed);
    return true;
}

static float *sample_curves(weft_arena *arena, const matrix_shaper *shaper, bool is_inverse) {
    float *values = WEFT_NEW(arena, float, 3 * WEFT_CURVE_SIZE);
    for (int c = 0; values && c < 3; c++) {
        float *channel_values = values + c * WEFT_CURVE_SIZE;
        if (c > 0 && shaper->curves[c] == shaper->curves[0])
            memcpy(channel_values, values, WEFT_CURVE_SIZE * sizeof *channel_values);
        else if (!sample_curve(shaper->curves[c], is_inverse, channel_values))
            return nullptr;
    }
    return values;
}

static bool combine_matrix_shapers(weft_arena *arena, const matrix_shaper *source,
                                   const matrix_shaper *destination, weft_profile_tables *tables) {
    weft_matrix from_xyz = weft_matrix_invert(&destination->to_xyz);
    weft_matrix matrix = weft_matrix_multiply(&from_xyz, &source->to_xyz);
    for (int i = 0; i < 9; i++)
        tables->matrix[i / 3 * 4 + i % 3] = (float)matrix.elements[i / 3][i % 3];
    tables->to_linear = sample_curves(arena, source, false);
    tables->from_linear = sample_curves(arena, destination, true);
    return tables->to_linear && tables->from_linear && isfinite(tables->matrix[0]);
}

static float *sample_grid(weft_arena *arena, cmsHPROFILE source, cmsHPROFILE destination,
                          int intent) {
    enum { ENTRY_COUNT = WEFT_GRID_SIZE * WEFT_GRID_SIZE * WEFT_GRID_SIZE };
    float *grid = WEFT_NEW(arena, float, 4 * ENTRY_COUNT);
    cmsHTRANSFORM transform =
        grid ? cmsCreateTransform(source, TYPE_RGBA_FLT, destination, TYPE_RGBA_FLT, intent, 0)
             : nullptr;
    if (!transform)
        return nullptr;
    for (int i = 0; i < ENTRY_COUNT; i++)
        for (int c = 0, remainder = i; c < 3; c++, remainder /= WEFT_GRID_SIZE)
            grid[4 * i + c] = (float)(remainder % WEFT_GRID_SIZE) / (WEFT_GRID_SIZE - 1);
    cmsDoTransform(transform, grid, grid, ENTRY_COUNT);
    cmsDeleteTransform(transform);
    return grid;
}

static bool build_tables(weft_arena *arena, cmsHPROFILE source, cmsHPROFILE destination, int intent,
                         weft_profile_tables *tables) {
    matrix_shaper source_shaper, destination_shaper;
    if (read_matrix_shaper(source, intent, LCMS_USED_AS_INPUT, &source_shaper) &&
        read_matrix_shaper(destination, intent, LCMS_USED_AS_OUTPUT, &destination_shaper))
        return combine_matrix_shapers(arena, &source_shaper, &destination_shaper, tables);
    tables->grid = sample_grid(arena, source, destination, intent);
    return tables->grid;
}

bool weft_profile_build_tables(weft_arena *arena, weft_bytes source, weft_bytes destination,
                               int intent, weft_profile_tables *tables) {
    *tables = (weft_profile_tables){0};
    cmsHPROFILE source_handle = weft_profile_open(source),
                destination_handle = weft_profile_open(destination);
    bool is_built = source_handle && destination_handle &&
                    build_tables(arena, source_handle, destination_handle, intent, tables);
    weft_profile_close(source_handle);
    weft_profile_close(destination_handle);
    return is_built;
}

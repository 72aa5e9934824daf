#include "color/color_space.h"

#include "color/profile.h"

#include <math.h>

// Two curves are equal if their stored samples differ by less than half an 8-bit level.
static constexpr double CURVE_TOLERANCE = 0.5 / 255;
// A converted gray is neutral if its channels differ by less than rounding in the profile does.
static constexpr float NEUTRAL_TOLERANCE = 5e-4F;

weft_bytes weft_profile_as_rgb(weft_arena *arena, weft_bytes profile) {
    profile = weft_profile_adapt(arena, profile, 3);
    return profile.size
               ? profile
               : weft_profile_create(arena, "sRGB", &weft_srgb_primaries, weft_create_srgb_curve());
}

// nullptr unless the profile consists of primaries and curves.
static cmsHPROFILE open_matrix_profile(weft_bytes profile) {
    cmsHPROFILE opened = profile.size ? weft_profile_open(profile) : nullptr;
    if (opened && cmsIsMatrixShaper(opened) &&
        !cmsIsCLUT(opened, INTENT_PERCEPTUAL, LCMS_USED_AS_INPUT))
        return opened;
    weft_profile_close(opened);
    return nullptr;
}

double weft_decode_sample(weft_transfer_function function, double sample) {
    if (function.gamma > 0)
        return pow(sample, function.gamma);
    return sample <= 0.04045 ? sample / 12.92 : pow((sample + 0.055) / 1.055, 2.4);
}

static double encode_light(weft_transfer_function function, double light) {
    if (function.kind == WEFT_TRANSFER_SRGB)
        return light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055;
    return pow(fmax(light, 0), 1 / function.gamma);
}

static bool curves_match(const cmsToneCurve *const curves[3], weft_transfer_function function) {
    enum { STEPS = 32 };
    for (int c = 0; c < 3; c++)
        for (int i = 0; i <= STEPS; i++) {
            float sample = (float)i / STEPS;
            double encoded = encode_light(function, cmsEvalToneCurveFloat(curves[c], sample));
            if (!(fabs(encoded - sample) < CURVE_TOLERANCE))
                return false;
        }
    return true;
}

static weft_transfer_function classify_curves(cmsHPROFILE profile) {
    const cmsToneCurve *const curves[] = {cmsReadTag(profile, cmsSigRedTRCTag),
                                          cmsReadTag(profile, cmsSigGreenTRCTag),
                                          cmsReadTag(profile, cmsSigBlueTRCTag)};
    if (!curves[0] || !curves[1] || !curves[2])
        return (weft_transfer_function){.kind = WEFT_TRANSFER_UNKNOWN};
    const weft_transfer_function candidates[] = {
        {.kind = WEFT_TRANSFER_SRGB},
        {WEFT_TRANSFER_LINEAR, 1},
        {WEFT_TRANSFER_GAMMA, -log2f(cmsEvalToneCurveFloat(curves[0], 0.5F))}};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(candidates); i++)
        if (curves_match(curves, candidates[i]))
            return candidates[i];
    return (weft_transfer_function){.kind = WEFT_TRANSFER_CURVES};
}

weft_transfer_function weft_profile_get_transfer_function(weft_arena *arena, weft_bytes profile) {
    profile = weft_profile_adapt(arena, profile, 3);
    cmsHPROFILE opened = open_matrix_profile(profile);
    if (!opened)
        return (weft_transfer_function){.kind = profile.size ? WEFT_TRANSFER_UNKNOWN
                                                             : WEFT_TRANSFER_SRGB};
    weft_transfer_function function = classify_curves(opened);
    weft_profile_close(opened);
    return function;
}

// A profile's colorants are adapted to D50, so D50 is the white that reproduces them.
static weft_primaries read_primaries(cmsHPROFILE profile) {
    const cmsCIEXYZ *points[] = {cmsD50_XYZ(), cmsReadTag(profile, cmsSigRedColorantTag),
                                 cmsReadTag(profile, cmsSigGreenColorantTag),
                                 cmsReadTag(profile, cmsSigBlueColorantTag)};
    weft_primaries primaries;
    for (int i = 0; i < WEFT_ARRAY_LENGTH(points); i++) {
        if (!points[i])
            return weft_srgb_primaries;
        cmsCIExyY chromaticity;
        cmsXYZ2xyY(&chromaticity, points[i]);
        primaries.xy[i][0] = chromaticity.x;
        primaries.xy[i][1] = chromaticity.y;
    }
    return primaries;
}

weft_bytes weft_profile_create_linear(weft_arena *arena, weft_bytes profile) {
    cmsHPROFILE opened = open_matrix_profile(weft_profile_adapt(arena, profile, 3));
    weft_primaries primaries = opened ? read_primaries(opened) : weft_srgb_primaries;
    weft_profile_close(opened);
    return weft_profile_create(arena, "Linear RGB", &primaries, cmsBuildGamma(nullptr, 1));
}

static bool transform_color(weft_bytes from, weft_bytes to, float rgb[3]) {
    cmsHPROFILE source = weft_profile_open(from), target = weft_profile_open(to);
    cmsHTRANSFORM transform = source && target
                                  ? cmsCreateTransform(source, TYPE_RGB_FLT, target, TYPE_RGB_FLT,
                                                       INTENT_PERCEPTUAL, cmsFLAGS_NOOPTIMIZE)
                                  : nullptr;
    weft_profile_close(source);
    weft_profile_close(target);
    if (!transform)
        return false;
    cmsDoTransform(transform, rgb, rgb, 1);
    cmsDeleteTransform(transform);
    return true;
}

bool weft_profile_convert_srgb_color(weft_arena *arena, weft_bytes profile, float rgb[3]) {
    bool is_gray = rgb[0] == rgb[1] && rgb[1] == rgb[2];
    bool is_black_or_white = is_gray && (rgb[0] == 0 || rgb[0] == 1);
    if (is_black_or_white || weft_profile_is_srgb(profile))
        return !arena->failed;
    weft_bytes srgb = weft_profile_as_rgb(arena, (weft_bytes){});
    profile = weft_profile_as_rgb(arena, profile);
    if (arena->failed || !transform_color(srgb, profile, rgb))
        return false;
    for (int c = 0; c < 3; c++)
        rgb[c] = fminf(fmaxf(rgb[c], 0), 1);
    // Exactly equal channels keep a gray image gray.
    if (is_gray && fmaxf(fabsf(rgb[0] - rgb[1]), fabsf(rgb[2] - rgb[1])) < NEUTRAL_TOLERANCE)
        rgb[0] = rgb[2] = rgb[1];
    return true;
}

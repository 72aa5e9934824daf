#include "color/profile.h"

#include "base/pixel_format.h"

#include <math.h>
#include <stdlib.h>

enum { HEADER_SIZE = 128, CLASS_OFFSET = 12, COLOR_SPACE_OFFSET = 16, DATE_OFFSET = 24 };

const weft_primaries weft_srgb_primaries = {
    {{0.3127, 0.3290}, {0.64, 0.33}, {0.30, 0.60}, {0.15, 0.06}}};

// 0 for a color space other than gray, RGB and CMYK.
static int get_color_count(weft_bytes profile) {
    uint32_t space = weft_load_big_endian(profile.data + COLOR_SPACE_OFFSET, 4);
    return space == cmsSigGrayData ? 1 : space == cmsSigRgbData ? 3 : 4 * (space == cmsSigCmykData);
}

cmsHPROFILE weft_profile_open(weft_bytes profile) {
    return cmsOpenProfileFromMem(profile.data, (cmsUInt32Number)profile.size);
}

void weft_profile_close(cmsHPROFILE profile) {
    if (profile)
        cmsCloseProfile(profile);
}

weft_bytes weft_profile_validate(weft_bytes profile, int color_count) {
    size_t size = profile.size > HEADER_SIZE ? weft_load_big_endian(profile.data, 4) : 0;
    if (size <= HEADER_SIZE || size > profile.size || get_color_count(profile) != color_count ||
        weft_load_big_endian(profile.data + CLASS_OFFSET, 4) == cmsSigLinkClass)
        return (weft_bytes){};
    profile.size = size;
    cmsHPROFILE handle = weft_profile_open(profile);
    bool is_usable = handle && (cmsIsMatrixShaper(handle) || cmsIsTag(handle, cmsSigAToB0Tag) ||
                                cmsIsTag(handle, cmsSigDToB0Tag));
    weft_profile_close(handle);
    return is_usable ? profile : (weft_bytes){};
}

cmsToneCurve *weft_create_srgb_curve(void) {
    const double parameters[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    return cmsBuildParametricToneCurve(nullptr, 4, parameters);
}

// Frees `curve`.
static cmsHPROFILE create_handle(const weft_primaries *primaries, cmsToneCurve *curve) {
    if (!curve)
        return nullptr;
    cmsHPROFILE handle;
    if (primaries) {
        const double (*xy)[2] = primaries->xy;
        cmsCIExyY white = {xy[0][0], xy[0][1], 1};
        cmsCIExyYTRIPLE colorants = {
            {xy[1][0], xy[1][1], 1}, {xy[2][0], xy[2][1], 1}, {xy[3][0], xy[3][1], 1}};
        handle = cmsCreateRGBProfile(&white, &colorants, (cmsToneCurve *[]){curve, curve, curve});
    } else {
        handle = cmsCreateGrayProfile(cmsD50_xyY(), curve);
    }
    cmsFreeToneCurve(curve);
    return handle;
}

static bool set_description(cmsHPROFILE handle, const char *description) {
    cmsMLU *text = cmsMLUalloc(nullptr, 1);
    bool is_set = text && cmsMLUsetASCII(text, "en", "US", description) &&
                  cmsWriteTag(handle, cmsSigProfileDescriptionTag, text);
    cmsMLUfree(text);
    return is_set;
}

// Closes `handle`, which may be nullptr.
static weft_bytes serialize_profile(weft_arena *arena, cmsHPROFILE handle,
                                    const char *description) {
    cmsUInt32Number size = 0;
    uint8_t *bytes = nullptr;
    if (handle && set_description(handle, description) &&
        cmsSaveProfileToMem(handle, nullptr, &size))
        bytes = WEFT_NEW(arena, uint8_t, size);
    bool is_saved = bytes && cmsSaveProfileToMem(handle, bytes, &size);
    weft_profile_close(handle);
    if (!is_saved)
        return (weft_bytes){};
    // A fixed date makes the output reproducible.
    static const uint8_t date[12] = {2000 >> 8, 2000 & 0xFF, 0, 1, 0, 1};
    memcpy(bytes + DATE_OFFSET, date, sizeof date);
    return (weft_bytes){bytes, size};
}

weft_bytes weft_profile_create(weft_arena *arena, const char *name, const weft_primaries *primaries,
                               cmsToneCurve *curve) {
    arena->failed |= !curve;
    return serialize_profile(arena, create_handle(primaries, curve), name);
}

weft_bytes weft_profile_create_adobe_rgb(weft_arena *arena) {
    weft_primaries primaries = weft_srgb_primaries;
    primaries.xy[2][0] = 0.21;
    primaries.xy[2][1] = 0.71;
    return weft_profile_create(arena, "Compatible with Adobe RGB (1998)", &primaries,
                               cmsBuildGamma(nullptr, 563 / 256.0));
}

static cmsHPROFILE create_srgb_handle(int color_count) {
    return create_handle(color_count == 1 ? nullptr : &weft_srgb_primaries,
                         weft_create_srgb_curve());
}

cmsHTRANSFORM weft_profile_create_transform(weft_bytes profile, uint32_t input_type,
                                            uint32_t output_type) {
    cmsHPROFILE source = weft_profile_open(profile);
    cmsHPROFILE srgb = create_srgb_handle(T_CHANNELS(output_type));
    // The optimized pipelines are precise enough for 8-bit input only.
    cmsUInt32Number flags = (T_EXTRA(output_type) ? cmsFLAGS_COPY_ALPHA : 0) |
                            (T_BYTES(input_type) == 1 ? 0 : cmsFLAGS_NOOPTIMIZE);
    cmsHTRANSFORM transform = nullptr;
    if (source && srgb)
        transform =
            cmsCreateTransform(source, input_type, srgb, output_type, INTENT_PERCEPTUAL, flags);
    weft_profile_close(source);
    weft_profile_close(srgb);
    return transform;
}

static uint32_t get_pixel_type(int channel_count, weft_sample sample) {
    int color_count = channel_count < 3 ? 1 : 3;
    return COLORSPACE_SH(color_count == 1 ? PT_GRAY : PT_RGB) | CHANNELS_SH(color_count) |
           EXTRA_SH(weft_has_alpha(channel_count)) | BYTES_SH(weft_sample_describe(sample)->size) |
           FLOAT_SH(sample == WEFT_FLOAT);
}

cmsHTRANSFORM weft_profile_create_srgb_transform(weft_bytes profile, weft_pixel_format input_format,
                                                 weft_pixel_format output_format) {
    return weft_profile_create_transform(
        profile, get_pixel_type((int)input_format.order, input_format.sample),
        get_pixel_type((int)output_format.order, output_format.sample));
}

// Converts 16-bit pixels from the profile's color space to sRGB with `color_count` channels.
static bool convert_to_srgb(weft_bytes profile, const uint16_t *input, uint16_t *output,
                            int color_count, int pixel_count) {
    cmsHTRANSFORM transform = weft_profile_create_transform(
        profile, get_pixel_type(get_color_count(profile), WEFT_UNORM16),
        get_pixel_type(color_count, WEFT_UNORM16));
    if (!transform)
        return false;
    cmsDoTransform(transform, input, output, pixel_count);
    cmsDeleteTransform(transform);
    return true;
}

// The tolerance is one level of 255.
static bool are_samples_close(const uint16_t *a, const uint16_t *b, int count) {
    for (int i = 0; i < count; i++)
        if (abs(a[i] - b[i]) > 257)
            return false;
    return true;
}

weft_bytes weft_profile_adapt(weft_arena *arena, weft_bytes profile, int color_count) {
    enum { RAMP_SIZE = 256 };
    if (!profile.size || get_color_count(profile) == color_count)
        return profile;
    uint16_t ramp[RAMP_SIZE], rgb_ramp[RAMP_SIZE * 3], table[RAMP_SIZE];
    for (int i = 0; i < RAMP_SIZE; i++)
        ramp[i] = (uint16_t)(i * 257);
    for (int i = 0; i < RAMP_SIZE * 3; i++)
        rgb_ramp[i] = ramp[i / 3];
    if (!convert_to_srgb(profile, color_count == 1 ? rgb_ramp : ramp, table, 1, RAMP_SIZE) ||
        are_samples_close(ramp, table, RAMP_SIZE))
        return (weft_bytes){};

    cmsToneCurve *srgb = weft_create_srgb_curve(), *curve = nullptr;
    if (srgb) {
        for (int i = 0; i < RAMP_SIZE; i++)
            table[i] = (uint16_t)lroundf(cmsEvalToneCurveFloat(srgb, table[i] / 65535.0f) * 65535);
        curve = cmsBuildTabulatedToneCurve16(nullptr, RAMP_SIZE, table);
        cmsFreeToneCurve(srgb);
    }
    return weft_profile_create(arena, "The original's tone curve",
                               color_count == 1 ? nullptr : &weft_srgb_primaries, curve);
}

// Most embedded profiles are variants of sRGB, where a conversion would only add rounding errors.
// Viewers treat an unusable profile as sRGB.
bool weft_profile_is_srgb(weft_bytes profile) {
    static const uint16_t samples[] = {2000,  2000,  2000,  9000,  9000,  9000,  32000,
                                       32000, 32000, 60000, 20000, 20000, 20000, 60000,
                                       20000, 20000, 20000, 60000, 65535, 65535, 65535};
    uint16_t converted[WEFT_ARRAY_LENGTH(samples)];
    if (!profile.size)
        return true;
    int color_count = get_color_count(profile) == 1 ? 1 : 3;
    return !convert_to_srgb(profile, samples, converted, color_count,
                            WEFT_ARRAY_LENGTH(samples) / color_count) ||
           are_samples_close(samples, converted, WEFT_ARRAY_LENGTH(samples));
}

static bool is_identity_curve(cmsHPROFILE handle, cmsTagSignature tag) {
    const cmsToneCurve *curve = cmsReadTag(handle, tag);
    for (int i = 0; curve && i <= 8; i++)
        if (fabsf(cmsEvalToneCurveFloat(curve, i / 8.0f) - i / 8.0f) > 0.001f)
            return false;
    return curve;
}

bool weft_profile_is_linear(weft_bytes profile) {
    cmsHPROFILE handle = profile.size ? weft_profile_open(profile) : nullptr;
    // With Lab as the connection space, a gray curve yields lightness and not luminance.
    bool is_linear =
        handle && cmsGetPCS(handle) == cmsSigXYZData && !cmsIsTag(handle, cmsSigAToB0Tag) &&
        !cmsIsTag(handle, cmsSigDToB0Tag) &&
        (get_color_count(profile) == 1 ? is_identity_curve(handle, cmsSigGrayTRCTag)
                                       : is_identity_curve(handle, cmsSigRedTRCTag) &&
                                             is_identity_curve(handle, cmsSigGreenTRCTag) &&
                                             is_identity_curve(handle, cmsSigBlueTRCTag));
    weft_profile_close(handle);
    return is_linear;
}

weft_bytes weft_profile_apply_srgb_curve(weft_arena *arena, weft_bytes profile) {
    static const cmsTagSignature tags[] = {cmsSigRedColorantTag, cmsSigGreenColorantTag,
                                           cmsSigBlueColorantTag};
    if (!profile.size || get_color_count(profile) == 1)
        return (weft_bytes){};
    cmsHPROFILE source = weft_profile_open(profile), handle = create_srgb_handle(3);
    bool is_copied = source && handle && cmsWriteTag(handle, cmsSigChromaticityTag, nullptr);
    for (int i = 0; is_copied && i < WEFT_ARRAY_LENGTH(tags); i++) {
        const cmsCIEXYZ *colorant = cmsReadTag(source, tags[i]);
        is_copied = colorant && cmsWriteTag(handle, tags[i], colorant);
    }
    weft_profile_close(source);
    arena->failed |= !source || !handle;
    weft_bytes result =
        serialize_profile(arena, handle, "The original's primaries with the sRGB curve");
    return weft_profile_is_srgb(result) ? (weft_bytes){} : result;
}

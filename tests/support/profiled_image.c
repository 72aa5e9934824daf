#include "support/profiled_image.h"

#include "support/files.h"

#include <lcms2.h>
#include <math.h>
#include <zlib.h>

static cmsToneCurve *create_s_curve(void) {
    uint16_t table[1024];
    for (int i = 0; i < WEFT_ARRAY_LENGTH(table); i++) {
        double v = i / (WEFT_ARRAY_LENGTH(table) - 1.0);
        table[i] = (uint16_t)lround(65535 * (0.2 * v + 0.8 * v * v * (3 - 2 * v)));
    }
    return cmsBuildTabulatedToneCurve16(nullptr, WEFT_ARRAY_LENGTH(table), table);
}

weft_bytes create_prophoto_profile(double gamma) {
    cmsToneCurve *curve = gamma ? cmsBuildGamma(nullptr, gamma) : create_s_curve();
    cmsCIExyYTRIPLE primaries = {{0.7347, 0.2653, 1}, {0.1596, 0.8404, 1}, {0.0366, 0.0001, 1}};
    cmsHPROFILE profile =
        cmsCreateRGBProfile(cmsD50_xyY(), &primaries, (cmsToneCurve *[]){curve, curve, curve});
    cmsUInt32Number size = 16 << 10;
    uint8_t *bytes = WEFT_NEW(get_fixture_arena(), uint8_t, size);
    assert_true(cmsSaveProfileToMem(profile, bytes, &size));
    cmsCloseProfile(profile);
    cmsFreeToneCurve(curve);
    return (weft_bytes){bytes, size};
}

void write_png_with_profile(const char *path, weft_pixels pixels, weft_bytes profile) {
    weft_bytes file = create_fixture_plain_png(pixels);
    if (profile.size) {
        enum { HEADER_SIZE = 3 }; // a name of one letter, its NUL, and the compression method
        uLongf size = compressBound(profile.size);
        uint8_t *chunk = WEFT_NEW(get_fixture_arena(), uint8_t, HEADER_SIZE + size);
        chunk[0] = 'p';
        assert_int_equal(compress(chunk + HEADER_SIZE, &size, profile.data, profile.size), Z_OK);
        file = insert_png_chunk(file, "IDAT", "iCCP", (weft_bytes){chunk, HEADER_SIZE + size});
    }
    file_write(path, file.data, file.size);
}

static cmsHPROFILE open_profile(weft_bytes profile) {
    return profile.size ? cmsOpenProfileFromMem(profile.data, profile.size)
                        : cmsCreate_sRGBProfile();
}

void convert_color(weft_bytes from, weft_bytes to, double rgb[3]) {
    cmsHPROFILE source = open_profile(from), target = open_profile(to);
    cmsHTRANSFORM transform =
        cmsCreateTransform(source, TYPE_RGB_DBL, target, TYPE_RGB_DBL, INTENT_PERCEPTUAL, 0);
    assert_non_null(transform);
    cmsDoTransform(transform, (double[]){rgb[0] / 255, rgb[1] / 255, rgb[2] / 255}, rgb, 1);
    for (int c = 0; c < 3; c++)
        rgb[c] *= 255;
    cmsDeleteTransform(transform);
    cmsCloseProfile(source);
    cmsCloseProfile(target);
}

void assert_srgb_pixel(const char *path, int x, int y, const int expected[3], double tolerance) {
    decoded_image file = decode_image(load_fixture(path));
    double rgb[3];
    for (int c = 0; c < 3; c++)
        rgb[c] = get_sample(file.pixels, x, y, c) /
                 (file.pixels.format.sample == WEFT_UNORM16 ? 257.0 : 1);
    convert_color(file.info.metadata->profile, (weft_bytes){}, rgb);
    for (int c = 0; c < 3; c++)
        if (!(fabs(rgb[c] - expected[c]) <= tolerance))
            fail_msg("%s at %d,%d is sRGB %.1f,%.1f,%.1f; expected %d,%d,%d", path, x, y, rgb[0],
                     rgb[1], rgb[2], expected[0], expected[1], expected[2]);
}

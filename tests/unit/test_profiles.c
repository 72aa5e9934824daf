// Color management: conversion preserves the colors that Little CMS computes.
#include "support/file_fixtures.h"

#include <lcms2.h>
#include <math.h>
#include <stdlib.h>
#include <zlib.h>

// Closes `profile`.
static weft_bytes serialize_profile(cmsHPROFILE profile) {
    cmsUInt32Number size = 0;
    assert_true(cmsSaveProfileToMem(profile, nullptr, &size));
    uint8_t *bytes = WEFT_NEW(get_fixture_arena(), uint8_t, size);
    assert_true(cmsSaveProfileToMem(profile, bytes, &size));
    cmsCloseProfile(profile);
    return (weft_bytes){bytes, size};
}

// Gray, or Display P3's primaries, with a plain gamma. `table_size` sets its size.
static weft_bytes create_gamma_profile(int color_count, double gamma, int table_size) {
    uint16_t *table = WEFT_NEW(get_fixture_arena(), uint16_t, table_size);
    for (int i = 0; i < table_size; i++)
        table[i] = (uint16_t)lround(65535 * pow(i / (table_size - 1.0), gamma));
    cmsToneCurve *curves[3];
    for (int i = 0; i < 3; i++) {
        table[1] += i > 0; // or Little CMS would store the curve once
        curves[i] = cmsBuildTabulatedToneCurve16(nullptr, table_size, table);
    }
    cmsCIExyYTRIPLE p3 = {{0.680, 0.320, 1}, {0.265, 0.690, 1}, {0.150, 0.060, 1}};
    cmsHPROFILE profile = color_count == 1
                              ? cmsCreateGrayProfile(cmsD50_xyY(), curves[0])
                              : cmsCreateRGBProfile(&(cmsCIExyY){0.3127, 0.3290, 1}, &p3, curves);
    cmsFreeToneCurveTriple(curves);
    return serialize_profile(profile);
}

// The first pixel in sRGB. The profile must fit the pixels.
static weft_pixels convert_to_srgb(weft_pixels pixels, weft_bytes profile) {
    bool gray = pixels.format.order < WEFT_ORDER_RGB;
    weft_pixels color =
        create_flat_image(1, 1, 3,
                          (int[]){get_sample(pixels, 0, 0, 0), get_sample(pixels, 0, 0, !gray),
                                  get_sample(pixels, 0, 0, 2 * !gray)});
    if (!profile.size)
        return color;
    cmsHPROFILE from = cmsOpenProfileFromMem(profile.data, (cmsUInt32Number)profile.size);
    cmsHPROFILE to = cmsCreate_sRGBProfile();
    cmsHTRANSFORM transform =
        cmsCreateTransform(from, gray ? TYPE_GRAY_8 : TYPE_RGB_8, to, TYPE_RGB_8, INTENT_PERCEPTUAL,
                           cmsFLAGS_NOOPTIMIZE);
    assert_non_null(transform);
    cmsDoTransform(transform, pixels.data, color.data, 1);
    cmsDeleteTransform(transform);
    cmsCloseProfile(from);
    cmsCloseProfile(to);
    return color;
}

static weft_pixels decode_to_srgb(weft_bytes file) {
    decoded_image result = decode_image(file);
    return convert_to_srgb(result.pixels, result.info.metadata->profile);
}

static weft_encode_options make_exact_options(weft_file_format format,
                                              weft_metadata_policy policy) {
    return (weft_encode_options){.format = format,
                                 .quality = 100,
                                 .metadata = policy,
                                 .lossless = format == WEFT_FILE_WEBP ? WEFT_SWITCH_ON
                                                                      : WEFT_SWITCH_DEFAULT};
}

static weft_pixels create_orange_image(void) {
    return create_flat_image(8, 8, 3, (int[]){200, 110, 60});
}

static void profiles_of_any_size_are_carried_unchanged(void **) {
    for (int table_size = 256; table_size <= 20000; table_size += 19744) {
        weft_bytes profile = create_gamma_profile(3, 1.8, table_size);
        assert_true(table_size == 256 || profile.size > 65536);
        weft_bytes source =
            create_fixture_jpeg(create_orange_image(), (jpeg_fixture_options){.profile = profile});
        for_each_format (format) {
            weft_bytes file =
                reencode_image(source, make_exact_options(format, WEFT_METADATA_SAFE));
            weft_bytes actual = decode_image(file).info.metadata->profile;
            assert_int_equal(actual.size, profile.size);
            assert_memory_equal(actual.data, profile.data, profile.size);
        }
    }
}

static void none_converts_to_srgb(void **) {
    for (int channel_count = 1; channel_count <= 4; channel_count++) {
        weft_metadata metadata = {.profile =
                                      create_gamma_profile(channel_count < 3 ? 1 : 3, 1.8, 256)};
        weft_pixels image = create_flat_image(8, 8, channel_count, (int[]){200, 110, 60, 110});
        decoded_image result =
            decode_image(encode_image(image, make_exact_options(WEFT_FILE_PNG, WEFT_METADATA_NONE),
                                      &(weft_image_info){.metadata = &metadata}));
        assert_int_equal(result.info.metadata->profile.size, 0);
        assert_images_close(convert_to_srgb(result.pixels, (weft_bytes){}),
                            convert_to_srgb(image, metadata.profile), 1);
        assert_true(!weft_has_alpha(channel_count) ||
                    get_sample(result.pixels, 7, 7, channel_count - 1) == 110);
    }
}

static void none_is_precise_in_16_bits_and_keeps_srgb_values(void **) {
    weft_pixels image = create_noise_image(64, 1, 1, WEFT_UNORM16),
                expected = create_blank_image(64, 1, 1, WEFT_UNORM16);
    for (int x = 0; x < 64; x++) {
        double linear = get_sample(image, x, 0, 0) / 65535.0;
        double value = linear < 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
        weft_sample_set(expected.data, x, 2, lround(65535 * value));
    }
    weft_encode_options none = make_exact_options(WEFT_FILE_PNG, WEFT_METADATA_NONE);
    weft_bytes linear =
        insert_png_chunk(create_fixture_plain_png(image), "IDAT", "gAMA", NUMBERS(4, 100000));
    assert_images_close(decode_with_libpng(reencode_image(linear, none)), expected, 8);

    weft_metadata srgb = {.profile = serialize_profile(cmsCreate_sRGBProfile())};
    image = create_noise_image(64, 64, 3, WEFT_UNORM16);
    assert_images_close(
        decode_with_libpng(encode_image(image, none, &(weft_image_info){.metadata = &srgb})), image,
        0);
}

static void grays_look_the_same_when_the_channels_change(void **) {
    const int level[] = {90, 90, 90};
    for (int from = 1; from <= 3; from += 2) {
        weft_metadata metadata = {.profile = create_gamma_profile(from, 1.8, 256)};
        weft_image_info source = {.metadata = &metadata};
        weft_pixels before =
            convert_to_srgb(create_flat_image(1, 1, from, level), metadata.profile);
        assert_true(get_sample(before, 0, 0, 0) > 105);
        for_each_format (format) {
            for (int policy = WEFT_METADATA_SAFE; policy <= WEFT_METADATA_NONE; policy++) {
                weft_pixels after =
                    create_flat_image(8, 8, format == WEFT_FILE_WEBP ? 3 : 4 - from, level);
                assert_images_close(decode_to_srgb(encode_image(
                                        after, make_exact_options(format, policy), &source)),
                                    before, 1);
            }
        }
    }
}

static void an_invalid_profile_is_never_written(void **) {
    weft_bytes rgb = create_gamma_profile(3, 1.8, 256);
    const weft_bytes invalid_profiles[] = {create_gamma_profile(1, 1.8, 256),
                                           {rgb.data, rgb.size / 2},
                                           splice_bytes(rgb, 36, 4, WEFT_LITERAL("junk"))};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(invalid_profiles); i++) {
        weft_bytes source = create_fixture_jpeg(
            create_orange_image(), (jpeg_fixture_options){.profile = invalid_profiles[i]});
        weft_bytes file =
            reencode_image(source, make_exact_options(WEFT_FILE_JPEG, WEFT_METADATA_ALL));
        assert_false(contains_text(file, "ICC_PROFILE"));
        assert_images_close(decode_image(file).pixels, create_orange_image(), 2);
    }
}

static void png_color_chunks_reach_every_format(void **) {
    weft_bytes plain = create_fixture_plain_png(create_orange_image());
    weft_bytes p3 = NUMBERS(4, 31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000);
    weft_bytes gamma = insert_png_chunk(plain, "IDAT", "gAMA", NUMBERS(4, 55556));
    const struct {
        weft_bytes file, profile;
    } cases[] = {
        {insert_png_chunk(gamma, "IDAT", "cHRM", p3), create_gamma_profile(3, 1.8, 256)},
        {insert_png_chunk(gamma, "IDAT", "cICP", NUMBERS(1, 12, 4, 0, 1)),
         create_gamma_profile(3, 2.2, 256)},
        {insert_png_chunk(gamma, "IDAT", "sRGB", NUMBERS(1, 0)), {0}},
        {insert_png_chunk(plain, "IDAT", "gAMA", NUMBERS(4, 45455)), {0}},
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++) {
        weft_pixels expected = convert_to_srgb(create_orange_image(), cases[i].profile);
        for_each_format (format) {
            weft_bytes file =
                reencode_image(cases[i].file, make_exact_options(format, WEFT_METADATA_SAFE));
            if (format == WEFT_FILE_PNG) // which keeps the chunks themselves
                file = reencode_image(file, make_exact_options(WEFT_FILE_TIFF, WEFT_METADATA_SAFE));
            assert_images_close(decode_to_srgb(file), expected, 2);
        }
        assert_images_close(decode_to_srgb(reencode_image(
                                cases[i].file, make_exact_options(0, WEFT_METADATA_NONE))),
                            expected, 1);
    }
    assert_true(contains_bytes(reencode_image(cases[0].file, make_exact_options(0, 0)), p3));
}

// A printer profile in which every ink prints gray, and cyan alone darkens.
static int sample_cmyk_to_lab(const cmsUInt16Number cmyk[], cmsUInt16Number lab[], void *) {
    lab[0] = (cmsUInt16Number)(65535 - cmyk[0]);
    lab[1] = lab[2] = 0x8080;
    return 1;
}

static void cmyk_converts_through_its_profile(void **) {
    cmsHPROFILE printer_profile = cmsCreateProfilePlaceholder(nullptr);
    cmsSetProfileVersion(printer_profile, 2.1);
    cmsSetDeviceClass(printer_profile, cmsSigOutputClass);
    cmsSetColorSpace(printer_profile, cmsSigCmykData);
    cmsSetPCS(printer_profile, cmsSigLabData);
    cmsPipeline *table = cmsPipelineAlloc(nullptr, 4, 3);
    cmsStage *grid = cmsStageAllocCLut16bit(nullptr, 2, 4, 3, nullptr);
    cmsStageSampleCLut16bit(grid, sample_cmyk_to_lab, nullptr, 0);
    cmsPipelineInsertStage(table, cmsAT_END, grid);
    assert_true(cmsWriteTag(printer_profile, cmsSigAToB0Tag, table));
    cmsPipelineFree(table);

    // Half cyan is a lightness of 50, which is 119 in sRGB.
    weft_pixels inverted = create_flat_image(8, 8, 4, (int[]){127, 0, 255, 255});
    decoded_image result = decode_image(create_fixture_jpeg(
        inverted, (jpeg_fixture_options){.profile = serialize_profile(printer_profile)}));
    assert_images_close(result.pixels, create_flat_image(8, 8, 3, (int[]){119, 119, 119}), 2);
    assert_int_equal(result.info.metadata->profile.size, 0);
}

// Cameras mark Adobe RGB with the interoperability index "R03", and embed no profile.
static void exif_adobe_rgb_gets_a_profile(void **) {
    weft_bytes exif = NUMBERS(2, 0x4D4D, 42, 0, 8, 1, 0x8769, 4, 0, 1, 0, 26, 0, 0, 1, 0xA005, 4, 0,
                              1, 0, 44, 0, 0, 1, 1, 2, 0, 4, 0x5230, 0x3300, 0, 0);
    weft_bytes source = insert_jpeg_exif(
        create_fixture_jpeg(create_orange_image(), (jpeg_fixture_options){}), exif);
    // By the two spaces' published matrices.
    assert_images_close(
        decode_to_srgb(reencode_image(source, make_exact_options(WEFT_FILE_PNG, 0))),
        create_flat_image(1, 1, 3, (int[]){225, 110, 54}), 2);
}

// Column x is the linear value of sRGB level x.
static weft_bytes create_linear_ramp(int channel_count) {
    weft_pixels ramp = create_blank_image(256, 8, channel_count, WEFT_UNORM16);
    for (int i = 0; i < 256 * 8 * channel_count; i++) {
        double value = i / channel_count % 256 / 255.0;
        double linear = value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
        weft_sample_set(ramp.data, i, 2, lround(65535 * linear));
    }
    return insert_png_chunk(create_fixture_plain_png(ramp), "IDAT", "gAMA", NUMBERS(4, 100000));
}

static void linear_input_keeps_every_dark_level_in_8_bits(void **) {
    for (int channel_count = 1; channel_count <= 4; channel_count++) {
        decoded_image source = decode_image(create_linear_ramp(channel_count));
        for (int policy = WEFT_METADATA_SAFE; policy <= WEFT_METADATA_NONE; policy++)
            for_each_format (format) {
                weft_encode_options options = make_exact_options(format, policy);
                options.depth = 8;
                weft_encoder_input input =
                    weft_select_encoder_input(&options, &source.info, channel_count, WEFT_UNORM16);
                assert_int_equal(input.format.sample, WEFT_UNORM16);
                if ((int)input.format.order != channel_count)
                    continue;
                decoded_image result =
                    decode_image(encode_image(source.pixels, options, &source.info));
                assert_int_equal(result.pixels.format.sample, WEFT_UNORM8);
                assert_false(result.info.is_linear);
                assert_int_equal(result.info.metadata->profile.size, 0);
                for (int x = 0; x < 256; x++) {
                    int tolerance = format == WEFT_FILE_JPEG;
                    assert_true(abs(get_sample(result.pixels, x, 0, 0) - x) <= tolerance);
                    if (weft_has_alpha(channel_count))
                        assert_int_equal(get_sample(result.pixels, x, 0, channel_count - 1),
                                         lround(get_sample(source.pixels, x, 0, 0) / 257.0));
                }
            }
    }
}

static void linear_input_keeps_its_primaries_or_gets_16_bits(void **) {
    weft_bytes profile = create_gamma_profile(3, 1, 256);
    weft_bytes file = create_fixture_jpeg(
        create_orange_image(), (jpeg_fixture_options){.color_space = JCS_RGB, .profile = profile});
    decoded_image result =
        decode_image(reencode_image(file, make_exact_options(WEFT_FILE_WEBP, WEFT_METADATA_SAFE)));
    // The sRGB curve at 200, 110 and 60 of 255.
    assert_images_close(result.pixels, create_flat_image(8, 8, 3, (int[]){229, 175, 133}), 0);
    assert_images_close(convert_to_srgb(result.pixels, result.info.metadata->profile),
                        convert_to_srgb(create_orange_image(), profile), 1);

    weft_image_info source = decode_image(file).info;
    weft_encode_options png = {.format = WEFT_FILE_PNG};
    assert_int_equal(weft_select_encoder_input(&png, &source, 3, WEFT_UNORM8).format.sample,
                     WEFT_UNORM16);

    // A profile that a pipeline made linear is stored as it is.
    source.is_linear = false;
    result = decode_image(encode_image(create_orange_image(), png, &source));
    assert_images_close(result.pixels, create_orange_image(), 0);
    assert_true(weft_bytes_equal(result.info.metadata->profile, profile));
}

static void png_keeps_the_name_of_an_unchanged_profile(void **) {
    weft_bytes profile = create_gamma_profile(3, 1.8, 256);
    uint8_t stream[4096];
    uLongf size = sizeof stream;
    assert_int_equal(compress(stream, &size, profile.data, profile.size), Z_OK);
    weft_bytes contents = concatenate_bytes(WEFT_LITERAL("Studio\0\0"), (weft_bytes){stream, size});
    decoded_image source = decode_image(insert_png_chunk(
        create_fixture_plain_png(create_orange_image()), "IDAT", "iCCP", contents));
    weft_pixels gray = create_flat_image(8, 8, 1, (int[]){90});
    assert_true(contains_text(encode_image(source.pixels, (weft_encode_options){}, &source.info),
                              "iCCPStudio"));
    assert_true(contains_text(encode_image(gray, (weft_encode_options){}, &source.info),
                              "iCCPICC profile"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(profiles_of_any_size_are_carried_unchanged),
        cmocka_unit_test(none_converts_to_srgb),
        cmocka_unit_test(none_is_precise_in_16_bits_and_keeps_srgb_values),
        cmocka_unit_test(grays_look_the_same_when_the_channels_change),
        cmocka_unit_test(an_invalid_profile_is_never_written),
        cmocka_unit_test(png_color_chunks_reach_every_format),
        cmocka_unit_test(cmyk_converts_through_its_profile),
        cmocka_unit_test(exif_adobe_rgb_gets_a_profile),
        cmocka_unit_test(linear_input_keeps_every_dark_level_in_8_bits),
        cmocka_unit_test(linear_input_keeps_its_primaries_or_gets_16_bits),
        cmocka_unit_test(png_keeps_the_name_of_an_unchanged_profile),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

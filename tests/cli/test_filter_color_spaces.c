// Filters on images that are not sRGB. Little CMS interprets the results.
#include "support/files.h"
#include "support/profiled_image.h"
#include "support/program.h"
#include "support/solid_image.h"

#include <math.h>

static const int slate_blue[] = {0x33, 0x66, 0x99}, orange[] = {200, 120, 40};

// Writes 16-bit "in.png" in the given sRGB color. With 4 channels it is transparent.
static void write_input(weft_bytes profile, const int srgb[3], int channels) {
    double rgb[4] = {srgb[0], srgb[1], srgb[2]};
    convert_color((weft_bytes){}, profile, rgb);
    weft_pixels pixels = create_blank_image(16, 16, channels, WEFT_UNORM16);
    for (int i = 0; i < 16 * 16 * channels; i++)
        ((uint16_t *)pixels.data)[i] = (uint16_t)lround(rgb[i % channels] * 257);
    write_png_with_profile("in.png", pixels, profile);
}

static decoded_image run_chain(const char *chain) {
    assert_exit(run_weft("run", "-e", chain, "in.png", "-o", "out.png", "--overwrite"), 0);
    return decode_image(load_fixture("out.png"));
}

static void hexadecimal_and_named_colors_are_srgb(void **) {
    static const char *const chains[] = {"pad margin=2 background=#336699",
                                         "rotate degrees=45 background=#336699",
                                         "warp matrix=[[1,0,8],[0,1,8]] background=#336699"};
    write_input(create_prophoto_profile(1.8), orange, 3);
    for (int i = 0; i < WEFT_ARRAY_LENGTH(chains); i++) {
        run_chain(chains[i]);
        assert_srgb_pixel("out.png", 0, 0, slate_blue, 0.5);
        assert_srgb_pixel("out.png", 11, 11, orange, 0.5);
    }
    run_chain("pad margin=2 background=gray");
    assert_srgb_pixel("out.png", 0, 0, (int[]){128, 128, 128}, 0.5);
}

static void numeric_colors_are_samples(void **) {
    write_input(create_prophoto_profile(1.8), orange, 3);
    weft_pixels result = run_chain("pad margin=2 background=[0.2,0.4,0.6]").pixels;
    for (int c = 0; c < 3; c++)
        assert_int_equal(get_sample(result, 0, 0, c), slate_blue[c] * 257);
}

static void flattening_backgrounds_are_srgb(void **) {
    write_input(create_prophoto_profile(1.8), orange, 4);
    run_chain("flatten background=#336699");
    assert_srgb_pixel("out.png", 8, 8, slate_blue, 0.5);
    assert_exit(run_weft("run", "-e", "", "in.png", "-o", "out.jpg", "--background", "#336699",
                         "--quality", "100"),
                0);
    assert_srgb_pixel("out.jpg", 8, 8, slate_blue, 8); // a level of ProPhoto is several of sRGB
}

// Under a linear profile, a sample of 0.25 is a quarter of the light.
static void assert_linear(weft_bytes profile) {
    double rgb[] = {0.25 * 255, 0.25 * 255, 0.25 * 255};
    convert_color(profile, (weft_bytes){}, rgb);
    assert_float_equal(rgb[1], 255 * (1.055 * pow(0.25, 1 / 2.4) - 0.055), 0.1);
}

static void linearize_and_delinearize_write_true_profiles(void **) {
    const weft_bytes profiles[] = {{}, create_prophoto_profile(1.8), create_prophoto_profile(0)};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(profiles); i++) {
        write_input(profiles[i], orange, 3);
        assert_linear(run_chain("linearize").info.metadata->profile);
        assert_srgb_pixel("out.png", 0, 0, orange, 0.5);
        decoded_image restored = run_chain("linearize | delinearize");
        assert_images_close(restored.pixels, decode_with_libpng(load_fixture("in.png")), 8);
        assert_srgb_pixel("out.png", 0, 0, orange, 0.5);
    }
    write_input(create_prophoto_profile(1), orange, 3);
    run_chain("delinearize");
    assert_srgb_pixel("out.png", 0, 0, orange, 0.5);
}

// The sRGB level 3 is 0.23 of an 8-bit linear level, and 59.7 16-bit ones.
static void linearize_writes_16_bits_by_default(void **) {
    create_sized_solid_image("in.png", 16, 16, 3);
    weft_pixels result = run_chain("linearize").pixels;
    assert_int_equal(result.format.sample, WEFT_UNORM16);
    assert_float_equal(get_sample(result, 0, 0, 0), 65535 * 3 / 255.0 / 12.92, 1);
}

// One stop less maps sRGB 200,120,40 to 146.3,86.3,26.0.
static void exposure_follows_the_profile(void **) {
    static const double gammas[] = {1, 1.8};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(gammas); i++) {
        write_input(create_prophoto_profile(gammas[i]), orange, 3);
        run_chain("exposure stops=-1");
        assert_srgb_pixel("out.png", 0, 0, (int[]){146, 86, 26}, 0.8);
    }
}

static void web_pipelines_write_srgb(void **) {
    static const char *const cases[][2] = {{"web", "out/in.png"},
                                           {"thumbnail", "out/in.png"},
                                           {"avatar", "out/in.png"},
                                           {"responsive", "out/in-large.webp"},
                                           {"responsive", "out/in-medium.webp"},
                                           {"responsive", "out/in-small.webp"},
                                           {"responsive", "out/in-medium.jpg"}};
    write_input(create_prophoto_profile(1.8), orange, 3);
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++) {
        if (i == 0 || strcmp(cases[i][0], cases[i - 1][0]) != 0)
            assert_exit(run_weft("run", cases[i][0], "in.png", "-o", "out", "--overwrite"), 0);
        weft_pixels result = decode_image(load_fixture(cases[i][1])).pixels;
        for (int c = 0; c < 3; c++)
            assert_float_equal(get_sample(result, 8, 8, c) /
                                   (result.format.sample == WEFT_UNORM16 ? 257.0 : 1),
                               orange[c], 3);
        assert_srgb_pixel(cases[i][1], 8, 8, orange, 3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temporary_directory_test(hexadecimal_and_named_colors_are_srgb),
        temporary_directory_test(numeric_colors_are_samples),
        temporary_directory_test(flattening_backgrounds_are_srgb),
        temporary_directory_test(linearize_and_delinearize_write_true_profiles),
        temporary_directory_test(linearize_writes_16_bits_by_default),
        temporary_directory_test(exposure_follows_the_profile),
        temporary_directory_test(web_pipelines_write_srgb),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

// Filters at 16 bits, aliasing, amplified approximations, and parameters on the wrong scale.
#include "support/files.h"
#include "support/profiled_image.h"
#include "support/program.h"

#include <math.h>

typedef int sample_function(int x, int y);

// Writes "in.png", in 16-bit gray.
static void write_input(int width, int height, sample_function *get_value) {
    weft_pixels pixels = create_blank_image(width, height, 1, WEFT_UNORM16);
    for (int i = 0; i < width * height; i++)
        ((uint16_t *)pixels.data)[i] = (uint16_t)get_value(i % width, i / width);
    write_png_with_profile("in.png", pixels, (weft_bytes){});
}

static weft_pixels run_chain(const char *chain) {
    assert_exit(run_weft("run", "-e", chain, "in.png", "-o", "out.png", "--overwrite"), 0);
    return decode_with_libpng(load_fixture("out.png"));
}

static int get_dim_ramp(int x, int) {
    return 1 + x;
}

static int get_checkerboard(int x, int y) {
    return (x + y) % 2 * 65535;
}

static int get_step(int x, int) {
    return x < 64 ? 0 : 65535;
}

static void dark_samples_divide_to_one(void **) {
    write_input(200, 1, get_dim_ramp);
    weft_pixels result = run_chain("blend inputs=[\"source\",\"source\"] mode=divide");
    for (int x = 0; x < 200; x++)
        assert_int_equal(get_sample(result, x, 0, 0), 65535);
}

// Without a limit, the sample of rank x + 1 among 1000 becomes (x + 1) / 1000.
static void clahe_resolves_every_16_bit_level(void **) {
    write_input(1000, 1, get_dim_ramp);
    weft_pixels result = run_chain("clahe columns=1 rows=1 clip_limit=256");
    for (int x = 0; x < 1000; x++)
        assert_float_equal(get_sample(result, x, 0, 0), 65535.0 * (x + 1) / 1000, 1);
}

static void shrinking_warp_turns_a_checkerboard_gray(void **) {
    static const char *const chains[] = {
        "warp matrix=[[0.25,0,0],[0,0.25,0]] width=40 height=40",
        "warp matrix=[[0.3,0.04,-5],[-0.04,0.3,0]] width=40 height=40",
        "warp corners=[[30,10],[170,10],[199,190],[1,190]] width=40 height=40"};
    write_input(200, 200, get_checkerboard);
    for (int i = 0; i < WEFT_ARRAY_LENGTH(chains); i++) {
        weft_pixels result = run_chain(chains[i]);
        for (int y = 2; y < 38; y++)
            for (int x = 2; x < 38; x++)
                assert_float_equal(get_sample(result, x, y, 0) / 257.0, 127.5, 4);
    }
}

// The Laplacian of a blurred step is the difference of two neighboring Gaussian weights.
static void amplified_blur_is_exact(void **) {
    enum { SIGMA = 6, RADIUS = 3 * SIGMA };
    double weights[129] = {}, total = 0; // weight 64 is the center
    for (int i = -RADIUS; i <= RADIUS; i++)
        total += weights[64 + i] = exp(-i * i / (2.0 * SIGMA * SIGMA));
    write_input(128, 4, get_step);
    weft_pixels result = run_chain("gaussian_blur sigma=6 | laplacian | linear gain=50 offset=0.5");
    for (int x = 0; x < 128; x++)
        assert_float_equal(get_sample(result, x, 2, 0),
                           65535 * (0.5 + 50 * (weights[x + 1] - weights[x]) / total), 8);
}

static void values_out_of_255_are_rejected(void **) {
    static const char *const cases[][2] = {
        {"threshold level=128", "'level' is 128, but its range for this image is 0 to 1"},
        {"gaussian_blur sigma=1 | gamma gamma=2 | threshold level=2", "'level' is 2"},
        {"sobel | threshold level=40", "'level' is 40, but its range for this image is -9 to 9"},
        {"clamp min=16 max=235", "'min' is 16"},
        {"clamp max=235", "'max' is 235"},
        {"levels black=10 white=16", "'black' is 10"},
        {"linear offset=20", "'offset' is 20"},
        {"convolve kernel=[[-1,0,1]] offset=128", "'offset' is 128"},
        {"canny low=100 high=200", "'high' is 200"},
        {"bilateral sigma_color=75", "'sigma_color' is 75"},
        {"nl_means strength=10", "'strength' is 10"},
    };
    write_input(128, 1, get_step);
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++) {
        program_result result = run_weft("run", "-e", cases[i][0], "in.png", "-o", "out.png");
        assert_exit(result, 1);
        assert_contains(result.err, cases[i][1]);
    }
}

static void large_values_are_accepted_where_samples_reach_them(void **) {
    write_input(128, 1, get_step);
    weft_pixels input = decode_with_libpng(load_fixture("in.png"));
    assert_images_close(run_chain("linear gain=255 | threshold level=128"), input, 0);
    assert_exit(
        run_weft("run", "-e", "linear gain=255", "in.png", "-o", "float.tif", "--depth", "32"), 0);
    assert_exit(run_weft("run", "-e", "threshold level=128", "float.tif", "-o", "mask.png"), 0);
    assert_images_close(decode_with_libpng(load_fixture("mask.png")), input, 0);
}

static void otsu_splits_samples_beyond_white(void **) {
    write_input(128, 1, get_step);
    assert_images_close(run_chain("linear gain=100 offset=50 | threshold level=otsu"),
                        decode_with_libpng(load_fixture("in.png")), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temporary_directory_test(dark_samples_divide_to_one),
        temporary_directory_test(clahe_resolves_every_16_bit_level),
        temporary_directory_test(shrinking_warp_turns_a_checkerboard_gray),
        temporary_directory_test(amplified_blur_is_exact),
        temporary_directory_test(values_out_of_255_are_rejected),
        temporary_directory_test(otsu_splits_samples_beyond_white),
        temporary_directory_test(large_values_are_accepted_where_samples_reach_them),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

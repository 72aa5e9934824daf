// A last channel that holds data is moved and resampled like any other, and is never opacity.
#include "support/planar_image.h"

enum { WIDTH = 37, HEIGHT = 21 };

// `count` of four noise channels, from index `first` on. The last is mostly zero.
static planar_image create_channels(int first, int count) {
    weft_image_layout layout =
        weft_make_interleaved_layout(weft_make_canonical_format(count, WEFT_UNORM8));
    layout.color.has_extra_band = count == 4;
    planar_image image = create_planar_image(WIDTH, HEIGHT, layout);
    uint64_t seed = 1;
    for (int i = 0; i < 4 * WIDTH * HEIGHT; i++) {
        int value = (int)(next_random(&seed) >> 8) % 256, channel = i % 4;
        if (channel >= first && channel < first + count)
            set_plane_sample(image.planes, i / 4 % WIDTH, i / 4 / WIDTH, channel - first,
                             channel == 3 && value < 192 ? 0 : value);
    }
    return image;
}

static planar_image run_on_channels(weft_context *context, const char *chain, int first,
                                    int count) {
    planar_image input = create_channels(first, count);
    planar_image output =
        run_planar_pipeline(context, &input, &(planar_run){chain, .output_layout = input.layout});
    free_planar_image(&input);
    return output;
}

// The colors must be as without the band, and the band as `band_chain` makes it of a gray image.
static void assert_band_is_independent(weft_context *context, const char *chain,
                                       const char *band_chain) {
    planar_image actual = run_on_channels(context, chain, 0, 4);
    planar_image colors = run_on_channels(context, chain, 0, 3);
    planar_image band = run_on_channels(context, band_chain, 3, 1);
    planar_image expected = create_planar_image(colors.width, colors.height, actual.layout);
    for (int i = 0; i < 4 * colors.width * colors.height; i++) {
        int x = i / 4 % colors.width, y = i / 4 / colors.width, c = i % 4;
        set_plane_sample(expected.planes, x, y, c,
                         get_plane_sample(c < 3 ? colors.planes : band.planes, x, y, c % 3));
    }
    assert_planar_images_close(&actual, &expected, 1, chain);
    free_planar_image(&actual);
    free_planar_image(&colors);
    free_planar_image(&band);
    free_planar_image(&expected);
}

static void test_band_is_resampled_and_weights_nothing(void **state) {
    assert_band_is_independent(*state, "resize scale=0.6", "resize scale=0.6");
    const char *rotation = "rotate degrees=20 background=black";
    assert_band_is_independent(*state, rotation, rotation);
}

static void test_band_passes_through_color_filters(void **state) {
    assert_band_is_independent(*state, "equalize | flatten", nullptr);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_band_is_resampled_and_weights_nothing),
        cmocka_unit_test(test_band_passes_through_color_filters),
    };
    return cmocka_run_group_tests(tests, open_cpu_schedule_context, close_schedule_context);
}

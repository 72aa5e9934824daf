// weft run keeps a TIFF's bands and tags true through a pipeline.
#include "support/program.h"
#include "support/tiff_fixtures.h"

constexpr int PIXEL_SCALE = 33550;
constexpr int TIEPOINTS = 33922;
constexpr int GDAL_NODATA = 42113;

static weft_bytes create_geotiff(const char *nodata) {
    TIFF *tiff = TIFFOpen(TIFF_PATH, "w");
    set_custom_tag(tiff, PIXEL_SCALE, TIFF_DOUBLE, 3, (double[]){10, 20, 0});
    set_custom_tag(tiff, TIEPOINTS, TIFF_DOUBLE, 6, (double[]){0, 0, 0, 1000, 5000, 0});
    if (nodata)
        set_custom_tag(tiff, GDAL_NODATA, TIFF_ASCII, strlen(nodata) + 1, nodata);
    write_image(tiff, create_gradient_image(40, 30, 3), (tiff_options){});
    return close_fixture(tiff);
}

static void crop_and_resize_update_georeferencing(void **) {
    create_geotiff(nullptr);
    assert_exit(run_weft("run", "-e", "crop left=4 top=6 width=20 height=10 | resize width=10",
                         TIFF_PATH, "--in-place"),
                0);
    weft_bytes output = load_fixture(TIFF_PATH);
    assert_tag_values(output, TIEPOINTS, 0, 0, 0, 1040, 4880, 0);
    assert_tag_values(output, PIXEL_SCALE, 20, 40, 0);
}

static void nodata_survives_a_crop_but_not_a_tone_change(void **) {
    weft_bytes input = create_geotiff("-9999");
    program_result result = run_weft("run", "-e", "invert", TIFF_PATH, "--in-place");
    assert_exit(result, 1);
    assert_contains(result.err, "NoData");
    assert_true(weft_bytes_equal(load_fixture(TIFF_PATH), input));

    assert_exit(
        run_weft("run", "-e", "crop left=4 top=6 width=20 height=10", TIFF_PATH, "--in-place"), 0);
    assert_true(contains_text(load_fixture(TIFF_PATH), "-9999"));
}

// As alpha, a band of zeros would erase the colors when they are resampled.
static void an_unspecified_band_is_not_alpha(void **) {
    const int color[] = {200, 100, 50, 0};
    TIFF *tiff = TIFFOpen(TIFF_PATH, "w");
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, 4);
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &(uint16_t){EXTRASAMPLE_UNSPECIFIED});
    write_image(tiff, create_flat_image(20, 20, 4, color),
                (tiff_options){.photometric = PHOTOMETRIC_RGB});
    TIFFClose(tiff);
    assert_exit(run_weft("run", "-e", "resize width=10", TIFF_PATH, "--in-place"), 0);
    auto output = decode_image(load_fixture(TIFF_PATH));
    assert_images_close(output.pixels, create_flat_image(10, 10, 4, color), 0);
    assert_true(output.info.has_extra_band);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temporary_directory_test(crop_and_resize_update_georeferencing),
        temporary_directory_test(nodata_survives_a_crop_but_not_a_tone_change),
        temporary_directory_test(an_unspecified_band_is_not_alpha),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

// Conversion of pixels for an output format that cannot store them unchanged.
#include "support/file_fixtures.h"
#include "support/files.h"
#include "support/program.h"

#include <math.h>

static void write_input(weft_pixels image) {
    weft_bytes file = create_fixture_plain_png(image);
    file_write("in.png", file.data, file.size);
    file_write_text("convert.json", "{\"nodes\": []}");
}

static void jpeg_composites_transparency_over_the_background(void **) {
    weft_pixels overlay = create_blank_image(32, 32, 4, WEFT_UNORM8);
    weft_pixels expected = create_flat_image(32, 32, 3, (int[]){255, 255, 255});
    memcpy(overlay.data, create_flat_image(32, 16, 4, (int[]){0, 0, 0, 255}).data,
           16 * weft_pixels_get_row_size(&overlay));
    memset(expected.data, 0, 16 * weft_pixels_get_row_size(&expected));
    write_input(overlay);
    assert_exit(run_weft("run", "convert.json", "in.png", "-o", "white.jpg"), 0);
    assert_images_close(decode_image(load_fixture("white.jpg")).pixels, expected, 1);

    assert_exit(
        run_weft("run", "convert.json", "in.png", "-o", "red.jpg", "--background", "#ff0000"), 0);
    weft_pixels red = decode_image(load_fixture("red.jpg")).pixels;
    assert_true(get_sample(red, 0, 31, 0) > 250 && get_sample(red, 0, 31, 1) < 5);
}

static void sixteen_bits_stay_exact_or_round_to_eight(void **) {
    weft_pixels ramp = create_blank_image(256, 256, 1, WEFT_UNORM16);
    weft_pixels rounded = create_blank_image(256, 256, 1, WEFT_UNORM8);
    for (int i = 0; i < 65536; i++) {
        weft_sample_set(ramp.data, i, 2, i);
        weft_sample_set(rounded.data, i, 1, (i + 128) / 257);
    }
    write_input(ramp);
    assert_exit(run_weft("run", "convert.json", "in.png", "-o", "same.png"), 0);
    assert_images_close(decode_with_libpng(load_fixture("same.png")), ramp, 0);
    assert_exit(run_weft("run", "convert.json", "in.png", "-o", "8.png", "--depth", "8"), 0);
    assert_images_close(decode_with_libpng(load_fixture("8.png")), rounded, 0);
}

static void linear_input_is_converted_before_rounding(void **) {
    weft_pixels ramp = create_blank_image(64, 1, 1, WEFT_UNORM16);
    weft_pixels expected = create_blank_image(64, 1, 1, WEFT_UNORM8);
    for (int x = 0; x < 64; x++) {
        double value = x / 255.0;
        double linear = value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
        weft_sample_set(ramp.data, x, 2, lround(65535 * linear));
        weft_sample_set(expected.data, x, 1, x);
    }
    write_input(ramp);
    weft_bytes file = insert_png_chunk(load_fixture("in.png"), "IDAT", "gAMA", NUMBERS(4, 100000));
    file_write("in.png", file.data, file.size);
    assert_exit(run_weft("run", "convert.json", "in.png", "-o", "safe.png", "--depth", "8"), 0);
    assert_images_close(decode_with_libpng(load_fixture("safe.png")), expected, 0);
    assert_exit(run_weft("run", "convert.json", "in.png", "-o", "none.png", "--depth", "8",
                         "--metadata", "none"),
                0);
    assert_images_close(decode_with_libpng(load_fixture("none.png")), expected, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temporary_directory_test(jpeg_composites_transparency_over_the_background),
        temporary_directory_test(sixteen_bits_stay_exact_or_round_to_eight),
        temporary_directory_test(linear_input_is_converted_before_rounding),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

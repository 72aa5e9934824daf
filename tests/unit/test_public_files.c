// Public test images, where they lie in ../shared/data beside the checkout.
#include "support/file_fixtures.h"

#include <glob.h>
#include <stdlib.h>

#define DATA WEFT_SOURCE_DIR "/../shared/data"

static glob_t find_files(const char *pattern) {
    glob_t matches;
    if (glob(pattern, 0, nullptr, &matches) != 0) {
        print_message("skipped: there is no %s\n", pattern);
        skip();
    }
    return matches;
}

static void valid_pngsuite_files_decode_and_encode_exactly(void **) {
    glob_t files = find_files(DATA "/pngsuite/[!x]*.png");
    assert_int_equal(files.gl_pathc, 161);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        weft_bytes file = load_fixture(files.gl_pathv[i]);
        weft_pixels expected = decode_with_libpng(file);
        decoded_image actual = decode_image(file);
        assert_images_close(actual.pixels, expected, 0);
        // An encoder would convert linear samples of 8 bits to sRGB, so they go without their tags.
        weft_encode_options options = {.format = WEFT_FILE_PNG, .metadata = WEFT_METADATA_ALL};
        weft_bytes copy = actual.info.is_linear ? encode_image(actual.pixels, options, nullptr)
                                                : reencode_image(file, options);
        assert_images_close(decode_with_libpng(copy), expected, 0);
    }
    globfree(&files);
}

static void invalid_pngsuite_files_are_rejected_as_png(void **) {
    glob_t files = find_files(DATA "/pngsuite/x*.png");
    assert_int_equal(files.gl_pathc, 14);
    for (size_t i = 0; i < files.gl_pathc; i++)
        assert_decode_fails(load_fixture(files.gl_pathv[i]), WEFT_ERROR_IMAGE, "the PNG file is");
    globfree(&files);
}

static void orientations_are_read(void **) {
    glob_t files = find_files(DATA "/orientation/*.jpg");
    for (size_t i = 0; i < files.gl_pathc; i++)
        assert_int_equal(decode_image(load_fixture(files.gl_pathv[i])).info.orientation, i + 1);
    globfree(&files);
}

static void each_jpeg_decodes_or_names_its_unsupported_feature(void **) {
    glob_t files = find_files(DATA "/jpeg/*.jpg");
    for (size_t i = 0; i < files.gl_pathc; i++) {
        const char *name = strrchr(files.gl_pathv[i], '/') + 1;
        weft_bytes file = load_fixture(files.gl_pathv[i]);
        decoded_image read;
        weft_error error;
        if (strcmp(name, "12bit-icc.jpg") == 0)
            assert_decode_fails(file, WEFT_ERROR_IMAGE, "12-bit");
        else if (strcmp(name, "lossless-sof3.jpg") == 0)
            assert_decode_fails(file, WEFT_ERROR_IMAGE, "lossless");
        else
            assert_ok(try_decode_image(make_memory_input(file), nullptr, &read, &error), error);
    }
    globfree(&files);
}

static weft_pixels load_as_srgb(const char *path) {
    weft_encode_options options = {
        .format = WEFT_FILE_TIFF, .effort = 1, .metadata = WEFT_METADATA_NONE};
    return decode_image(reencode_image(load_fixture(path), options)).pixels;
}

// As they are stored, the samples differ by far more.
static void one_image_in_four_color_spaces_has_the_same_srgb_values(void **) {
    glob_t files = find_files(DATA "/jpeg/pizza-*.jpg");
    weft_pixels expected = load_as_srgb(DATA "/jpeg/pizza-icc-srgb.jpg");
    size_t count = weft_pixels_get_row_size(&expected) * expected.height;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        const uint8_t *actual = load_as_srgb(files.gl_pathv[i]).data;
        size_t total = 0;
        for (size_t offset = 0; offset < count; offset++)
            total += abs(actual[offset] - ((uint8_t *)expected.data)[offset]);
        assert_true(total < 2 * count);
    }
    globfree(&files);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(valid_pngsuite_files_decode_and_encode_exactly),
        cmocka_unit_test(invalid_pngsuite_files_are_rejected_as_png),
        cmocka_unit_test(orientations_are_read),
        cmocka_unit_test(each_jpeg_decodes_or_names_its_unsupported_feature),
        cmocka_unit_test(one_image_in_four_color_spaces_has_the_same_srgb_values),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

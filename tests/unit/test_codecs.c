// Behavior common to all codecs: detection, limits, file descriptors and failures.
#include "codecs/file_type.h"
#include "support/file_fixtures.h"
#include "support/files.h"

#include <fcntl.h>
#include <unistd.h>

// Larger, in every format, than the window through which files are read.
static weft_bytes create_sample_file(weft_file_format format) {
    return encode_image(create_noise_image(400, 300, 3, WEFT_UNORM8),
                        (weft_encode_options){.format = format, .effort = 2}, nullptr);
}

static void formats_are_detected_by_content(void **) {
    for_each_format (format) {
        assert_int_equal(
            weft_detect_file_type(create_sample_file(format).data, WEFT_SIGNATURE_SIZE).format,
            format);
        assert_int_equal(weft_file_format_find(weft_file_format_name(format)), format);
        assert_int_equal(weft_file_format_find(weft_file_format_extension(format)), format);
    }
    assert_int_equal(weft_file_format_find("JPG"), WEFT_FILE_JPEG);
    assert_int_equal(weft_file_format_find("gif"), WEFT_FILE_DEFAULT);
    const struct {
        weft_bytes header;
        const char *message;
    } cases[] = {
        {WEFT_LITERAL("\0\0\0\x18"
                      "ftypheic\0\0\0\0"),
         "HEIC"},
        {WEFT_LITERAL("\0\0\0\x1C"
                      "ftypavif\0\0\0\0"),
         "AVIF"},
        {WEFT_LITERAL("GIF89a\1\0\1\0"), "GIF"},
        {WEFT_LITERAL("BM\x46\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0"), "BMP"},
        {WEFT_LITERAL("\xFF\x0A\xFA\x7F"), "JPEG XL"},
        {WEFT_LITERAL("II*\0\x10\0\0\0CR\2\0"), "camera raw"},
        {WEFT_LITERAL("P6\n2 2\n255\n"), "Netpbm"},
        {WEFT_LITERAL("BMW service notes, March"), "not an image"},
        {WEFT_LITERAL("\0\0\0\1Bud1\0\0\x10\0"), "not an image"},     // .DS_Store
        {WEFT_LITERAL("\0\5\x16\7\0\2\0\0Mac OS X"), "not an image"}, // ._a.jpg
        {WEFT_LITERAL("\0\0\0\x18"
                      "ftypmp42\0\0\0\0"),
         "not an image"}, // a video
        {WEFT_LITERAL(""), "empty"},
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++)
        assert_decode_fails(cases[i].header, WEFT_ERROR_IMAGE, cases[i].message);
}

static void a_truncated_file_fails(void **) {
    for_each_format (format) {
        weft_bytes file = create_sample_file(format);
        assert_decode_fails((weft_bytes){file.data, file.size * 6 / 10}, WEFT_ERROR_IMAGE,
                            "truncated");
    }
    weft_pixels image = create_noise_image(99, 99, 3, WEFT_UNORM8);
    png_fixture_options fixture_options = get_png_fixture_options(image);
    for (int interlaced = 0; interlaced < 2; interlaced++) {
        fixture_options.interlaced = interlaced;
        weft_bytes file = create_fixture_png(fixture_options, image.data);
        assert_decode_fails((weft_bytes){file.data, file.size * 6 / 10}, WEFT_ERROR_IMAGE,
                            "truncated");
    }
}

static void assert_open_fails(weft_bytes file, uint64_t max_pixels, const char *cause) {
    weft_decoder *decoder;
    weft_error error;
    assert_int_not_equal(weft_decoder_open(make_memory_input(file),
                                           &(weft_decode_options){.max_pixels = max_pixels},
                                           &decoder, &error),
                         WEFT_OK);
    assert_contains(error.message, cause);
}

static void a_small_file_with_huge_dimensions_fails_to_open(void **) {
    weft_pixels image = create_noise_image(40, 40, 3, WEFT_UNORM8);
    weft_bytes jpeg = create_fixture_jpeg(image, (jpeg_fixture_options){.progressive = true});
    jpeg = splice_bytes(jpeg, find_bytes(jpeg, WEFT_LITERAL("\xFF\xC2")) + 5, 4,
                        NUMBERS(2, 64000, 64000));
    weft_bytes header = concatenate_bytes(NUMBERS(4, 64000, 64000), NUMBERS(1, 8, 2, 0, 0, 1));
    weft_bytes png = insert_png_chunk(create_fixture_plain_png(image), "IDAT", "IHDR", header);
    png = splice_bytes(png, 8, 25, (weft_bytes){}); // the old header
    for (int i = 0; i < 2; i++) {
        assert_open_fails(i ? png : jpeg, 0, "64000x64000, over the limit of 1000000000 pixels");
        assert_open_fails(i ? png : jpeg, UINT64_MAX, "truncated");
    }
    for_each_format (format)
        assert_open_fails(create_sample_file(format), 400 * 300 - 1, "over the limit");
}

static void an_animated_png_is_never_silently_one_frame(void **) {
    weft_pixels image = create_gradient_image(9, 9, 4);
    weft_bytes file =
        insert_png_chunk(create_fixture_plain_png(image), "IDAT", "acTL", NUMBERS(4, 20, 0));
    assert_decode_fails(file, WEFT_ERROR_IMAGE, "animated, with 20 frames");
    assert_images_close(decode_first_frame(file), image, 0);
}

static void descriptors_give_the_same_bytes_and_pixels_as_memory(void **) {
    for_each_format (format) {
        weft_pixels image = decode_image(create_sample_file(format)).pixels;
        weft_encode_options options = {.format = format, .effort = 2};
        weft_bytes expected = encode_image(image, options, nullptr);
        for (int append = 0; append < 2; append++) { // O_APPEND, like a pipe, cannot seek
            int fd = open("file", O_RDWR | O_CREAT | O_TRUNC | (append ? O_APPEND : 0), 0600);
            weft_error error;
            assert_ok(try_encode_image((weft_output){.fd = fd}, image, options, nullptr, &error),
                      error);
            weft_bytes written = load_fixture("file");
            assert_int_equal(written.size, expected.size);
            assert_memory_equal(written.data, expected.data, expected.size);
            decoded_image actual;
            assert_ok(try_decode_image((weft_input){.fd = fd}, nullptr, &actual, &error), error);
            assert_images_close(actual.pixels, decode_image(expected).pixels, 0);
            close(fd);
        }
    }
}

static void a_file_that_shrinks_while_it_is_read_fails(void **) {
    for_each_format (format) {
        weft_bytes file = create_sample_file(format);
        file_write("file", file.data, file.size);
        int fd = open("file", O_RDWR);
        weft_decoder *decoder;
        weft_error error;
        assert_ok(weft_decoder_open((weft_input){.fd = fd}, nullptr, &decoder, &error), error);
        assert_int_equal(ftruncate(fd, 100), 0);
        weft_pixels rows = create_blank_image(400, 300, 3, WEFT_UNORM8);
        assert_int_equal(weft_decoder_read(decoder, &rows, &error), WEFT_ERROR_IMAGE);
        assert_contains(error.message, "truncated");
        weft_decoder_close(decoder);
        close(fd);
    }
}

static void a_full_disk_is_reported(void **) {
    int fd = open("/dev/full", O_WRONLY);
    for_each_format (format) {
        for (int dimension = 1; dimension <= 300; dimension += 299) {
            weft_error error;
            assert_int_equal(
                try_encode_image((weft_output){.fd = fd},
                                 create_noise_image(dimension, dimension, 3, WEFT_UNORM8),
                                 (weft_encode_options){.format = format}, nullptr, &error),
                WEFT_ERROR_IO);
            assert_contains(error.message, "No space left");
        }
    }
    close(fd);
}

static void assert_encode_fails(int width, weft_encode_options options, const char *cause) {
    weft_string_buffer file = {0};
    weft_error error;
    assert_int_not_equal(try_encode_image((weft_output){.memory = &file},
                                          create_blank_image(width, 1, 3, WEFT_UNORM8), options,
                                          nullptr, &error),
                         WEFT_OK);
    assert_contains(error.message, cause);
    assert_int_equal(file.length, 0);
}

static void unsupported_options_fail_before_writing(void **) {
    typedef weft_encode_options options;
    assert_encode_fails(16384, (options){.format = WEFT_FILE_WEBP}, "at most 16383");
    assert_encode_fails(65501, (options){.format = WEFT_FILE_JPEG}, "at most 65500");
    assert_encode_fails(1, (options){.format = WEFT_FILE_JPEG, .depth = 16}, "png or tiff");
    assert_encode_fails(1, (options){.quality = 101}, "1 to 100");
    assert_encode_fails(1, (options){.depth = 12}, "8, 16 or 32");
}

static void encoder_input_follows_the_capabilities(void **) {
    const struct {
        weft_encode_options options;
        int channel_count;
        weft_sample sample;
        const char *expected;
        bool flatten;
    } cases[] = {
        {{.format = WEFT_FILE_JPEG}, 4, WEFT_UNORM16, "rgb8", true},
        {{.format = WEFT_FILE_JPEG}, 2, WEFT_UNORM8, "gray8", true},
        {{.format = WEFT_FILE_JPEG, .has_background = true, .background = {1, 0, 0}},
         2,
         WEFT_UNORM8,
         "rgb8",
         true},
        {{.format = WEFT_FILE_WEBP}, 2, WEFT_UNORM16, "rgba8", false},
        {{.format = WEFT_FILE_PNG}, 3, WEFT_FLOAT, "rgb16", false},
        {{.format = WEFT_FILE_PNG, .depth = 8}, 1, WEFT_UNORM16, "gray8", false},
        {{.format = WEFT_FILE_TIFF}, 4, WEFT_FLOAT, "rgbaf32", false},
        {{.depth = 16}, 3, WEFT_UNORM8, "rgb16", false},
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++) {
        weft_encoder_input input = weft_select_encoder_input(
            &cases[i].options, nullptr, cases[i].channel_count, cases[i].sample);
        char name[WEFT_FORMAT_NAME_SIZE];
        assert_string_equal(weft_pixel_format_name(input.format, name), cases[i].expected);
        assert_int_equal(input.flatten, cases[i].flatten);
        assert_true(input.background[1] == !cases[i].options.has_background);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formats_are_detected_by_content),
        cmocka_unit_test(a_truncated_file_fails),
        cmocka_unit_test(a_small_file_with_huge_dimensions_fails_to_open),
        cmocka_unit_test(an_animated_png_is_never_silently_one_frame),
        temporary_directory_test(descriptors_give_the_same_bytes_and_pixels_as_memory),
        temporary_directory_test(a_file_that_shrinks_while_it_is_read_fails),
        cmocka_unit_test(a_full_disk_is_reported),
        cmocka_unit_test(unsupported_options_fail_before_writing),
        cmocka_unit_test(encoder_input_follows_the_capabilities),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

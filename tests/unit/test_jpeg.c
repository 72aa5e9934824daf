// JPEG: every coding process, CMYK, scaled decoding, encoder options and irregular files.
#include "support/file_fixtures.h"

#include <stdlib.h>

#define START_OF_SCAN WEFT_LITERAL("\xFF\xDA")

static void every_coding_decodes(void **) {
    const jpeg_fixture_options variants[] = {
        {0},
        {.horizontal_sampling = 2},
        {.vertical_sampling = 2},
        {.horizontal_sampling = 2, .vertical_sampling = 2, .has_restart_markers = true},
        {.horizontal_sampling = 4, .vertical_sampling = 2},
        {.progressive = true, .horizontal_sampling = 2, .vertical_sampling = 2},
        {.arithmetic = true},
        {.arithmetic = true, .progressive = true},
        {.color_space = JCS_RGB},
    };
    weft_pixels image = create_gradient_image(131, 77, 3), gray = create_gradient_image(7, 1, 1);
    for (int i = 0; i < WEFT_ARRAY_LENGTH(variants); i++)
        assert_images_close(decode_image(create_fixture_jpeg(image, variants[i])).pixels, image, 4);
    assert_images_close(decode_image(create_fixture_jpeg(gray, variants[0])).pixels, gray, 1);
}

static void progressive_files_declare_their_memory(void **) {
    weft_pixels image = create_gradient_image(256, 512, 3);
    size_t coefficients = 256 * 512 * 3 * sizeof(JCOEF);
    weft_bytes progressive =
        create_fixture_jpeg(image, (jpeg_fixture_options){.progressive = true});
    assert_true(decode_image(progressive).info.memory_size >= coefficients);
    assert_true(
        decode_image(create_fixture_jpeg(image, (jpeg_fixture_options){})).info.memory_size <
        coefficients / 8);
}

static weft_pixels create_two_tone_image(int channel_count, const int *top, const int *bottom) {
    weft_pixels image = create_flat_image(32, 32, channel_count, bottom);
    memcpy(image.data, create_flat_image(32, 16, channel_count, top).data,
           weft_pixels_get_row_size(&image) * 16);
    return image;
}

// Blank paper on top, and below it half magenta, full yellow and a fifth black.
static void cmyk_polarity_is_detected_without_a_profile(void **) {
    weft_pixels plain = create_two_tone_image(4, (int[]){0, 0, 0, 0}, (int[]){0, 128, 255, 51});
    weft_pixels inverted =
        create_two_tone_image(4, (int[]){255, 255, 255, 255}, (int[]){255, 127, 0, 204});
    weft_pixels expected = create_two_tone_image(3, (int[]){255, 255, 255}, (int[]){204, 102, 0});
    const weft_bytes files[] = {
        create_fixture_jpeg(inverted, (jpeg_fixture_options){}),
        create_fixture_jpeg(inverted, (jpeg_fixture_options){.color_space = JCS_YCCK}),
        create_fixture_jpeg(plain, (jpeg_fixture_options){.omits_adobe_marker = true}),
        create_fixture_jpeg(
            plain, (jpeg_fixture_options){.omits_adobe_marker = true, .progressive = true}),
        create_fixture_jpeg(inverted, (jpeg_fixture_options){.omits_adobe_marker = true}),
        create_fixture_jpeg(inverted, (jpeg_fixture_options){.omits_adobe_marker = true,
                                                             .color_space = JCS_YCCK,
                                                             .horizontal_sampling = 2}),
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(files); i++)
        assert_images_close(decode_image(files[i]).pixels, expected, 2);
}

static void padding_trailers_and_a_missing_eoi_keep_the_pixels(void **) {
    weft_pixels image = create_gradient_image(40, 40, 3);
    weft_bytes file = create_fixture_jpeg(image, (jpeg_fixture_options){});
    size_t scan_offset = find_bytes(file, START_OF_SCAN);
    const weft_bytes files[] = {
        concatenate_bytes(file, file),
        splice_bytes(file, scan_offset, 0, WEFT_LITERAL("\xFF\xFF\xFF")),
        splice_bytes(file, scan_offset, 0, WEFT_LITERAL("\0\0\0")),
        splice_bytes(file, file.size - 2, 0, WEFT_LITERAL("\0\0\0")),
        {file.data, file.size - 2},
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(files); i++)
        assert_images_close(decode_image(files[i]).pixels, decode_image(file).pixels, 0);
}

static void truncation_at_any_offset_fails(void **) {
    weft_pixels image = create_noise_image(16, 16, 1, WEFT_UNORM8);
    const jpeg_fixture_options variants[] = {
        {.has_restart_markers = true}, {.progressive = true}, {.arithmetic = true}};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(variants); i++) {
        weft_bytes file = create_fixture_jpeg(image, variants[i]);
        for (size_t size = 3; size < file.size - 3; size++)
            assert_decode_fails((weft_bytes){file.data, size}, WEFT_ERROR_IMAGE, "truncated");
    }
}

static void unsupported_processes_are_named(void **) {
    weft_bytes file =
        create_fixture_jpeg(create_noise_image(32, 32, 3, WEFT_UNORM8), (jpeg_fixture_options){});
    size_t frame_offset = find_bytes(file, WEFT_LITERAL("\xFF\xC0"));
    assert_decode_fails(splice_bytes(file, frame_offset + 4, 1, NUMBERS(1, 17)), WEFT_ERROR_IMAGE,
                        "17-bit JPEG is not supported");
#if LIBJPEG_TURBO_VERSION_NUMBER < 3000000
    assert_decode_fails(splice_bytes(file, frame_offset + 4, 1, NUMBERS(1, 12)), WEFT_ERROR_IMAGE,
                        "12-bit JPEG is not supported");
    assert_decode_fails(splice_bytes(file, frame_offset + 1, 1, NUMBERS(1, 0xC3)), WEFT_ERROR_IMAGE,
                        "lossless JPEG is not supported");
#endif
    assert_decode_fails(splice_bytes(file, frame_offset + 1, 1, NUMBERS(1, 0xC5)), WEFT_ERROR_IMAGE,
                        "hierarchical");
    assert_decode_fails(splice_bytes(file, file.size - 900, 800, (weft_bytes){}), WEFT_ERROR_IMAGE,
                        "damaged");

    weft_string_buffer comments = {0};
    for (int i = 0; i < 30000; i++)
        weft_string_buffer_append(&comments, "\xFF\xFE\0\3x", 5);
    assert_decode_fails(
        splice_bytes(file, 2, 0, weft_bytes_from_string_buffer(get_fixture_arena(), &comments)),
        WEFT_ERROR_LIMIT, "too many");
}

static weft_bytes encode_gradient(weft_encode_options options) {
    weft_pixels image = create_gradient_image(200, 120, 3);
    options.format = WEFT_FILE_JPEG;
    weft_bytes file = encode_image(image, options, nullptr);
    assert_images_close(decode_image(file).pixels, image, 5);
    return file;
}

static int get_luma_sampling(weft_encode_options options) {
    weft_bytes file = encode_gradient(options);
    return file.data[find_bytes(file, WEFT_LITERAL("\xFF\xC0")) + 11];
}

static void the_encoder_follows_its_options(void **) {
    typedef weft_encode_options options;
    assert_int_equal(get_luma_sampling((options){}), 0x22);
    assert_int_equal(get_luma_sampling((options){.quality = 89}), 0x22);
    assert_int_equal(get_luma_sampling((options){.quality = 90}), 0x11);
    assert_int_equal(get_luma_sampling((options){.subsampling = WEFT_SUBSAMPLING_422}), 0x21);
    assert_int_equal(get_luma_sampling((options){.subsampling = WEFT_SUBSAMPLING_444}), 0x11);

    // The standard table starts with 16, which quality 85 scales to 30 %.
    weft_bytes default_file = encode_gradient((options){});
    assert_int_equal(default_file.data[find_bytes(default_file, WEFT_LITERAL("\xFF\xDB")) + 5], 5);
    assert_true(contains_bytes(encode_gradient((options){.progressive = WEFT_SWITCH_ON}),
                               WEFT_LITERAL("\xFF\xC2")));
    assert_true(encode_gradient((options){.optimize = WEFT_SWITCH_ON}).size < default_file.size);
    assert_true(encode_gradient((options){.effort = 5}).size < default_file.size);
}

static void extraneous_scan_data_is_damage(void **) {
    // The three kinds of file have one scan, restart intervals, and several scans.
    weft_pixels image = create_noise_image(128, 128, 1, WEFT_UNORM8);
    const jpeg_fixture_options variants[] = {
        {}, {.has_restart_markers = true}, {.progressive = true}};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(variants); i++) {
        weft_bytes file = create_fixture_jpeg(image, variants[i]);
        for (size_t offset = 4096; offset + 1024 < file.size; offset += 2048) {
            weft_bytes sector = {file.data + offset, 512};
            assert_decode_fails(splice_bytes(file, offset, 0, sector), WEFT_ERROR_IMAGE, "damaged");
        }
        weft_bytes text = WEFT_LITERAL("more than a bit buffer holds");
        assert_decode_fails(splice_bytes(file, file.size - 2, 0, text), WEFT_ERROR_IMAGE,
                            "extraneous bytes");
    }
}

static void padding_before_markers_is_accepted(void **) {
    weft_bytes file = create_fixture_jpeg(create_noise_image(64, 64, 1, WEFT_UNORM8),
                                          (jpeg_fixture_options){.has_restart_markers = true});
    const uint8_t *zeros = create_blank_image(70000, 1, 1, WEFT_UNORM8).data;
    const size_t sizes[] = {1, 2, 3, 5, 7, 8, 9, 40, 70000};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(sizes); i++) {
        weft_bytes padded = splice_bytes(file, file.size - 2, 0, (weft_bytes){zeros, sizes[i]});
        for (uint32_t marker = 0xFFD0; marker < 0xFFD7; marker++)
            padded = splice_bytes(padded, find_bytes(padded, NUMBERS(2, marker)), 0,
                                  (weft_bytes){zeros, sizes[i]});
        decoded_image result = decode_image(padded);
        assert_images_close(result.pixels, decode_image(file).pixels, 0);
        assert_int_equal(result.losses.count, 0);
    }
}

#if LIBJPEG_TURBO_VERSION_NUMBER >= 3000000
// Stores the `precision` high bits of each sample of a 16-bit RGB image.
static weft_bytes create_precise_jpeg(weft_pixels image, int precision, bool is_lossless) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    unsigned char *bytes = nullptr;
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &bytes, &size);
    jpeg.image_width = image.width;
    jpeg.image_height = image.height;
    jpeg.input_components = 3;
    jpeg.in_color_space = JCS_RGB;
    jpeg.data_precision = precision;
    jpeg_set_defaults(&jpeg);
    jpeg_set_colorspace(&jpeg, JCS_RGB);
    jpeg_set_quality(&jpeg, 100, TRUE);
    if (is_lossless)
        jpeg_enable_lossless(&jpeg, 1, 0);
    jpeg_start_compress(&jpeg, TRUE);
    void *row = create_blank_image(image.width, 1, 3, WEFT_UNORM16).data;
    for (int y = 0; y < image.height; y++) {
        for (int i = 0; i < 3 * image.width; i++)
            weft_sample_set(row, i, 1 + (precision > 8),
                            get_sample(image, 0, y, i) >> (16 - precision));
        if (precision > 12)
            jpeg16_write_scanlines(&jpeg, &(J16SAMPROW){row}, 1);
        else if (precision > 8)
            jpeg12_write_scanlines(&jpeg, &(J12SAMPROW){row}, 1);
        else
            jpeg_write_scanlines(&jpeg, &(JSAMPROW){row}, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    weft_bytes file = weft_bytes_copy(get_fixture_arena(), (weft_bytes){bytes, size});
    free(bytes);
    return file;
}
#endif

static void lossless_and_12_bit_files_decode_with_libjpeg_turbo_3(void **) {
#if LIBJPEG_TURBO_VERSION_NUMBER >= 3000000
    weft_pixels image = create_noise_image(37, 21, 3, WEFT_UNORM16);
    for (int precision = 8; precision <= 16; precision += 4) {
        weft_bytes file = create_precise_jpeg(image, precision, true);
        decoded_image result = decode_image(file);
        assert_true(result.info.is_lossless);
        double scale = (precision > 8 ? 65535.0 : 255.0) / ((1 << precision) - 1);
        for (int i = 0; i < 37 * 21 * 3; i++)
            assert_int_equal(get_sample(result.pixels, 0, 0, i),
                             (int)((get_sample(image, 0, 0, i) >> (16 - precision)) * scale + 0.5));
    }
    weft_bytes file = create_precise_jpeg(image, 12, false);
    assert_images_close(decode_image(file).pixels, image, 3 * 16);
#else
    skip();
#endif
}

typedef struct coding_parameters {
    int sampling; // of luma, as in the SOF segment
    bool is_progressive;
    J_COLOR_SPACE color_space;
    UINT16 tables[3][DCTSIZE2];
} coding_parameters;

static coding_parameters read_coding_parameters(weft_bytes file) {
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_decompress(&jpeg);
    jpeg_mem_src(&jpeg, file.data, file.size);
    jpeg_read_header(&jpeg, TRUE);
    coding_parameters parameters = {.sampling = jpeg.comp_info[0].h_samp_factor << 4 |
                                                jpeg.comp_info[0].v_samp_factor,
                                    .is_progressive = jpeg.progressive_mode,
                                    .color_space = jpeg.jpeg_color_space};
    for (int c = 0; c < jpeg.num_components; c++)
        memcpy(parameters.tables[c], jpeg.quant_tbl_ptrs[jpeg.comp_info[c].quant_tbl_no]->quantval,
               sizeof parameters.tables[c]);
    jpeg_destroy_decompress(&jpeg);
    return parameters;
}

static void a_replacement_inherits_the_coding_parameters(void **) {
    weft_pixels image = create_gradient_image(40, 40, 3);
    weft_bytes file = create_fixture_jpeg(
        image, (jpeg_fixture_options){.horizontal_sampling = 2, .progressive = true});
    uint8_t *segments = (uint8_t *)file.data + find_bytes(file, WEFT_LITERAL("\xFF\xDB"));
    for (int i = 0; i < DCTSIZE2; i++) { // two DQT segments of 69 bytes, with no standard table
        segments[5 + i] = (uint8_t)(2 + i % 7);
        segments[69 + 5 + i] = (uint8_t)(3 + i % 5);
    }
    const coding_parameters expected = read_coding_parameters(file);
    weft_image_info source = decode_image(file).info;
    coding_parameters copy =
        read_coding_parameters(encode_image(image, (weft_encode_options){}, &source));
    assert_true(copy.sampling == 0x22 && !copy.is_progressive && copy.tables[0][0] == 5);

    source.is_replaced = true;
    const weft_geometry rotation = {.kind = WEFT_GEOMETRY_AFFINE,
                                    .matrix = {{{0, -1, 40}, {1, 0, 0}, {0, 0, 1}}}};
    for (int i = 0; i < 4; i++) {
        source.orientation = i % 2 ? 6 : 1;
        source.geometry = i / 2 ? rotation : (weft_geometry){};
        weft_bytes replacement = encode_image(image, (weft_encode_options){}, &source);
        coding_parameters actual = read_coding_parameters(replacement);
        assert_memory_equal(actual.tables, expected.tables, sizeof expected.tables);
        assert_int_equal(actual.sampling, i == 1 || i == 2 ? 0x12 : 0x21);
        assert_true(actual.is_progressive);
        assert_images_close(decode_image(replacement).pixels, image, 6);
    }

    coding_parameters actual =
        read_coding_parameters(encode_image(image, (weft_encode_options){.quality = 50}, &source));
    assert_true(actual.sampling == 0x21 && actual.tables[0][0] == 16);
    weft_encode_options options = {.subsampling = WEFT_SUBSAMPLING_444,
                                   .progressive = WEFT_SWITCH_OFF};
    actual = read_coding_parameters(encode_image(image, options, &source));
    assert_true(actual.sampling == 0x11 && !actual.is_progressive);
    assert_memory_equal(actual.tables, expected.tables, sizeof expected.tables);

    source =
        decode_image(create_fixture_jpeg(image, (jpeg_fixture_options){.color_space = JCS_RGB}))
            .info;
    source.is_replaced = true;
    actual = read_coding_parameters(encode_image(image, (weft_encode_options){}, &source));
    assert_int_equal(actual.color_space, JCS_RGB);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_coding_decodes),
        cmocka_unit_test(progressive_files_declare_their_memory),
        cmocka_unit_test(cmyk_polarity_is_detected_without_a_profile),
        cmocka_unit_test(padding_trailers_and_a_missing_eoi_keep_the_pixels),
        cmocka_unit_test(truncation_at_any_offset_fails),
        cmocka_unit_test(unsupported_processes_are_named),
        cmocka_unit_test(the_encoder_follows_its_options),
        cmocka_unit_test(extraneous_scan_data_is_damage),
        cmocka_unit_test(padding_before_markers_is_accepted),
        cmocka_unit_test(lossless_and_12_bit_files_decode_with_libjpeg_turbo_3),
        cmocka_unit_test(a_replacement_inherits_the_coding_parameters),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

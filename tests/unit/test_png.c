// PNG decoding and encoding, compared with libpng.
#include "support/file_fixtures.h"

#include <png.h>

static const weft_encode_options png_options = {.format = WEFT_FILE_PNG};

static void every_filter_and_pixel_size_decodes(void **) {
    for (int format_index = 0; format_index < 8; format_index++) {
        weft_pixels image =
            create_noise_image(37, 21, 1 + format_index % 4, WEFT_UNORM8 + format_index / 4);
        png_fixture_options fixture_options = get_png_fixture_options(image);
        for (fixture_options.filters = PNG_FILTER_NONE; fixture_options.filters <= PNG_FILTER_PAETH;
             fixture_options.filters *= 2)
            assert_images_close(
                decode_image(create_fixture_png(fixture_options, image.data)).pixels, image, 0);
        fixture_options = get_png_fixture_options(image);
        fixture_options.interlaced = true;
        assert_images_close(decode_image(create_fixture_png(fixture_options, image.data)).pixels,
                            image, 0);
    }
}

static void libpng_reads_every_size_and_format(void **) {
    static const int sizes[][2] = {{1, 1}, {7, 1}, {1, 9}, {16, 5}, {257, 131}, {40000, 2}};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(sizes); i++) {
        for (int format_index = 0; format_index < 8; format_index++) {
            weft_pixels image = create_noise_image(sizes[i][0], sizes[i][1], 1 + format_index % 4,
                                                   WEFT_UNORM8 + format_index / 4);
            assert_images_close(decode_with_libpng(encode_image(image, png_options, nullptr)),
                                image, 0);
        }
    }
}

// Values from a narrow range exercise each of Paeth's ties, and make it the best filter.
static void the_paeth_filter_breaks_ties_as_libpng_does(void **) {
    for (int range = 3; range < 256; range = 2 * range + 1) {
        weft_pixels image = create_noise_image(96, 96, 1, WEFT_UNORM8);
        uint8_t *samples = image.data;
        for (int i = 96 * 96 - 1; i >= 0; i--)
            samples[i] = (uint8_t)(samples[i % 96] % range + samples[i / 96] % range + i % 7 / 6);
        assert_images_close(decode_with_libpng(encode_image(image, png_options, nullptr)), image,
                            0);
    }
}

// Lines of a repeating "text" on white.
static weft_pixels create_text_image(int width, int height) {
    weft_pixels image = create_flat_image(width, height, 3, (int[]){255, 255, 255});
    weft_pixels glyphs = create_noise_image(64, 12, 1, WEFT_UNORM8);
    for (int y = 0; y < height; y++)
        for (int x = 0; y % 20 < 12 && x < width - y % 200; x++)
            if (get_sample(glyphs, (x / 8 * (y / 20 + 3) % 8) * 8 + x % 8, y % 20, 0) < 80)
                memset(weft_pixels_get_row(&image, y) + 3 * x, 30, 3);
    return image;
}

static weft_pixels create_noisy_gradient(int width, int height) {
    weft_pixels image = create_gradient_image(width, height, 3);
    uint64_t seed = 1;
    for (uint8_t *sample = image.data; sample < weft_pixels_get_row(&image, height); sample++)
        *sample += __builtin_popcount(next_random(&seed));
    return image;
}

static void bands_of_both_compressors_form_one_stream(void **) {
    weft_pixels image = create_text_image(700, 2100), photo = create_noisy_gradient(700, 600);
    memcpy(weft_pixels_get_row(&image, 480), photo.data,
           weft_pixels_get_row_size(&photo) * photo.height);
    for (int effort = 1; effort <= 5; effort++) {
        weft_bytes file = encode_image(image, (weft_encode_options){.effort = effort}, nullptr);
        assert_images_close(decode_with_libpng(file), image, 0);
        assert_images_close(decode_image(file).pixels, image, 0);
    }
}

static size_t get_size_percent_of_libpng(weft_pixels image, int effort) {
    weft_bytes file = encode_image(image, (weft_encode_options){.effort = effort}, nullptr);
    assert_images_close(decode_with_libpng(file), image, 0);
    return 100 * file.size / create_fixture_plain_png(image).size;
}

static void file_sizes_are_close_to_those_of_libpng(void **) {
    assert_in_range(get_size_percent_of_libpng(create_noisy_gradient(400, 300), 0), 0, 104);
    assert_in_range(get_size_percent_of_libpng(create_text_image(400, 300), 0), 0, 124);
    assert_in_range(get_size_percent_of_libpng(create_noisy_gradient(400, 300), WEFT_MAX_EFFORT), 0,
                    100);
    assert_in_range(get_size_percent_of_libpng(create_text_image(400, 300), WEFT_MAX_EFFORT), 0,
                    99);
}

static void small_depths_palettes_and_transparent_colors_expand(void **) {
    for (int depth = 1; depth <= 8; depth *= 2) {
        int max = (1 << depth) - 1;
        const uint8_t samples[] = {0, 1, (uint8_t)max};
        png_fixture_options fixture_options = {
            .width = 3, .height = 1, .depth = depth, .interlaced = depth == 2};
        weft_pixels gray = decode_image(create_fixture_png(fixture_options, samples)).pixels;
        assert_memory_equal(gray.data, ((uint8_t[]){0, 255 / max, 255}), 3);
        gray = decode_image(insert_png_chunk(create_fixture_png(fixture_options, samples), "IDAT",
                                             "tRNS", NUMBERS(2, 0)))
                   .pixels;
        assert_memory_equal(gray.data, ((uint8_t[]){0, 0, 255 / max, 255, 255, 255}), 6);

        fixture_options.type = PNG_COLOR_TYPE_PALETTE;
        fixture_options.palette = NUMBERS(3, 0x102030, 0x405060);
        weft_bytes file = create_fixture_png(fixture_options, (uint8_t[]){1, 0, 1});
        assert_memory_equal(decode_image(file).pixels.data,
                            NUMBERS(3, 0x405060, 0x102030, 0x405060).data, 9);
        file = insert_png_chunk(file, "IDAT", "tRNS", NUMBERS(1, 0x77));
        assert_memory_equal(decode_image(file).pixels.data,
                            NUMBERS(4, 0x405060FF, 0x10203077, 0x405060FF).data, 12);
    }
    png_fixture_options rgb = {.width = 2, .height = 1, .depth = 8, .type = PNG_COLOR_TYPE_RGB};
    weft_bytes file = create_fixture_png(rgb, NUMBERS(3, 0x010203, 0x010204).data);
    file = insert_png_chunk(file, "IDAT", "tRNS", NUMBERS(2, 1, 2, 3));
    assert_memory_equal(decode_image(file).pixels.data, NUMBERS(4, 0x01020300, 0x010204FF).data, 8);
}

static void damaged_ancillary_chunks_are_skipped(void **) {
    weft_pixels image = create_noise_image(20, 20, 3, WEFT_UNORM8);
    weft_bytes file = create_fixture_plain_png(image);
    file = insert_png_chunk(file, "IDAT", "iCCP", WEFT_LITERAL("name\0\0not zlib"));
    file = insert_png_chunk(file, "IDAT", "gAMA", WEFT_LITERAL("x"));
    file = insert_png_chunk(file, "IDAT", "eXIf", WEFT_LITERAL("MM\0*\xFF\xFF\xFF\xFF"));
    file = insert_png_chunk(file, "IDAT", "tEXt", WEFT_LITERAL("Copyright\0wrong sum"));
    file = splice_bytes(file, find_bytes(file, WEFT_LITERAL("wrong")), 1, WEFT_LITERAL("W"));
    file = concatenate_bytes(file, WEFT_LITERAL("trailer"));
    weft_bytes copy = reencode_image(file, (weft_encode_options){.metadata = WEFT_METADATA_ALL});
    assert_images_close(decode_with_libpng(copy), image, 0);
    assert_false(contains_text(copy, "rong sum"));
}

static void a_corrupted_idat_byte_fails_the_crc(void **) {
    weft_bytes file = create_fixture_plain_png(create_noise_image(20, 20, 3, WEFT_UNORM8));
    weft_bytes corrupted = NUMBERS(1, file.data[file.size / 2] ^ 1);
    assert_decode_fails(splice_bytes(file, file.size / 2, 1, corrupted), WEFT_ERROR_IMAGE, "CRC");
}

static void narrow_range_samples_expand_to_full_range(void **) {
    for (int depth = 8; depth <= 16; depth += 8) {
        int shift = depth - 8, max = (1 << depth) - 1;
        weft_pixels image = create_blank_image(3, 1, 2, depth == 8 ? WEFT_UNORM8 : WEFT_UNORM16);
        const int stored[] = {16, 16, 235, 235, 89, 89};
        const int expected[] = {0, 16 << shift, max, 235 << shift, max / 3, 89 << shift};
        for (int i = 0; i < 6; i++)
            weft_sample_set(image.data, i, depth / 8, stored[i] << shift);
        weft_bytes file = insert_png_chunk(create_fixture_plain_png(image), "IDAT", "cICP",
                                           NUMBERS(1, 1, 13, 0, 0));
        weft_bytes copy = reencode_image(file, png_options);
        assert_true(contains_bytes(copy, WEFT_LITERAL("cICP\1\15\0\1")));
        for (int i = 0; i < 6; i++)
            assert_int_equal(get_sample(decode_image(copy).pixels, 0, 0, i), expected[i]);
        assert_int_equal(decode_image(file).losses.count, 0);
    }
    weft_bytes clipped = create_fixture_plain_png(create_flat_image(1, 1, 1, (int[]){240}));
    decoded_image result =
        decode_image(insert_png_chunk(clipped, "IDAT", "cICP", NUMBERS(1, 1, 13, 0, 0)));
    assert_int_equal(get_sample(result.pixels, 0, 0, 0), 255);
    assert_int_equal(result.losses.count, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_filter_and_pixel_size_decodes),
        cmocka_unit_test(libpng_reads_every_size_and_format),
        cmocka_unit_test(the_paeth_filter_breaks_ties_as_libpng_does),
        cmocka_unit_test(bands_of_both_compressors_form_one_stream),
        cmocka_unit_test(file_sizes_are_close_to_those_of_libpng),
        cmocka_unit_test(small_depths_palettes_and_transparent_colors_expand),
        cmocka_unit_test(damaged_ancillary_chunks_are_skipped),
        cmocka_unit_test(a_corrupted_idat_byte_fails_the_crc),
        cmocka_unit_test(narrow_range_samples_expand_to_full_range),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

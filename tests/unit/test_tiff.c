// TIFF's pixels, with libtiff as the reference.
#include "support/tiff_fixtures.h"

#include <math.h>

static void decodes_every_layout(void **) {
    constexpr int DEFLATE = COMPRESSION_ADOBE_DEFLATE;
    const tiff_options layouts[] = {
        {},
        {.mode = "wb", .compression = COMPRESSION_LZW},
        {.mode = "w8", .compression = COMPRESSION_PACKBITS, .is_planar = true},
        {.compression = DEFLATE, .is_tiled = true},
        {.mode = "wb", .compression = DEFLATE, .predictor = PREDICTOR_HORIZONTAL},
        {.is_bit_reversed = true,
         .compression = DEFLATE,
         .predictor = PREDICTOR_HORIZONTAL,
         .is_planar = true},
        {.compression = COMPRESSION_LZW, .predictor = PREDICTOR_HORIZONTAL, .is_tiled = true},
        {.mode = "wb8", .is_tiled = true, .is_planar = true},
    };
    for (int index = 0; index < 12; index++) {
        weft_pixels image = create_noise_image(45, 37, 1 + index % 4, WEFT_UNORM8 + index / 4);
        for (int i = 0; i < WEFT_ARRAY_LENGTH(layouts); i++) {
            weft_bytes file = create_fixture_tiff(image, layouts[i]);
            assert_images_close(decode_image(file).pixels, image, 0);
            assert_no_loss(get_decoder_losses(file));
        }
    }
    weft_pixels floats = create_noise_image(45, 37, 3, WEFT_FLOAT);
    tiff_options options = {.compression = DEFLATE, .predictor = PREDICTOR_FLOATINGPOINT};
    assert_images_close(decode_image(create_fixture_tiff(floats, options)).pixels, floats, 0);
    weft_pixels wide = create_noise_image(9001, 37, 3, WEFT_UNORM8); // bands end inside strips
    options.predictor = PREDICTOR_HORIZONTAL;
    assert_images_close(decode_image(create_fixture_tiff(wide, options)).pixels, wide, 0);

    weft_pixels photo = create_gradient_image(96, 80, 3);
    tiff_options jpeg = {.compression = COMPRESSION_JPEG, .photometric = PHOTOMETRIC_YCBCR};
    assert_images_close(decode_image(create_fixture_tiff(photo, jpeg)).pixels, photo, 6);
    jpeg.is_tiled = true;
    assert_images_close(decode_image(create_fixture_tiff(photo, jpeg)).pixels, photo, 6);
}

static void assert_converts(tiff_options options, int stored_count, const int *stored,
                            int expected_count, const int *expected) {
    weft_bytes file = create_fixture_tiff(create_flat_image(5, 3, stored_count, stored), options);
    assert_images_close(decode_image(file).pixels,
                        create_flat_image(5, 3, expected_count, expected), 0);
}

static void converts_stored_samples(void **) {
    assert_converts((tiff_options){.is_min_white = true}, 1, (int[]){55}, 1, (int[]){200});
    assert_converts((tiff_options){.is_premultiplied = true}, 4, (int[]){51, 20, 0, 51}, 4,
                    (int[]){255, 100, 0, 51});
    assert_converts((tiff_options){.photometric = PHOTOMETRIC_SEPARATED}, 4,
                    (int[]){0, 128, 255, 51}, 3, (int[]){204, 102, 0});
    assert_has_loss(get_decoder_losses(load_fixture(TIFF_PATH)), WEFT_LOSS_CONTENT, "CMYK");
}

// CIE's formulas, and the sRGB matrix adapted to D50 by the Bradford transform.
static double convert_lab_to_srgb(const double lab[3], int channel) {
    static const double white[] = {0.9642, 1, 0.8249};
    static const double matrix[3][3] = {
        {3.1341, -1.6174, -0.4907}, {-0.9788, 1.9163, 0.0334}, {0.0720, -0.2290, 1.4054}};
    double y = (lab[0] + 16) / 116, linear = 0;
    const double f[] = {y + lab[1] / 500, y, y - lab[2] / 200};
    for (int i = 0; i < 3; i++)
        linear += matrix[channel][i] * white[i] *
                  (f[i] > 6.0 / 29 ? pow(f[i], 3) : (f[i] - 4.0 / 29) * 108 / 841);
    return linear > 0.0031308 ? 1.055 * pow(linear, 1 / 2.4) - 0.055 : 12.92 * linear;
}

static void converts_lab_at_its_depth(void **) {
    const double colors[][3] = {{100, 0, 0}, {0, 0, 0}, {60, 0, 0}, {60, 40, 30}, {60, -20, -30}};
    for (int index = 0; index < 4; index++) {
        int size = 1 + index % 2, max = (int)weft_sample_get_max(size), unit = (max + 1) / 256;
        bool is_signed = index < 2;
        weft_pixels image = create_blank_image(5, 1, 3, size == 1 ? WEFT_UNORM8 : WEFT_UNORM16);
        for (int i = 0; i < 15; i++) {
            double value = colors[i / 3][i % 3];
            value = i % 3 ? (value + (is_signed ? 0 : 128)) * unit : value * max / 100;
            weft_sample_set(image.data, i, size, (uint32_t)lround(value));
        }
        tiff_options options = {.photometric = is_signed ? PHOTOMETRIC_CIELAB : PHOTOMETRIC_ICCLAB};
        weft_bytes file = create_fixture_tiff(image, options);
        weft_pixels actual = decode_image(file).pixels;
        assert_int_equal(actual.format.sample, image.format.sample);
        for (int i = 0; i < 15; i++)
            assert_float_equal(get_sample(actual, i / 3, 0, i % 3),
                               max * convert_lab_to_srgb(colors[i / 3], i % 3),
                               size == 1 ? 0.6 : 40);
        assert_has_loss(get_decoder_losses(file), WEFT_LOSS_CONTENT, "Lab");
    }
}

static void decodes_fax_pages_and_palettes_as_stored(void **) {
    weft_pixels shape = create_blank_image(8, 2, 1, WEFT_UNORM8);
    for (int is_palette = 0; is_palette < 2; is_palette++) {
        TIFF *tiff = TIFFOpen(TIFF_PATH, "w");
        const tiff_options fax = {.is_min_white = true, .compression = COMPRESSION_CCITTFAX4};
        set_image_fields(tiff, shape,
                         is_palette ? (tiff_options){.photometric = PHOTOMETRIC_PALETTE} : fax);
        TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 1);
        TIFFSetField(tiff, TIFFTAG_ORIENTATION, ORIENTATION_BOTRIGHT);
        uint16_t red[] = {65535, 0}, others[] = {0, 65535};
        if (is_palette)
            TIFFSetField(tiff, TIFFTAG_COLORMAP, red, others, others);
        TIFFWriteEncodedStrip(tiff, 0, (uint8_t[]){0x80, 0}, 2);
        auto page = decode_image(close_fixture(tiff));
        assert_int_equal(page.info.orientation, 3);
        assert_int_equal(page.info.format.order, is_palette ? WEFT_ORDER_RGB : WEFT_ORDER_GRAY);
        for (int i = 0; i < 16; i++)
            assert_int_equal(get_sample(page.pixels, i % 8, i / 8, 0), i == 0 ? 0 : 255);
    }
}

static void decodes_tiles_of_packed_samples(void **) {
    for (int bits = 1; bits <= 4; bits *= 2) {
        int max = (1 << bits) - 1;
        weft_pixels expected = create_noise_image(45, 37, 1, WEFT_UNORM8);
        TIFF *tiff = TIFFOpen(TIFF_PATH, "w");
        set_image_fields(tiff, expected, (tiff_options){.is_tiled = true});
        TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, bits);
        for (int index = 0; index < 6; index++) {
            uint8_t tile[TILE_WIDTH * SEGMENT_HEIGHT] = {};
            for (int i = 0; i < TILE_WIDTH * SEGMENT_HEIGHT; i++) {
                int x = index % 2 * TILE_WIDTH + i % TILE_WIDTH;
                int y = index / 2 * SEGMENT_HEIGHT + i / TILE_WIDTH;
                if (x >= expected.width || y >= expected.height)
                    continue;
                uint8_t *sample = weft_pixels_get_row(&expected, y) + x;
                tile[i * bits / 8] |= (*sample & max) << (8 - bits - i * bits % 8);
                *sample = (uint8_t)((*sample & max) * 255 / max);
            }
            TIFFWriteEncodedTile(tiff, index, tile, TIFFTileSize(tiff));
        }
        assert_images_close(decode_image(close_fixture(tiff)).pixels, expected, 0);
    }
}

static void decodes_a_16_bit_palette(void **) {
    static uint16_t colormap[3][65536];
    for (int i = 0; i < 3 * 65536; i++)
        colormap[i % 3][i / 3] = (uint16_t)(i * 7);
    weft_pixels indices = create_noise_image(9, 1, 1, WEFT_UNORM16);
    TIFF *tiff = TIFFOpen(TIFF_PATH, "wb");
    set_image_fields(tiff, indices, (tiff_options){.photometric = PHOTOMETRIC_PALETTE});
    TIFFSetField(tiff, TIFFTAG_COLORMAP, colormap[0], colormap[1], colormap[2]);
    write_pixels(tiff, indices, (tiff_options){});
    weft_bytes file = close_fixture(tiff);
    weft_pixels actual = decode_image(file).pixels;
    for (int i = 0; i < 27; i++)
        assert_int_equal(get_sample(actual, i / 3, 0, i % 3),
                         colormap[i % 3][get_sample(indices, i / 3, 0, 0)]);
    assert_has_loss(get_decoder_losses(file), WEFT_LOSS_CONTENT, "16-bit palette");
}

static void reads_samples_without_photometric_as_stored(void **) {
    for (int index = 0; index < 6; index++) {
        weft_pixels image = create_noise_image(9, 7, index % 2 ? 3 : 1, WEFT_UNORM8 + index / 2);
        TIFF *tiff = TIFFOpen(TIFF_PATH, "w");
        set_image_fields(tiff, image, (tiff_options){});
        TIFFUnsetField(tiff, TIFFTAG_PHOTOMETRIC);
        write_pixels(tiff, image, (tiff_options){});
        assert_images_close(decode_image(close_fixture(tiff)).pixels, image, 0);
    }
}

static void keeps_bands_and_their_tags(void **) {
    const struct {
        int photometric, band_count;
        uint16_t extra_types[3];
        bool has_extra_band;
    } cases[] = {
        {PHOTOMETRIC_MINISBLACK, 2, {0}, true},
        {PHOTOMETRIC_MINISBLACK, 2, {2}, false},
        {PHOTOMETRIC_MINISBLACK, 3, {0, 0}, false},
        {PHOTOMETRIC_MINISBLACK, 4, {0, 0, 0}, true},
        {PHOTOMETRIC_MINISBLACK, 4, {0, 0, 2}, false},
        {PHOTOMETRIC_RGB, 4, {0}, true},
        {PHOTOMETRIC_RGB, 4, {2}, false},
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++) {
        int extra_count = cases[i].band_count - (cases[i].photometric == PHOTOMETRIC_RGB ? 3 : 1);
        weft_pixels image = create_noise_image(9, 7, cases[i].band_count, WEFT_UNORM16);
        TIFF *tiff = TIFFOpen(TIFF_PATH, "w");
        set_image_fields(tiff, image, (tiff_options){.photometric = cases[i].photometric});
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, extra_count, cases[i].extra_types);
        write_pixels(tiff, image, (tiff_options){});
        weft_bytes file = close_fixture(tiff);
        auto input = decode_image(file);
        assert_images_close(input.pixels, image, 0);
        assert_int_equal(input.info.has_extra_band, cases[i].has_extra_band);
        assert_no_loss(get_decoder_losses(file));

        uint16_t photometric = 0, count = 0, *types = nullptr;
        tiff = open_with_libtiff(reencode_image(file, (weft_encode_options){}));
        TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &photometric);
        TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &types);
        assert_int_equal(photometric, cases[i].photometric);
        assert_int_equal(count, extra_count);
        assert_memory_equal(types, cases[i].extra_types, count * sizeof *types);
        TIFFClose(tiff);
    }
}

static void reads_an_untagged_fourth_sample_as_alpha(void **) {
    weft_bytes file = create_fixture_tiff(create_noise_image(9, 7, 4, WEFT_UNORM8),
                                          (tiff_options){.photometric = PHOTOMETRIC_RGB});
    assert_false(decode_image(file).info.has_extra_band);
}

static void rejects_unsupported_samples_by_name(void **) {
    TIFF *tiff = TIFFOpen(TIFF_PATH, "w");
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT);
    write_image(tiff, create_noise_image(9, 9, 1, WEFT_UNORM16), (tiff_options){});
    assert_decode_fails(close_fixture(tiff), WEFT_ERROR_IMAGE, "16-bit signed");

    tiff = TIFFOpen(TIFF_PATH, "w");
    set_image_fields(tiff, create_blank_image(1, 1, 1, WEFT_UNORM8), (tiff_options){});
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, 5);
    TIFFWriteEncodedStrip(tiff, 0, (uint8_t[5]){}, 5);
    assert_decode_fails(close_fixture(tiff), WEFT_ERROR_IMAGE, "5 bands");
}

static void rejects_an_incorrect_deflate_checksum(void **) {
    weft_pixels image = create_noise_image(45, 37, 3, WEFT_UNORM8);
    for (int index = 0; index < 3; index++) {
        tiff_options options = {.compression = COMPRESSION_ADOBE_DEFLATE,
                                .is_tiled = index == 1,
                                .is_planar = index == 2};
        weft_bytes file = create_fixture_tiff(image, options);
        TIFF *tiff = open_with_libtiff(file);
        size_t last = TIFFGetStrileOffset(tiff, 2) + TIFFGetStrileByteCount(tiff, 2) - 1;
        TIFFClose(tiff);
        weft_bytes flipped = {&(uint8_t){file.data[last] ^ 1}, 1};
        assert_decode_fails(splice_bytes(file, last, 1, flipped), WEFT_ERROR_IMAGE,
                            "damaged: a deflate checksum");
    }
}

static void assert_libtiff_reads(weft_bytes file, weft_pixels expected) {
    TIFF *tiff = open_with_libtiff(file);
    assert_int_equal(TIFFScanlineSize(tiff), weft_pixels_get_row_size(&expected));
    weft_pixels actual = create_blank_image(expected.width, expected.height,
                                            (int)expected.format.order, expected.format.sample);
    for (int y = 0; y < expected.height; y++)
        assert_int_equal(TIFFReadScanline(tiff, weft_pixels_get_row(&actual, y), y, 0), 1);
    TIFFClose(tiff);
    assert_images_close(actual, expected, 0);
    assert_images_close(decode_image(file).pixels, expected, 0);
    assert_no_loss(get_decoder_losses(file));
}

// Big-endian EXIF makes the whole file big-endian.
static void libtiff_reads_what_weft_writes(void **) {
    weft_metadata metadata = {.exif = create_fixture_exif(true, 1)};
    weft_image_info source = {.metadata = &metadata};
    weft_encode_options options = {.format = WEFT_FILE_TIFF, .metadata = WEFT_METADATA_ALL};
    for (int index = 0; index < 12; index++) {
        weft_pixels image = create_noise_image(45, 37, 1 + index % 4, WEFT_UNORM8 + index / 4);
        options.effort = 1 + index % 5;
        assert_libtiff_reads(encode_image(image, options, nullptr), image);
        assert_libtiff_reads(encode_image(image, options, &source), image);
    }
    weft_pixels several_strips = create_gradient_image(1000, 900, 3);
    assert_libtiff_reads(encode_image(several_strips, options, nullptr), several_strips);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temporary_directory_test(decodes_every_layout),
        temporary_directory_test(converts_stored_samples),
        temporary_directory_test(converts_lab_at_its_depth),
        temporary_directory_test(decodes_fax_pages_and_palettes_as_stored),
        temporary_directory_test(decodes_tiles_of_packed_samples),
        temporary_directory_test(decodes_a_16_bit_palette),
        temporary_directory_test(reads_samples_without_photometric_as_stored),
        temporary_directory_test(keeps_bands_and_their_tags),
        temporary_directory_test(reads_an_untagged_fourth_sample_as_alpha),
        temporary_directory_test(rejects_unsupported_samples_by_name),
        temporary_directory_test(rejects_an_incorrect_deflate_checksum),
        temporary_directory_test(libtiff_reads_what_weft_writes),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

// Planar access to JPEG files, compared with libjpeg's scanline interface.
#include "support/file_fixtures.h"

#include <stdlib.h>

static constexpr uint8_t GAP_VALUE = 0xA5;
static constexpr int GAP_SIZE = 3;

// Each row is followed by a gap, and each plane by one more row, all filled with GAP_VALUE.
static weft_planar_band create_planes(const weft_image_layout *layout, int width, int height) {
    weft_planar_band image = {.plane_count = layout->plane_count};
    for (int i = 0; i < layout->plane_count; i++) {
        weft_pixels *plane = &image.planes[i];
        *plane = weft_plane_get_shape(&layout->planes[i], width, height);
        plane->stride = plane->width + GAP_SIZE;
        plane->data = weft_arena_alloc(get_fixture_arena(), plane->height + 1, plane->stride);
        memset(plane->data, GAP_VALUE, (plane->height + 1) * plane->stride);
    }
    return image;
}

static weft_planar_band slice_band(weft_planar_band image, const weft_image_layout *layout, int top,
                                   int row_count) {
    for (int i = 0; i < image.plane_count; i++) {
        int step = layout->planes[i].step[1], first_row = top / step;
        int plane_row_count = weft_min(row_count / step, image.planes[i].height - first_row);
        image.planes[i] = weft_pixels_slice_rows(&image.planes[i], first_row, plane_row_count);
    }
    return image;
}

// Without fancy upsampling, libjpeg replicates each chroma sample.
static weft_pixels decode_ycbcr_with_libjpeg(weft_bytes file) {
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_decompress(&jpeg);
    jpeg_mem_src(&jpeg, file.data, file.size);
    jpeg_read_header(&jpeg, TRUE);
    jpeg.out_color_space = JCS_YCbCr;
    jpeg.do_fancy_upsampling = FALSE;
    jpeg_start_decompress(&jpeg);
    weft_pixels image =
        create_blank_image((int)jpeg.output_width, (int)jpeg.output_height, 3, WEFT_UNORM8);
    for (int y = 0; y < image.height; y++)
        jpeg_read_scanlines(&jpeg, &(JSAMPROW){weft_pixels_get_row(&image, y)}, 1);
    jpeg_destroy_decompress(&jpeg);
    return image;
}

static void assert_planes_match(weft_planar_band image, const weft_image_layout *layout,
                                weft_pixels ycbcr, int tolerance) {
    for (int i = 0; i < image.plane_count; i++) {
        const weft_pixels plane = image.planes[i];
        const int *step = layout->planes[i].step;
        for (int y = 0; y <= plane.height; y++)
            for (int x = 0; x < plane.width + GAP_SIZE; x++) {
                int actual = get_sample(plane, x, y, 0);
                if (x >= plane.width || y == plane.height)
                    assert_int_equal(actual, GAP_VALUE);
                else
                    assert_true(abs(actual - get_sample(ycbcr, x * step[0], y * step[1], i)) <=
                                tolerance);
            }
    }
}

static const int sizes[][2] = {{64, 96}, {131, 77}, {1, 1}, {24, 17}};

static void decoded_planes_equal_those_of_libjpeg(void **) {
    const int samplings[][2] = {{1, 1}, {2, 1}, {1, 2}, {2, 2}, {4, 2}};
    for (int s = 0; s < WEFT_ARRAY_LENGTH(samplings); s++)
        for (int i = 0; i < WEFT_ARRAY_LENGTH(sizes); i++) {
            int width = sizes[i][0], height = sizes[i][1];
            weft_bytes file =
                create_fixture_jpeg(create_noise_image(width, height, 3, WEFT_UNORM8),
                                    (jpeg_fixture_options){.horizontal_sampling = samplings[s][0],
                                                           .vertical_sampling = samplings[s][1],
                                                           .progressive = (s + i) % 2});
            weft_decoder *decoder;
            weft_error error;
            weft_input input = make_memory_input(concatenate_bytes(file, WEFT_LITERAL("trailer")));
            assert_ok(weft_decoder_open(input, nullptr, &decoder, &error), error);
            const weft_planar_format planar = weft_decoder_get_info(decoder)->planar;
            weft_image_layout expected = weft_make_jfif_layout(samplings[s][0], samplings[s][1]);
            assert_true(weft_image_layout_equal(&planar.layout, &expected));
            assert_int_equal(planar.row_alignment, 8 * samplings[s][1]);

            weft_planar_band image = create_planes(&expected, width, height);
            for (int top = 0; top < height; top += 2 * planar.row_alignment) {
                weft_planar_band band = slice_band(image, &expected, top, 2 * planar.row_alignment);
                assert_ok(weft_decoder_read_planes(decoder, &band, &error), error);
            }
            assert_planes_match(image, &expected, decode_ycbcr_with_libjpeg(file), 0);
            assert_int_equal(weft_decoder_get_losses(decoder)->count, 1);
            weft_decoder_close(decoder);
        }
}

static void encoded_planes_survive_at_quality_100(void **) {
    for (weft_subsampling subsampling = WEFT_SUBSAMPLING_444; subsampling <= WEFT_SUBSAMPLING_420;
         subsampling++)
        for (int i = 0; i < WEFT_ARRAY_LENGTH(sizes); i++) {
            weft_pixels shape = create_noise_image(sizes[i][0], sizes[i][1], 3, WEFT_UNORM8);
            weft_encode_options options = {
                .format = WEFT_FILE_JPEG, .quality = 100, .subsampling = subsampling};
            weft_planar_format planar = weft_select_encoder_planes(&options, nullptr, &shape);
            weft_image_layout layout =
                weft_make_jfif_layout(1 + (subsampling != WEFT_SUBSAMPLING_444),
                                      1 + (subsampling == WEFT_SUBSAMPLING_420));
            assert_true(weft_image_layout_equal(&planar.layout, &layout));
            weft_planar_band image = create_planes(&layout, shape.width, shape.height);
            for (int c = 0; c < 3; c++)
                for (int y = 0; y < image.planes[c].height; y++)
                    for (int x = 0; x < image.planes[c].width; x++)
                        weft_pixels_get_row(&image.planes[c], y)[x] =
                            (uint8_t)get_sample(shape, x, y, c);

            weft_string_buffer file = {};
            weft_encoder *encoder;
            weft_error error;
            assert_ok(weft_encoder_open_planar((weft_output){.memory = &file}, &options, nullptr,
                                               &shape, &encoder, &error),
                      error);
            for (int top = 0; top < shape.height; top += 3 * planar.row_alignment) {
                weft_planar_band band = slice_band(image, &layout, top, 3 * planar.row_alignment);
                assert_ok(weft_encoder_write_planes(encoder, &band, &error), error);
            }
            assert_ok(weft_encoder_finish(encoder, &error), error);
            weft_encoder_close(encoder);
            weft_bytes bytes = weft_bytes_from_string_buffer(get_fixture_arena(), &file);
            assert_planes_match(image, &layout, decode_ycbcr_with_libjpeg(bytes), 2);
        }
}

static void only_ycbcr_files_have_planes(void **) {
    const weft_bytes files[] = {
        create_fixture_jpeg(create_gradient_image(8, 8, 1), (jpeg_fixture_options){}),
        create_fixture_jpeg(create_gradient_image(8, 8, 3),
                            (jpeg_fixture_options){.color_space = JCS_RGB}),
        create_fixture_jpeg(create_gradient_image(8, 8, 4),
                            (jpeg_fixture_options){.color_space = JCS_YCCK}),
        create_fixture_plain_png(create_gradient_image(8, 8, 3)),
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(files); i++)
        assert_int_equal(decode_image(files[i]).info.planar.layout.plane_count, 0);

    weft_pixels rgb = create_gradient_image(8, 8, 3), gray = create_gradient_image(8, 8, 1);
    weft_encode_options jpeg = {.format = WEFT_FILE_JPEG};
    weft_image_info linear =
        decode_image(insert_png_chunk(files[3], "IDAT", "gAMA", NUMBERS(4, 100000))).info;
    assert_int_equal(weft_select_encoder_planes(&jpeg, nullptr, &gray).layout.plane_count, 0);
    assert_int_equal(weft_select_encoder_planes(&jpeg, &linear, &rgb).layout.plane_count, 0);
    assert_int_equal(weft_select_encoder_planes(nullptr, nullptr, &rgb).layout.plane_count, 0);
}

static void invalid_bands_are_rejected(void **) {
    weft_pixels rows = create_gradient_image(32, 48, 3);
    weft_bytes file = create_fixture_jpeg(
        rows, (jpeg_fixture_options){.horizontal_sampling = 2, .vertical_sampling = 2});
    weft_image_layout layout = weft_make_jfif_layout(2, 2);
    weft_planar_band image = create_planes(&layout, 32, 48),
                     band = slice_band(image, &layout, 0, 8);
    weft_decoder *decoder;
    weft_error error;
    assert_ok(weft_decoder_open(make_memory_input(file), nullptr, &decoder, &error), error);
    assert_int_equal(weft_decoder_read_planes(decoder, &band, &error), WEFT_ERROR_USAGE);
    assert_contains(error.message, "8 rows; expected a multiple of 16");
    band = slice_band(image, &layout, 0, 16);
    band.planes[2].height = 7;
    assert_int_equal(weft_decoder_read_planes(decoder, &band, &error), WEFT_ERROR_USAGE);
    assert_contains(error.message, "plane 2 has 7 rows; expected 8");
    band.planes[2].height = 8;
    assert_ok(weft_decoder_read_planes(decoder, &band, &error), error);
    rows.height = 1;
    assert_int_equal(weft_decoder_read(decoder, &rows, &error), WEFT_ERROR_USAGE);
    assert_contains(error.message, "expected a read of planes");
    weft_decoder_close(decoder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decoded_planes_equal_those_of_libjpeg),
        cmocka_unit_test(encoded_planes_survive_at_quality_100),
        cmocka_unit_test(only_ycbcr_files_have_planes),
        cmocka_unit_test(invalid_bands_are_rejected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

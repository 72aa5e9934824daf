// 8-bit JFIF planes as a plan's source and output, on both schedules, against libjpeg.
#include "support/planar_image.h"

#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

static const int chroma_steps[][2] = {{2, 2}, {2, 1}, {1, 2}, {1, 1}};
// Around libjpeg's rule for narrow planes, and the vector and tile boundaries.
static const int sizes[][2] = {{1, 1},  {2, 5},   {4, 4},   {5, 3},   {16, 2},
                               {33, 9}, {47, 18}, {64, 17}, {263, 35}};

typedef struct jpeg_file {
    unsigned char *data;
    unsigned long size;
} jpeg_file;

static weft_image_layout get_rgb_layout() {
    return weft_make_interleaved_layout(parse_pixel_format("rgb8"));
}

static planar_image create_noise(int width, int height) {
    planar_image image = create_planar_image(width, height, get_rgb_layout());
    uint64_t seed = width;
    for (int i = 0; i < 3 * width * height; i++)
        ((uint8_t *)image.planes[0].data)[i] = (uint8_t)(next_random(&seed) >> 12);
    return image;
}

static jpeg_file encode_jpeg(const planar_image *rgb, const int chroma_step[2]) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_file file = {};
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &file.data, &file.size);
    jpeg.image_width = rgb->width;
    jpeg.image_height = rgb->height;
    jpeg.input_components = 3;
    jpeg.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 100, TRUE);
    jpeg.comp_info[0].h_samp_factor = chroma_step[0];
    jpeg.comp_info[0].v_samp_factor = chroma_step[1];
    jpeg_start_compress(&jpeg, TRUE);
    for (int y = 0; y < rgb->height; y++)
        jpeg_write_scanlines(&jpeg, &(JSAMPROW){weft_pixels_slice_rows(rgb->planes, y, 1).data}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return file;
}

static void read_raw_rows(struct jpeg_decompress_struct *jpeg, const planar_image *image) {
    enum { MAX_ROWS = 2 * DCTSIZE, MAX_WIDTH = 512 };
    static JSAMPLE samples[3][MAX_ROWS][MAX_WIDTH];
    JSAMPROW rows[3][MAX_ROWS];
    for (int i = 0; i < 3 * MAX_ROWS; i++)
        rows[i / MAX_ROWS][i % MAX_ROWS] = samples[i / MAX_ROWS][i % MAX_ROWS];
    int top = (int)jpeg->output_scanline, row_count = jpeg->max_v_samp_factor * DCTSIZE;
    jpeg_read_raw_data(jpeg, (JSAMPARRAY[]){rows[0], rows[1], rows[2]}, row_count);
    for (int i = 0; i < 3; i++) {
        const weft_pixels *plane = &image->planes[i];
        int step = image->layout.planes[i].step[1];
        for (int y = top / step; y < weft_min((top + row_count) / step, plane->height); y++)
            memcpy(weft_pixels_slice_rows(plane, y, 1).data, rows[i][y - top / step], plane->width);
    }
}

// To RGB with libjpeg's defaults, or to the planes as they are stored.
static planar_image decode_jpeg(jpeg_file file, weft_image_layout layout) {
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_decompress(&jpeg);
    jpeg_mem_src(&jpeg, file.data, file.size);
    jpeg_read_header(&jpeg, TRUE);
    jpeg.raw_data_out = layout.plane_count > 1;
    jpeg_start_decompress(&jpeg);
    planar_image image = create_planar_image((int)jpeg.image_width, (int)jpeg.image_height, layout);
    while (jpeg.output_scanline < jpeg.output_height) {
        JSAMPROW row = weft_pixels_slice_rows(image.planes, (int)jpeg.output_scanline, 1).data;
        if (jpeg.raw_data_out)
            read_raw_rows(&jpeg, &image);
        else
            jpeg_read_scanlines(&jpeg, &row, 1);
    }
    jpeg_destroy_decompress(&jpeg);
    return image;
}

typedef struct decoded_jpeg {
    planar_image original, planes, rgb;
} decoded_jpeg;

static decoded_jpeg create_decoded_jpeg(const int size[2], const int step[2]) {
    planar_image original = create_noise(size[0], size[1]);
    jpeg_file file = encode_jpeg(&original, step);
    decoded_jpeg jpeg = {original, decode_jpeg(file, weft_make_jfif_layout(step[0], step[1])),
                         decode_jpeg(file, get_rgb_layout())};
    free(file.data);
    return jpeg;
}

static void free_decoded_jpeg(decoded_jpeg *jpeg) {
    free_planar_image(&jpeg->original);
    free_planar_image(&jpeg->planes);
    free_planar_image(&jpeg->rgb);
}

static void assert_run_yields(weft_context *context, const planar_image *input, planar_run run,
                              const planar_image *expected, double tolerance) {
    run.output_layout = expected->layout;
    planar_image actual = run_planar_pipeline(context, input, &run);
    assert_planar_images_close(&actual, expected, tolerance, run.chain ? run.chain : "no filter");
    free_planar_image(&actual);
}

static void test_rgb_equals_libjpeg(void **state) {
    for (int k = 0; k < WEFT_ARRAY_LENGTH(chroma_steps); k++)
        for (int i = 0; i < WEFT_ARRAY_LENGTH(sizes); i++) {
            decoded_jpeg jpeg = create_decoded_jpeg(sizes[i], chroma_steps[k]);
            for (int band_count = 1; band_count <= 5; band_count += 4)
                assert_run_yields(
                    *state, &jpeg.planes,
                    (planar_run){.band_count = band_count, .expected_kernel_count = 1}, &jpeg.rgb,
                    0);
            free_decoded_jpeg(&jpeg);
        }
}

// No JPEG file holds every pair exactly, so the expected values are from jdcolor.c's formulas.
static void test_every_chroma_pair_rounds_as_in_libjpeg(void **state) {
    planar_image planes = create_planar_image(256, 256, weft_make_jfif_layout(1, 1));
    planar_image expected = create_planar_image(256, 256, get_rgb_layout());
    for (int luma = 0; luma < 256; luma += 51) {
        for (int i = 0; i < 256 * 256; i++) {
            int x = i % 256, y = i / 256, cb = x - 128, cr = y - 128;
            int offsets[] = {91881 * cr, -22554 * cb - 46802 * cr, 116130 * cb};
            for (int c = 0; c < 3; c++) {
                set_plane_sample(&planes.planes[c], x, y, 0, (int[]){luma, x, y}[c]);
                set_plane_sample(expected.planes, x, y, c,
                                 weft_clamp(luma + ((offsets[c] + 32768) >> 16), 0, 255));
            }
        }
        assert_run_yields(*state, &planes, (planar_run){}, &expected, 0);
    }
    free_planar_image(&planes);
    free_planar_image(&expected);
}

// The formulas of jccolor.c and jcsample.c, which libjpeg applies before its DCT.
static planar_image convert_as_libjpeg(const planar_image *rgb, const int step[2]) {
    static const int matrix[3][4] = {{19595, 38470, 7471, 32768},
                                     {-11059, -21709, 32768, (128 << 16) + 32767},
                                     {32768, -27439, -5329, (128 << 16) + 32767}};
    planar_image image =
        create_planar_image(rgb->width, rgb->height, weft_make_jfif_layout(step[0], step[1]));
    for (int c = 0; c < 3; c++) {
        const weft_pixels *plane = &image.planes[c];
        int step_x = c ? step[0] : 1, step_y = c ? step[1] : 1, count = step_x * step_y;
        for (int i = 0; i < plane->width * plane->height; i++) {
            int x = i % plane->width, y = i / plane->width;
            int sum = step_x == 2 ? step_y - 1 + x % 2 : count / 2;
            for (int k = 0; k < count; k++) {
                int value = matrix[c][3];
                for (int channel = 0; channel < 3; channel++)
                    value += matrix[c][channel] *
                             (int)get_plane_sample(
                                 rgb->planes, weft_min(x * step_x + k % step_x, rgb->width - 1),
                                 weft_min(y * step_y + k / step_x, rgb->height - 1), channel);
                sum += value >> 16;
            }
            sum /= count;
            set_plane_sample(plane, x, y, 0, sum);
        }
    }
    return image;
}

static void test_output_planes_are_within_one_level_of_libjpeg(void **state) {
    for (int k = 0; k < WEFT_ARRAY_LENGTH(chroma_steps); k++)
        for (int i = 0; i < WEFT_ARRAY_LENGTH(sizes); i++) {
            decoded_jpeg jpeg = create_decoded_jpeg(sizes[i], chroma_steps[k]);
            planar_image expected = convert_as_libjpeg(&jpeg.original, chroma_steps[k]);
            // libjpeg's own planes have been through a DCT at quality 100.
            assert_planar_images_close(&jpeg.planes, &expected, 1, "the formulas");
            for (int band_count = 1; band_count <= 5; band_count += 4)
                assert_run_yields(
                    *state, &jpeg.original,
                    (planar_run){.band_count = band_count, .expected_kernel_count = 1}, &expected,
                    1);
            free_planar_image(&expected);
            free_decoded_jpeg(&jpeg);
        }
}

// The reference tests check these filters on RGB. Here each kind of kernel reads and writes planes.
static void test_filters_fuse_with_both_conversions(void **state) {
    static const planar_run runs[] = {
        {"unsharp sigma=1", .expected_kernel_count = 1},
        {"resize scale=0.6", .expected_kernel_count = 1},
        {"clahe columns=3 rows=2", .expected_kernel_count = 2},
        {"flip axis=horizontal", .orientation = 6, .expected_kernel_count = 2},
    };
    decoded_jpeg jpeg = create_decoded_jpeg((int[]){271, 45}, chroma_steps[0]);
    for (int i = 0; i < WEFT_ARRAY_LENGTH(runs); i++) {
        planar_image rgb = run_planar_pipeline(
            *state, &jpeg.rgb,
            &(planar_run){runs[i].chain, get_rgb_layout(), .orientation = runs[i].orientation});
        planar_image expected = convert_as_libjpeg(&rgb, chroma_steps[0]);
        planar_run run = runs[i];
        for (run.band_count = 1; run.band_count <= 4; run.band_count += 3)
            assert_run_yields(*state, &jpeg.planes, run, &expected, 1);
        free_planar_image(&rgb);
        free_planar_image(&expected);
    }
    free_decoded_jpeg(&jpeg);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_rgb_equals_libjpeg),
        cmocka_unit_test(test_every_chroma_pair_rounds_as_in_libjpeg),
        cmocka_unit_test(test_output_planes_are_within_one_level_of_libjpeg),
        cmocka_unit_test(test_filters_fuse_with_both_conversions),
    };
    return cmocka_run_group_tests(tests, open_cpu_schedule_context, close_schedule_context) +
           cmocka_run_group_tests(tests, open_gpu_schedule_context, close_schedule_context);
}

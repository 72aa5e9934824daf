// Jobs whose JPEG input or output goes through the kernels, or through its coefficients.
#include "base/samples.h"
#include "support/device.h"
#include "support/file_fixtures.h"
#include "support/jpeg_oracle.h"
#include "support/transcode_job.h"

#include <math.h>
#include <stdlib.h>

static weft_context *context;
static const jpeg_settings photo_settings = {.quality = 90, .luma_sampling = {2, 2}};

static weft_pixels create_textured_image(int width, int height, int channel_count) {
    weft_pixels image = create_blank_image(width, height, channel_count, WEFT_UNORM8);
    uint64_t seed = 1;
    for (int y = 0; y < height; y++)
        for (int i = 0; i < channel_count * width; i++) {
            int x = i / channel_count, channel = i % channel_count;
            weft_pixels_get_row(&image, y)[i] =
                (uint8_t)(120 + 90 * sin(x * (0.03 + 0.02 * channel) + y * y * 2e-4) +
                          next_random(&seed) % 16);
        }
    return image;
}

static weft_pixels invert_image(weft_pixels image) {
    for (int y = 0; y < image.height; y++)
        for (size_t i = 0; i < weft_pixels_get_row_size(&image); i++)
            weft_pixels_get_row(&image, y)[i] ^= 255;
    return image;
}

static weft_transcode_job make_job(weft_bytes file, const weft_encode_options *encode) {
    return (weft_transcode_job){.input = make_memory_input(file), .encode = encode};
}

static void test_decoded_pixels_equal_libjpegs(void **) {
    static const int cases[][3] = {{3, 2, 2}, {3, 2, 1}, {1, 1, 1}}; // channels, luma sampling
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++) {
        jpeg_settings settings = {.quality = 80, .luma_sampling = {cases[i][1], cases[i][2]}};
        weft_bytes file =
            compress_with_libjpeg(create_textured_image(451, 333, cases[i][0]), settings);
        job_result result = run_job(context, "invert", make_job(file, nullptr));
        assert_int_equal(result.host_band_size, 0);
        assert_images_close(result.pixels, invert_image(decompress_with_libjpeg(file)), 0);
    }
}

// The progressive file has the same coefficients, and libjpeg decodes it.
static void test_bands_keep_their_halos(void **) {
    weft_pixels image = create_textured_image(1999, 2501, 3);
    jpeg_settings settings = photo_settings;
    weft_transcode_job job = make_job(compress_with_libjpeg(image, settings), nullptr);
    job.max_memory = 9 << 20; // less than the planes and the decoder's buffers together
    job_result result = run_job(context, "gaussian_blur sigma=1", job);
    assert_int_equal(result.host_band_size, 0);
    settings.is_progressive = true;
    job = make_job(compress_with_libjpeg(image, settings), nullptr);
    assert_images_close(result.pixels, run_job(context, "gaussian_blur sigma=1", job).pixels, 0);
}

static void test_libjpeg_decides_on_irregular_scans(void **) {
    weft_bytes file = compress_with_libjpeg(create_textured_image(451, 333, 3), photo_settings);
    weft_pixels expected = invert_image(decompress_with_libjpeg(file));
    const weft_bytes harmless_files[] = {
        splice_bytes(file, file.size - 2, 2, WEFT_LITERAL("")),
        splice_bytes(file, file.size - 2, 0, WEFT_LITERAL("\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0")),
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(harmless_files); i++)
        assert_images_close(run_job(context, "invert", make_job(harmless_files[i], nullptr)).pixels,
                            expected, 0);

    const weft_bytes damaged = splice_bytes(file, file.size / 2, 900, WEFT_LITERAL(""));
    const weft_bytes truncated = {file.data, file.size / 2};
    job_result result;
    weft_error error;
    assert_int_equal(try_run_job(context, "invert", make_job(damaged, nullptr), &result, &error),
                     WEFT_ERROR_IMAGE);
    assert_contains(error.message, "damaged");
    assert_int_equal(try_run_job(context, "invert", make_job(truncated, nullptr), &result, &error),
                     WEFT_ERROR_IMAGE);
    assert_contains(error.message, "truncated");
}

static void test_bytes_after_the_scan_are_a_loss(void **) {
    weft_bytes file = compress_with_libjpeg(create_textured_image(451, 333, 3), photo_settings);
    weft_loss_list losses = {};
    weft_transcode_job job = make_job(concatenate_bytes(file, WEFT_LITERAL("a video")), nullptr);
    job.losses = &losses;
    run_job(context, "invert", job);
    assert_int_equal(losses.count, 1);
    assert_contains(losses.losses[0].description, "7 bytes");
}

static void test_encoding_matches_libjpegs_quality_and_size(void **) {
    for (int channel_count = 1; channel_count <= 3; channel_count += 2) {
        weft_bytes file =
            compress_with_libjpeg(create_textured_image(701, 403, channel_count), photo_settings);
        weft_pixels image = invert_image(decompress_with_libjpeg(file));
        weft_bytes expected =
            compress_with_libjpeg(image, (jpeg_settings){.quality = 85, .luma_sampling = {2, 2}});
        job_result result = run_job(context, "invert", make_job(file, &(weft_encode_options){}));
        assert_true(result.device_band_size > 0);
        assert_true(fabs((double)result.file.size / (double)expected.size - 1) < 0.01);
        assert_true(fabs(compute_psnr(result.pixels, image) -
                         compute_psnr(decompress_with_libjpeg(expected), image)) < 0.05);
    }
}

static weft_bytes transform_file(const char *chain, weft_bytes file) {
    return run_job(context, chain, make_job(file, &(weft_encode_options){})).file;
}

static void test_flips_and_rotations_are_lossless(void **) {
    static const char *const chains[][2] = {{"flip", "flip"},
                                            {"rotate degrees=90", "rotate degrees=270"},
                                            {"rotate degrees=180", "rotate degrees=180"}};
    weft_bytes file = compress_with_libjpeg(
        create_textured_image(96, 48, 3), (jpeg_settings){.quality = 60, .luma_sampling = {2, 1}});
    for (int i = 0; i < WEFT_ARRAY_LENGTH(chains); i++)
        assert_images_close(decompress_with_libjpeg(
                                transform_file(chains[i][1], transform_file(chains[i][0], file))),
                            decompress_with_libjpeg(file), 0);
    // The inverse DCT and the upsampling round differently in each direction.
    weft_pixels original = decompress_with_libjpeg(file);
    weft_pixels rotated = decompress_with_libjpeg(transform_file("rotate degrees=90", file));
    for (int y = 0; y < rotated.height; y++)
        for (int x = 0; x < rotated.width; x++)
            for (int c = 0; c < 3; c++)
                assert_true(abs(get_sample(rotated, x, y, c) -
                                get_sample(original, y, rotated.width - 1 - x, c)) <= 4);
}

static void test_only_aligned_crops_are_lossless(void **) {
    weft_bytes file =
        compress_with_libjpeg(create_textured_image(96, 48, 1), (jpeg_settings){.quality = 60});
    weft_pixels original = decompress_with_libjpeg(file);
    weft_pixels expected = {weft_pixels_get_row(&original, 8) + 16,
                            weft_pixels_get_stride(&original), 43, 29, original.format};
    const char *aligned = "crop left=16 top=8 width=43 height=29";
    assert_images_close(decompress_with_libjpeg(transform_file(aligned, file)), expected, 0);

    double psnr = compute_psnr(
        run_job(context, aligned, make_job(file, &(weft_encode_options){.quality = 30})).pixels,
        expected);
    assert_true(psnr > 30 && isfinite(psnr));
    expected.data = weft_pixels_get_row(&original, 8) + 17;
    psnr = compute_psnr(
        decompress_with_libjpeg(transform_file("crop left=17 top=8 width=43 height=29", file)),
        expected);
    assert_true(psnr > 38 && isfinite(psnr));
}

static int open_context(void **) {
    context = create_test_context(nullptr);
    return 0;
}

static int close_context(void **) {
    weft_context_destroy(context);
    return 0;
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_decoded_pixels_equal_libjpegs),
        cmocka_unit_test(test_bands_keep_their_halos),
        cmocka_unit_test(test_libjpeg_decides_on_irregular_scans),
        cmocka_unit_test(test_bytes_after_the_scan_are_a_loss),
        cmocka_unit_test(test_encoding_matches_libjpegs_quality_and_size),
        cmocka_unit_test(test_flips_and_rotations_are_lossless),
        cmocka_unit_test(test_only_aligned_crops_are_lossless),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}

// A JPEG's Y, Cb and Cr planes through the plan and the band loop, against libjpeg's RGB.
#include "support/device.h"
#include "support/file_fixtures.h"
#include "support/transcode_job.h"

#include <math.h>

constexpr size_t MIB = 1 << 20;
static const char blur[] = "gaussian_blur sigma=1";

static weft_context *context;

// Saturated waves of a few pixels, in which a chroma sample in the wrong position shows.
static weft_pixels create_wave_image(int width, int height) {
    weft_pixels image = create_blank_image(width, height, 3, WEFT_UNORM8);
    for (int y = 0; y < height; y++)
        for (int i = 0; i < 3 * width; i++) {
            int x = i / 3, channel = i % 3;
            weft_pixels_get_row(&image, y)[i] =
                (uint8_t)(128 + 90 * sin(x * (0.3 + 0.1 * channel) + y * (0.45 - 0.15 * channel)));
        }
    return image;
}

static weft_bytes create_wave_jpeg(int width, int height, int step_x, int step_y) {
    return create_fixture_jpeg(
        create_wave_image(width, height),
        (jpeg_fixture_options){.horizontal_sampling = step_x, .vertical_sampling = step_y});
}

static void decoded_planes_match_libjpegs_rgb(void **) {
    static const int steps[][2] = {{2, 2}, {2, 1}, {1, 1}};
    static const int sizes[][2] = {{1, 1}, {37, 17}, {64, 48}, {130, 33}};
    for (int s = 0; s < WEFT_ARRAY_LENGTH(steps); s++)
        for (int i = 0; i < WEFT_ARRAY_LENGTH(sizes); i++) {
            weft_bytes file = create_wave_jpeg(sizes[i][0], sizes[i][1], steps[s][0], steps[s][1]);
            weft_pixels expected = decode_image(file).pixels;
            for (size_t k = 0; k < weft_pixels_get_extent(&expected); k++)
                ((uint8_t *)expected.data)[k] ^= 255;
            job_result result =
                run_job(context, "invert", (weft_transcode_job){.input = make_memory_input(file)});
            assert_int_equal(result.source_plane_count, 3);
            assert_images_close(result.pixels, expected, 0);
        }
}

static void planes_stream_within_the_memory_limit(void **) {
    weft_encode_options encode = {
        .format = WEFT_FILE_JPEG, .quality = 100, .subsampling = WEFT_SUBSAMPLING_420, .effort = 1};
    weft_transcode_job job = {.input = make_memory_input(create_wave_jpeg(1501, 2003, 2, 2)),
                              .encode = &encode};
    weft_device *device = context->devices[0];
    bool shares_memory = device->shares_memory;
    const size_t max_group_size = device->max_group_size;
    const bool gpu_schedule = device->gpu_schedule;
    device->shares_memory = false; // so that the output has planes too
    device->gpu_schedule = true;   // with work-groups too small for the JPEG kernels
    device->max_group_size = 64;
    job_result unlimited = run_job(context, blur, job);
    job.max_memory = 5 * MIB;
    job_result limited = run_job(context, blur, job);
    device->shares_memory = shares_memory;
    device->gpu_schedule = gpu_schedule;
    device->max_group_size = max_group_size;
    assert_int_equal(limited.source_plane_count, 3);
    assert_int_equal(limited.output_plane_count, 3);
    assert_in_range(limited.host_band_size, 1, 4 * MIB);
    assert_true(unlimited.host_band_size > limited.host_band_size);
    assert_images_close(limited.pixels, unlimited.pixels, 0);

    // Each of libjpeg's conversions rounds to 8 bits, and YCbCr to RGB almost doubles that error.
    job.exact = true;
    job_result expected = run_job(context, blur, job);
    assert_int_equal(expected.output_plane_count, 1);
    assert_images_close(limited.pixels, expected.pixels, 6);
}

static void unusual_and_spilled_jpegs_are_read_as_rgb_rows(void **) {
    weft_bytes file = create_wave_jpeg(1501, 2003, 2, 2);
    weft_pixels stored = decode_image(file).pixels;
    job_result unusual =
        run_job(context, "{'nodes': []}",
                (weft_transcode_job){.input = make_memory_input(create_wave_jpeg(64, 48, 4, 1))});
    assert_int_equal(unusual.source_plane_count, 1);
    job_result flipped =
        run_job(context, "flip axis=vertical",
                (weft_transcode_job){.input = make_memory_input(file), .max_memory = 4 * MIB});
    file = insert_jpeg_exif(file, create_fixture_exif(true, 4));
    job_result upright =
        run_job(context, "{'nodes': []}",
                (weft_transcode_job){.input = make_memory_input(file), .max_memory = 4 * MIB});
    assert_int_equal(flipped.source_plane_count, 1);
    assert_int_equal(upright.source_plane_count, 1);
    assert_images_close(upright.pixels, flipped.pixels, 0);
    for (int y = 0; y < stored.height; y++)
        assert_memory_equal(weft_pixels_get_row(&flipped.pixels, y),
                            weft_pixels_get_row(&stored, stored.height - 1 - y),
                            weft_pixels_get_row_size(&stored));
}

static int set_up_context(void **) {
    context = create_test_context("");
    context->devices[0]->compute_units = 2; // scratch memory grows with it
    return 0;
}

static int tear_down_context(void **) {
    weft_context_destroy(context);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decoded_planes_match_libjpegs_rgb),
        cmocka_unit_test(planes_stream_within_the_memory_limit),
        cmocka_unit_test(unusual_and_spilled_jpegs_are_read_as_rgb_rows),
    };
    return cmocka_run_group_tests(tests, set_up_context, tear_down_context);
}

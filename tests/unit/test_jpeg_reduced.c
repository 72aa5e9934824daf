// A JPEG is decoded at a reduced scale only where the result stays within 44 dB of the exact one.
// An argument multiplies the number of random patterns.
#include "base/samples.h"
#include "support/device.h"
#include "support/file_fixtures.h"
#include "support/jpeg_oracle.h"
#include "support/transcode_job.h"

#include <math.h>
#include <stdlib.h>

// No block size divides these, so the last blocks are only partly covered.
enum { WIDTH = 503, HEIGHT = 301 };

static weft_context *context;
static int pattern_count = 120;
static const jpeg_settings photo_settings = {.quality = 92, .luma_sampling = {2, 2}};

typedef struct pattern {
    double periods[2], phase; // in pixels, along each axis; a period may be infinite
    double mean[3], amplitude[3];
    bool is_square; // instead of a sine
} pattern;

static weft_pixels draw_pattern(pattern wave, int channel_count) {
    weft_pixels image = create_blank_image(WIDTH, HEIGHT, channel_count, WEFT_UNORM8);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            double value = cos(2 * M_PI * x / wave.periods[0] + wave.phase) *
                           cos(2 * M_PI * y / wave.periods[1]);
            value = wave.is_square ? copysign(1, value) : value;
            for (int c = 0; c < channel_count; c++)
                weft_pixels_get_row(&image, y)[x * channel_count + c] = (uint8_t)weft_clamp(
                    (int)lround(wave.mean[c] + wave.amplitude[c] * value), 0, 255);
        }
    return image;
}

static const pattern smooth_pattern = {{150, 110}, 1, {128, 110, 140}, {80, -60, 50}, false};

// Returns whether the decode was reduced.
static bool assert_within_44_db(weft_bytes file, const char *chain) {
    weft_transcode_job job = {.input = make_memory_input(file)};
    job_result result = run_job(context, chain, job);
    job.exact = true;
    job_result exact = run_job(context, chain, job);
    assert_false(exact.has_reduced_source);
    double psnr = compute_psnr(result.pixels, exact.pixels);
    if (psnr < 44)
        fail_msg("'%s' is %.1f dB from the exact result", chain, psnr);
    return result.has_reduced_source;
}

static void test_smooth_photos_are_reduced(void **) {
    weft_pixels image = draw_pattern(smooth_pattern, 3);
    weft_bytes file = compress_with_libjpeg(image, photo_settings);
    assert_true(assert_within_44_db(file, "resize scale=0.37"));
    assert_true(assert_within_44_db(file, "resize width=50 height=50 fit=cover"));
    assert_true(assert_within_44_db(insert_jpeg_exif(file, create_fixture_exif(true, 6)),
                                    "resize scale=0.1"));
    assert_true(
        assert_within_44_db(compress_with_libjpeg(draw_pattern(smooth_pattern, 1), photo_settings),
                            "resize scale=0.1"));
    jpeg_settings progressive = photo_settings;
    progressive.is_progressive = true;
    assert_true(assert_within_44_db(compress_with_libjpeg(image, progressive), "resize scale=0.1"));
}

static void test_fine_patterns_do_not_alias(void **) {
    static const pattern patterns[] = {
        {{4.5, 4.5}, 0, {128, 128, 128}, {127, 127, 127}, true},         // a halftone
        {{3.7, 5.5}, 0, {128, 128, 128}, {90, 90, 90}, false},           // a weave
        {{5.5, INFINITY}, 0, {128, 128, 128}, {127, 127, 127}, true},    // pinstripes
        {{4, INFINITY}, M_PI / 4, {128, 0, 128}, {127, 0, -127}, true},  // red and blue lines
        {{4, INFINITY}, -M_PI / 4, {128, 0, 128}, {127, 0, -127}, true}, // across chroma samples
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(patterns); i++) {
        weft_bytes file = compress_with_libjpeg(draw_pattern(patterns[i], 3), photo_settings);
        assert_within_44_db(file, "resize scale=0.1");
        assert_within_44_db(file, "resize scale=0.06");
    }
}

static double pick_log_uniform(uint64_t *seed, double min, double max) {
    return min * pow(max / min, next_random(seed) % 1000 / 999.0);
}

static void test_random_patterns_stay_within_44_db(void **) {
    static const char *const kernels[] = {"lanczos3", "cubic", "mitchell"};
    uint64_t seed = 1;
    int reduced_count = 0;
    for (int i = 0; i < pattern_count; i++) {
        pattern wave = {.is_square = next_random(&seed) % 2};
        wave.periods[0] = pick_log_uniform(&seed, 2, 40);
        wave.periods[1] = next_random(&seed) % 2 ? pick_log_uniform(&seed, 2, 40) : INFINITY;
        wave.phase = pick_log_uniform(&seed, 1, 7);
        const double amplitude = pick_log_uniform(&seed, 4, 127);
        for (int c = 0; c < 3; c++) {
            wave.mean[c] = next_random(&seed) % 256;
            wave.amplitude[c] = next_random(&seed) % 4 ? amplitude : -amplitude;
        }
        jpeg_settings settings = {.quality = 60 + (int)(next_random(&seed) % 40),
                                  .luma_sampling = {2, 2}};
        char chain[64];
        snprintf(chain, sizeof chain, "resize width=%d kernel=%s",
                 (int)(WIDTH / pick_log_uniform(&seed, 1.8, 20)), kernels[i % 3]);
        reduced_count +=
            assert_within_44_db(compress_with_libjpeg(draw_pattern(wave, 3), settings), chain);
    }
    assert_in_range(reduced_count, pattern_count / 4, pattern_count - 1);
}

// Lossless cropping leaves the rest of the last blocks in the file.
static void test_padding_does_not_darken_the_edges(void **) {
    enum { VISIBLE = 1001, PADDED = 1008 };
    weft_pixels image = create_blank_image(PADDED, PADDED, 3, WEFT_UNORM8);
    for (int y = 0; y < VISIBLE; y++)
        memset(weft_pixels_get_row(&image, y), 255, (size_t)3 * VISIBLE);
    weft_bytes file =
        compress_with_libjpeg(image, (jpeg_settings){.quality = 100, .luma_sampling = {2, 2}});
    const size_t frame_offset = find_bytes(file, WEFT_LITERAL("\xFF\xC0\0\x11\x08"));
    file = splice_bytes(file, frame_offset + 5, 4, NUMBERS(2, VISIBLE, VISIBLE));
    job_result result = run_job(context, "resize scale=0.04",
                                (weft_transcode_job){.input = make_memory_input(file)});
    assert_true(result.has_reduced_source);
    assert_images_close(result.pixels, create_flat_image(40, 40, 3, (int[]){255, 255, 255}), 1);
}

static void test_amplifying_filters_get_a_full_decode(void **) {
    weft_bytes file = compress_with_libjpeg(draw_pattern(smooth_pattern, 1), photo_settings);
    assert_false(assert_within_44_db(file, "resize scale=0.1 | contrast amount=8"));
}

static int open_context(void **) {
    context = create_test_context(nullptr);
    return 0;
}

static int close_context(void **) {
    weft_context_destroy(context);
    return 0;
}

int main(int argc, char **argv) {
    pattern_count *= argc > 1 ? (int)strtol(argv[1], nullptr, 10) : 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_smooth_photos_are_reduced),
        cmocka_unit_test(test_fine_patterns_do_not_alias),
        cmocka_unit_test(test_random_patterns_stay_within_44_db),
        cmocka_unit_test(test_padding_does_not_darken_the_edges),
        cmocka_unit_test(test_amplifying_filters_get_a_full_decode),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}

// A benchmark's arithmetic, its pixels, and the settings of a sweep.
#include "bench/pixels.h"
#include "bench/timing.h"
#include "support/device.h"
#include "support/pipelines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static weft_context *context;
static weft_error error;

static void quartiles_lie_between_samples(void **) {
    weft_bench_times times = weft_summarize_times((double[]){9, 1, 100, 3}, 4);
    assert_int_equal(times.count, 4);
    assert_true(times.min == 1 && times.max == 100);
    assert_true(times.lower_quartile == 2.5 && times.median == 6 && times.upper_quartile == 31.75);
    times = weft_summarize_times((double[]){7}, 1);
    assert_true(times.lower_quartile == 7 && times.median == 7 && times.upper_quartile == 7);
}

// Its measured times are the iteration number, and ten times that. Iteration 20 fails.
static weft_status count_iteration(void *user, weft_error *failure) {
    double *measured_times = user;
    measured_times[1] = 10 * ++measured_times[0];
    return measured_times[0] < 20 ? WEFT_OK : weft_fail(failure, WEFT_ERROR_DEVICE, "iteration 20");
}

static void warming_up_is_not_counted(void **) {
    double measured_times[2] = {0};
    weft_timed_step step = {count_iteration, measured_times, measured_times, 2};
    weft_bench_times times[2];
    assert_ok(weft_time_step(&step, 3, 0, times, &error), error);
    assert_true(times[0].count == 3 && times[0].min == 2 && times[0].max == 4);
    assert_true(times[1].median == 30);
    assert_ok(weft_time_step(&step, 0, 0, times, &error), error);
    assert_int_equal(times[0].count, 5);
    assert_int_equal(weft_time_step(&step, 50, 0, times, &error), WEFT_ERROR_DEVICE);
    assert_true(measured_times[0] == 20);
}

static void generated_pixels_are_neither_flat_nor_noise(void **) {
    enum { WIDTH = 700, HEIGHT = 530 };
    static uint8_t samples[HEIGHT][WIDTH];
    weft_pixels pixels = {samples, 0, WIDTH, HEIGHT, weft_make_canonical_format(1, WEFT_UNORM8)};
    assert_ok(weft_pixels_generate(context, &pixels, &error), error);
    for (int y = 0; y < HEIGHT; y += 23) {
        int neighbor_difference = 0, distant_difference = 0;
        for (int x = 0; x < WIDTH; x++) {
            neighbor_difference += abs(samples[y][x] - samples[y][(x + 1) % WIDTH]);
            distant_difference += abs(samples[y][x] - samples[y][(x + 200) % WIDTH]);
        }
        assert_in_range(neighbor_difference, WIDTH, distant_difference / 2);
    }
}

static void devices_may_differ_by_rounding_and_in_transparent_color(void **) {
    enum { DIMENSION = 50, SAMPLE_COUNT = DIMENSION * DIMENSION * 4 };
    static uint8_t first[SAMPLE_COUNT], second[SAMPLE_COUNT];
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        first[i] = i % 4 == 3 ? 255 : i % 200;
        second[i] = i % 4 == 3 ? 255 : first[i] + 2;
    }
    first[3] = second[3] = 0;
    second[0] = 255;
    weft_pixels a = {first, 0, DIMENSION, DIMENSION, weft_make_canonical_format(4, WEFT_UNORM8)},
                b = a;
    b.data = second;
    for (int outlier_count = 0; outlier_count <= 11; outlier_count++) {
        weft_bench_difference difference;
        assert_ok(weft_pixels_compare(context, &a, &b, 1, &difference, &error), error);
        assert_true(fabs(difference.largest * 255 - (outlier_count ? 3 : 2)) < 1e-3);
        assert_true(difference.outliers == (double)outlier_count / SAMPLE_COUNT);
        assert_int_equal(difference.agrees, outlier_count <= 10);
        second[SAMPLE_COUNT - 4 - 4 * outlier_count]++;
    }
}

static void assert_varies(const char *base_text, const char *setting, const char *expected_text) {
    weft_pipeline *base = pipeline_load(base_text), *expected = pipeline_load(expected_text);
    weft_pipeline *varied;
    assert_ok(weft_bench_vary(base, setting, &varied, &error), error);
    assert_int_not_equal(base->graph->fingerprint, expected->graph->fingerprint);
    weft_pipeline_destroy(base);
    assert_int_equal(varied->graph->fingerprint, expected->graph->fingerprint);
    weft_pipeline_destroy(varied);
    weft_pipeline_destroy(expected);
}

static void a_setting_reaches_params_and_nodes(void **) {
    const char *chain = "gaussian_blur id=soft sigma=1 | invert | unsharp";
    assert_varies(chain, "sigma=3", "gaussian_blur id=soft sigma=3 | invert | unsharp sigma=3");
    assert_varies(chain, "soft.sigma=3", "gaussian_blur id=soft sigma=3 | invert | unsharp");
    assert_varies(chain, "unsharp.sigma=3",
                  "gaussian_blur id=soft sigma=1 | invert | unsharp sigma=3");
    assert_varies("{'params': {'sigma': 1}, 'nodes': [{'filter': 'contrast', 'amount': '$sigma'},"
                  " {'filter': 'unsharp'}]}",
                  "sigma=3", "contrast amount=3 | unsharp");

    static const char *const rejections[][2] = {{"sigm=3", "did you mean 'sigma'"},
                                                {"hard.sigma=3", "no node has the id or filter"},
                                                {"sigma=-1", "sigma"},
                                                {"sigma", "NAME=VALUE"}};
    weft_pipeline *base = pipeline_load(chain), *varied;
    for (int i = 0; i < WEFT_ARRAY_LENGTH(rejections); i++) {
        assert_int_not_equal(weft_bench_vary(base, rejections[i][0], &varied, &error), WEFT_OK);
        assert_contains(error.message, rejections[i][1]);
        assert_null(varied);
    }
    weft_pipeline_destroy(base);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quartiles_lie_between_samples),
        cmocka_unit_test(warming_up_is_not_counted),
        cmocka_unit_test(generated_pixels_are_neither_flat_nor_noise),
        cmocka_unit_test(devices_may_differ_by_rounding_and_in_transparent_color),
        cmocka_unit_test(a_setting_reaches_params_and_nodes),
    };
    context = create_test_context(nullptr);
    int failed = cmocka_run_group_tests(tests, nullptr, nullptr);
    weft_context_destroy(context);
    return failed;
}

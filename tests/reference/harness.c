#include "reference/harness.h"

#include "api/pipeline.h"
#include "base/options.h"
#include "base/pixel_format.h"
#include "reference/samples.h"
#include "runtime/context.h"
#include "runtime/runner.h"
#include "support/row_stream.h"

#include <math.h>

enum { MAX_OUTPUTS = 4 };
typedef enum run_mode { FUSED, UNFUSED, BANDED, BANDED_ON_THREADS, MODE_COUNT } run_mode;

static weft_context *contexts[2];
static weft_runner *runners[2];

// One pipeline on one image.
typedef struct test_run {
    const harness_case *test;
    const weft_graph *graph;
    weft_pixels source, outputs[MAX_OUTPUTS];
    reference_image
        expected[3][MAX_OUTPUTS]; // exact, and perturbed in each direction; computed on demand

} test_run;

bool is_test_depth(const char *depth) {
    const char *selected = weft_getenv_nonempty("WEFT_TEST_DEPTH");
    return selected && strcmp(selected, depth) == 0;
}

int harness_start(void **) {
    weft_error error;
    for (int i = 0; i < 2; i++) {
        // Saving a binary makes PoCL compile the kernel a second time.
        weft_context_options options = {.cache_dir = "", .schedule = WEFT_SCHEDULE_CPU + i};
        assert_ok(weft_context_create(&options, &contexts[i], &error), error);
        assert_ok(weft_runner_create(contexts[i]->devices[0], &runners[i], &error), error);
    }
    return 0;
}

int harness_stop(void **) {
    for (int i = 0; i < 2; i++) {
        weft_runner_destroy(runners[i]);
        weft_context_destroy(contexts[i]);
    }
    return 0;
}

static const reference_image *get_expected(test_run *a, int variant, int output) {
    static const double epsilons[] = {0, 4e-6, -4e-6};
    if (!a->expected[variant][0].values) {
        reference_image source = convert_pixels_to_image(&a->source, a->test->orientation);
        reference_run(a->graph, &source, epsilons[variant], a->expected[variant]);
        free(source.values);
    }
    return &a->expected[variant][output];
}

// Whether `actual` is within the bound of sample `i` as defined, or else as perturbed.
static bool is_within_tolerance(test_run *a, int output, size_t i, double actual) {
    weft_sample sample = a->source.format.sample;
    double bound = (sample == WEFT_UNORM8 ? 1 / 255.0 : 8 / 65535.0) + 2 * a->test->tolerance / 255;
    if (sample == WEFT_UNORM8)
        bound -= a->test->tolerance / 255;
    double low = INFINITY;
    double high = -INFINITY;
    for (int variant = 0; variant < 3; variant++) {
        const double *pixel = get_expected(a, variant, output)->values + i / 4 * 4;
        double value = sample == WEFT_FLOAT ? pixel[i % 4] : fmin(fmax(pixel[i % 4], 0), 1);
        // Dividing by a small alpha magnifies every error, in a color that is hardly seen.
        double allowed = bound * fmax(fabs(value), 1);
        if (i % 4 < 3 && fabs(pixel[3]) < 0.02)
            allowed *= 0.02 / fabs(pixel[3]);
        low = fmin(low, value - allowed);
        high = fmax(high, value + allowed);
        if (actual >= low && actual <= high)
            return true;
    }
    return false;
}

static void compare_output(test_run *a, int output, const char *mode) {
    reference_image actual = convert_pixels_to_image(&a->outputs[output], 1);
    const reference_image *expected_image = get_expected(a, 0, output);
    assert_int_equal(actual.width, expected_image->width);
    assert_int_equal(actual.height, expected_image->height);
    assert_int_equal(actual.channels, expected_image->channels);
    assert_true(are_row_gaps_intact(&a->outputs[output]));
    char format[WEFT_FORMAT_NAME_SIZE];
    for (size_t i = 0; i < (size_t)4 * actual.width * actual.height; i++)
        if (!is_within_tolerance(a, output, i, actual.values[i]))
            fail_msg("%s\non %dx%d %s, %s: output %d has %c = %f at %d,%d instead of %f",
                     a->test->text, a->source.width, a->source.height,
                     weft_pixel_format_name(a->source.format, format), mode, output, "rgba"[i % 4],
                     actual.values[i], (int)(i / 4 % actual.width), (int)(i / 4 / actual.width),
                     expected_image->values[i]);
    free(actual.values);
}

// False if the pipeline rejects the image, as the reference must then do too.
static bool run_and_compare(test_run *a, int schedule, run_mode mode) {
    static const char *const mode_names[2][MODE_COUNT] = {
        {"CPU schedule", "CPU schedule, unfused", "CPU schedule, in bands",
         "CPU schedule, on threads"},
        {"GPU schedule", "GPU schedule, unfused", "GPU schedule, in bands",
         "GPU schedule, on threads"}};
    weft_request request = {.sources = {{a->source.width, a->source.height, a->source.format,
                                         .orientation = a->test->orientation}},
                            .exact = a->test->tolerance == 0,
                            .unfused = mode == UNFUSED,
                            .persistent_memory_limit = a->test->persistent_memory_limit};
    weft_error error;
    weft_status status =
        weft_runner_prepare(runners[schedule], a->graph, &request, a->outputs, &error);
    if (!get_expected(a, 0, 0)->values) {
        assert_int_equal(status, WEFT_ERROR_IMAGE);
        return false;
    }
    assert_ok(status, error);
    for (int i = 0; i < a->graph->output_count; i++)
        a->outputs[i] = create_guarded_pixels(a->outputs[i]);
    if (mode >= BANDED)
        run_in_small_bands(runners[schedule], &a->source, a->outputs, mode == BANDED_ON_THREADS);
    else
        assert_ok(weft_runner_run(runners[schedule], &a->source, a->outputs, &error), error);
    for (int i = 0; i < a->graph->output_count; i++) {
        compare_output(a, i, mode_names[schedule][mode]);
        free_guarded_pixels(&a->outputs[i]);
    }
    return true;
}

static int count_compiled_programs(void) {
    return weft_context_program_counts(contexts[0]).compiled +
           weft_context_program_counts(contexts[1]).compiled;
}

// `is_compiled` says that the pipeline has run at another size, so that this one must compile
// nothing.
static void check_image(const harness_case *test, const weft_graph *graph, weft_pixels shape,
                        bool is_compiled) {
    test_run a = {test, graph, .source = create_guarded_pixels(shape)};
    fill_test_pattern(&a.source, test->variant + shape.width);
    bool large = shape.width * shape.height > 10000;
    for (int i = 0; i < 2 * MODE_COUNT; i++) {
        run_mode mode = i % MODE_COUNT;
        if (mode != FUSED &&
            (is_test_depth("small") || (mode == UNFUSED ? test->fused_only : large)))
            continue;
        int before = count_compiled_programs();
        if (!run_and_compare(&a, i / MODE_COUNT, mode))
            break;
        if (is_compiled && mode < BANDED) // in bands, a user's kernel is told the image's size
            assert_int_equal(count_compiled_programs(), before);
    }
    for (int i = 0; i < 3 * MAX_OUTPUTS; i++)
        free(a.expected[i / MAX_OUTPUTS][i % MAX_OUTPUTS].values);
    free_guarded_pixels(&a.source);
}

void harness_check(const harness_case *test) {
    static const int sizes[][2] = {{1, 1},   {35, 19},  {7, 2},     {1, 9},    {16, 16},
                                   {15, 33}, {131, 37}, {257, 290}, {4001, 17}};
    static const char *const formats[] = {"rgb8",   "rgba16", "gray8",   "rgba8",  "rgb16",
                                          "graya8", "gray16", "rgbaf32", "graya16"};
    weft_error error;
    weft_pipeline *pipeline;
    weft_pipeline_options options = {.folder = WEFT_SOURCE_DIR "/tests/reference"};
    assert_ok((test->text[0] == '{' ? weft_pipeline_from_json : weft_pipeline_from_chain)(
                  test->text, &options, &pipeline, &error),
              error);
    const weft_graph *graph = weft_pipeline_get_graph(pipeline);
    assert_true(graph->output_count <= MAX_OUTPUTS);

    int first = test->variant;
    while (test->format && strcmp(formats[first % WEFT_ARRAY_LENGTH(formats)], test->format) != 0)
        assert_true(++first < test->variant + WEFT_ARRAY_LENGTH(formats));
    int format_count =
        is_test_depth("full") && !test->single_format ? WEFT_ARRAY_LENGTH(formats) : 1;
    for (int f = 0; f < format_count; f++) {
        weft_pixel_format format =
            parse_pixel_format(formats[(first + f) % WEFT_ARRAY_LENGTH(formats)]);
        // Every pipeline accepts the second size.
        for (int s = 0; s < (is_test_depth("small") ? 2 : WEFT_ARRAY_LENGTH(sizes)); s++)
            check_image(
                test, graph,
                (weft_pixels){.width = sizes[s][0], .height = sizes[s][1], .format = format},
                s > 1 && !test->persistent_memory_limit);
    }
    weft_pipeline_destroy(pipeline);
}

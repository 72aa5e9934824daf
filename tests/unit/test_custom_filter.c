// An application's own filters. test_pixel_formats.c has one with positions and two inputs.
#include "support/frames.h"
#include "support/pipelines.h"

#include <string.h>

static weft_error error;

static weft_pipeline *load_with_filter(weft_filter *filter, const char *text) {
    weft_pipeline *pipeline;
    weft_pipeline_options options = {.refuse_code = true, .filters = &filter, .filter_count = 1};
    assert_ok(pipeline_try_load(text, &options, &pipeline, &error), error);
    return pipeline;
}

static weft_filter *create_lift_filter(void) {
    char name[] = "lift",
         *choices[] = {(char[]){"none"}, (char[]){"once"}, (char[]){"twice"}, nullptr};
    weft_param params[] = {
        {"levels", WEFT_PARAM_INTEGER, .max = 20},
        {"times", WEFT_PARAM_CHOICE, .fallback = "\"once\"", .choices = (const char **)choices},
        {"tint", WEFT_PARAM_COLOUR, .fallback = "\"black\""},
        {"on", WEFT_PARAM_BOOLEAN, .fallback = "true"},
        {0}};
    weft_filter_options options = {
        sizeof options, name,
        "INLINE lane filter(lane v, float levels, float times, float r, float g, float b, float a,"
        "                   float on) { return v + on * (levels * times / 255 + b * a); }",
        .params = params};
    weft_filter *filter;
    assert_ok(weft_filter_create(&options, &filter, &error), error);
    name[0] = choices[2][0] = 0; // the filter has copies
    return filter;
}

static void a_point_filter_fuses_and_its_params_compile_nothing(void **) {
    weft_filter *filter = create_lift_filter();
    weft_pipeline *base = load_with_filter(
        filter, "{'params': {'n': 1}, 'nodes': [{'filter': 'invert'}, {'filter': 'invert'},"
                "{'filter': 'lift', 'levels': '$n', 'times': 'twice', 'tint': '#000003'},"
                "{'filter': 'lift', 'levels': 5}, {'filter': 'lift', 'levels': 9, 'on': false}]}");
    for (int n = 0; n < 20; n++) {
        test_frame f;
        frame_init(&f, n);
        weft_pipeline *adjusted;
        assert_ok(weft_pipeline_with_number(base, "n", n, &adjusted, &error), error);
        assert_ok(weft_frame_run(frames_context, adjusted, &f.frame, &error), error);
        assert_true(frame_has_step(&f, 2 * n + 3 + 5));
        weft_pipeline_destroy(adjusted);
    }
    weft_program_counts counts = weft_context_program_counts(frames_context);
    assert_int_equal(counts.compiled + counts.cached, 1);

    weft_pipeline *rejected;
    assert_fails(weft_pipeline_with_number(base, "n", 21, &rejected, &error), error,
                 WEFT_ERROR_PIPELINE, "0 to 20");
    weft_pipeline_destroy(base);
    weft_filter_destroy(filter);
    assert_pipeline_rejected("lift levels=1", "unknown filter 'lift'");
}

// Each pixel is averaged with the one two to its right, which wraps around.
static void a_window_filter_weights_by_alpha_on_each_schedule(void **) {
    weft_filter_options options = {
        .name = "ghost",
        .radius = 2,
        .averages = true,
        .source = "INLINE lane filter(window w) { return (tap(w, 0, 0) + tap(w, 2, 0)) / 2; }"};
    weft_filter *filter;
    assert_ok(weft_filter_create(&options, &filter, &error), error);
    weft_pipeline *pipeline = load_with_filter(filter, "ghost border=wrap");
    unsigned char before[][2] = {{200, 240}, {50, 100}, {0, 0}, {90, 100}, {40, 80}}, after[5][2];
    unsigned char expected[][2] = {{200, 120}, {70, 100}, {40, 40}, {168, 170}, {46, 90}};
    weft_pixels input = {before, 0, 5, 1, {WEFT_ORDER_GRAY_ALPHA, WEFT_UNORM8, false}};
    weft_pixels output = {after, 0, 5, 1, input.format};
    for (weft_schedule schedule = WEFT_SCHEDULE_CPU; schedule <= WEFT_SCHEDULE_GPU; schedule++) {
        weft_context *context;
        weft_context_options forced = {.schedule = schedule};
        memset(after, 0, sizeof after);
        assert_ok(weft_context_create(&forced, &context, &error), error);
        assert_ok(weft_run(context, pipeline, &input, &output, &error), error);
        assert_memory_equal(after, expected, sizeof after);
        weft_context_destroy(context);
    }
    weft_pipeline_destroy(pipeline);
    weft_filter_destroy(filter);
}

static void a_compiler_error_has_the_filters_name_and_line(void **) {
    weft_filter_options options = {.name = "broken",
                                   .source = "INLINE lane filter(lane v) {\n return w; }"};
    weft_filter *filter;
    assert_ok(weft_filter_create(&options, &filter, &error), error);
    weft_pipeline *pipeline = load_with_filter(filter, "broken");
    test_frame f;
    frame_init(&f, 1);
    assert_fails(weft_frame_run(frames_context, pipeline, &f.frame, &error), error,
                 WEFT_ERROR_BUILD, "broken:2:");
    weft_pipeline_destroy(pipeline);
    weft_filter_destroy(filter);
}

static void assert_options_rejected(weft_filter_options options, const char *part) {
    weft_filter *filter;
    assert_fails(weft_filter_create(&options, &filter, &error), error, WEFT_ERROR_USAGE, part);
    assert_null(filter);
}

static void assert_param_rejected(weft_param param, const char *part) {
    assert_options_rejected(
        (weft_filter_options){0, "f", "", .params = (weft_param[]){{.name = "k"}, param, {0}},
                              .radius = 1},
        part);
}

static void invalid_definitions_are_rejected(void **) {
    assert_options_rejected((weft_filter_options){.name = "a\"b", .source = ""},
                            "a name of letters");
    assert_options_rejected((weft_filter_options){.name = "f"}, "must have source");
    assert_options_rejected((weft_filter_options){0, "f", "", .input_count = 5}, "1 to 4 inputs");
    assert_options_rejected((weft_filter_options){0, "f", "", .input_count = 2, .radius = 1},
                            "one input");
    assert_options_rejected((weft_filter_options){0, "f", "", .averages = true},
                            "a radius if it averages");
    assert_param_rejected((weft_param){.name = "k"}, "'k' has a name that is taken");
    assert_param_rejected((weft_param){.name = "id"}, "'id' has a name that is taken");
    assert_param_rejected((weft_param){.name = "border"}, "'border' has a name that is taken");
    assert_param_rejected((weft_param){"p", .type = WEFT_PARAM_PATH}, "must be a number");
    assert_param_rejected((weft_param){"p", .type = WEFT_PARAM_CHOICE}, "must have choices");
    assert_param_rejected((weft_param){"p", .optional = true}, "give it a default");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_point_filter_fuses_and_its_params_compile_nothing),
        cmocka_unit_test(a_window_filter_weights_by_alpha_on_each_schedule),
        cmocka_unit_test(a_compiler_error_has_the_filters_name_and_line),
        cmocka_unit_test(invalid_definitions_are_rejected),
    };
    return cmocka_run_group_tests(tests, set_up_frames, tear_down_frames);
}

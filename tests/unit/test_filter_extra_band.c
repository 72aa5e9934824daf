// Filters that weight by alpha must not weight by an extra band.
#include "runtime/runner.h"
#include "support/device.h"
#include "support/image_fixtures.h"
#include "support/pipelines.h"

// The gray is 100 throughout, and the band is 0 throughout: as alpha, it would hide every pixel.
static void extra_band_is_not_a_weight(void **) {
    static const struct {
        const char *chain;
        int expected[2];
    } cases[] = {
        {"bilateral radius=1", {100, 0}},
        {"box_blur radius=1", {100, 0}},
        {"invert id=top | blend inputs=[\"source\",\"top\"]", {155, 0}},
    };
    weft_context *context = create_test_context(nullptr);
    weft_runner *runner;
    weft_error error;
    assert_ok(weft_runner_create(context->devices[0], &runner, &error), error);
    weft_pixels source = create_flat_image(8, 8, 2, (int[]){100, 0}), shape;
    weft_request request = {.sources = {{8, 8, source.format, .has_extra_band = true}}};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++) {
        weft_pipeline *pipeline = pipeline_load(cases[i].chain);
        weft_pixels result = create_noise_image(8, 8, 2, WEFT_UNORM8);
        assert_ok(weft_runner_prepare(runner, pipeline->graph, &request, &shape, &error), error);
        assert_ok(weft_runner_run(runner, &source, &result, &error), error);
        assert_images_close(result, create_flat_image(8, 8, 2, cases[i].expected), 0);
        weft_pipeline_destroy(pipeline);
    }
    weft_runner_destroy(runner);
    weft_context_destroy(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(extra_band_is_not_a_weight)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

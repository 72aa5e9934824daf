// Color profiles and loaded images, from file to file.
#include "runtime/runner.h"
#include "support/device.h"
#include "support/file_fixtures.h"
#include "support/files.h"
#include "support/pipelines.h"
#include "support/program.h"

#include <stdlib.h>

#define P3_FILE "builtin:display-p3.icc"

// By the published matrix between the two spaces, which share a tone curve.
static const int orange[] = {255, 128, 0}, orange_in_p3[] = {239, 135, 51};

static weft_bytes load_p3_profile(void) {
    return load_fixture(WEFT_SOURCE_DIR "/pipelines/display-p3.icc");
}

static void write_flat_jpeg(const char *path, int width, const int rgb[3], weft_bytes profile) {
    jpeg_fixture_options fixture_options = {.color_space = JCS_RGB, .profile = profile};
    weft_bytes file = create_fixture_jpeg(create_flat_image(width, 8, 3, rgb), fixture_options);
    file_write(path, file.data, file.size);
}

static void assert_color(weft_pixels image, int x, const int rgb[3], int tolerance) {
    for (int c = 0; c < 3; c++)
        assert_in_range(get_sample(image, x, 4, c) + tolerance, rgb[c], rgb[c] + 2 * tolerance);
}

static void assert_file(const char *path, const int rgb[3], int tolerance, bool in_p3) {
    decoded_image file = decode_image(load_fixture(path));
    assert_color(file.pixels, 0, rgb, tolerance);
    assert_true(file.info.metadata->profile.size > 0);
    assert_int_equal(weft_bytes_equal(file.info.metadata->profile, load_p3_profile()), in_p3);
}

static void each_file_and_output_has_its_own_profile(void **) {
    write_flat_jpeg("in/plain.jpg", 8, orange, (weft_bytes){});
    write_flat_jpeg("in/wide.jpg", 8, orange_in_p3, load_p3_profile());
    char *json = expand_json_quotes(
        "{'nodes': [{'id': 'p3', 'filter': 'color_profile', 'file': '" P3_FILE "'},"
        "           {'id': 'srgb', 'filter': 'color_profile', 'input': 'source'}],"
        " 'outputs': [{'from': 'p3', 'path': '{stem}-p3.png'},"
        "             {'from': 'srgb', 'path': '{stem}-srgb.png'}]}");
    file_write_text("both.json", json);
    free(json);
    assert_exit(run_weft("run", "both.json", "in", "-o", "out", "--jobs", "1"), 0);
    assert_file("out/plain-p3.png", orange_in_p3, 1, true);
    assert_file("out/wide-p3.png", orange_in_p3, 0, true);
    assert_file("out/plain-srgb.png", orange, 0, false);
    assert_file("out/wide-srgb.png", orange, 2, false);
}

// This intent has no form as curves and a matrix.
static void converts_through_a_table(void **) {
    write_flat_jpeg("in.jpg", 8, orange, (weft_bytes){});
    const char *chain = "color_profile intent=absolute file=" P3_FILE;
    assert_exit(run_weft("run", "-e", chain, "in.jpg", "-o", "out.png"), 0);
    assert_file("out.png", orange_in_p3, 1, true);
}

static void an_overlay_is_upright_and_keeps_its_color(void **) {
    static const int black[3] = {0};
    weft_bytes overlay = create_fixture_jpeg(create_flat_image(8, 3, 3, orange),
                                             (jpeg_fixture_options){.color_space = JCS_RGB});
    overlay = insert_jpeg_exif(overlay, create_fixture_exif(true, 6));
    file_write("mark.jpg", overlay.data, overlay.size);
    write_flat_jpeg("in.jpg", 40, black, load_p3_profile());
    const char *chain =
        "load id=m file=mark.jpg | composite inputs=[\"source\",\"m\"] gravity=west";
    assert_exit(run_weft("run", "-e", chain, "in.jpg", "-o", "out.png"), 0);
    assert_file("out.png", orange_in_p3, 1, true);
    weft_pixels result = decode_with_libpng(load_fixture("out.png"));
    assert_color(result, 2, orange_in_p3, 1);
    assert_color(result, 3, black, 0);

    file_write("mark.jpg", overlay.data, overlay.size / 2);
    program_result truncated = run_weft("check", "-e", chain);
    assert_exit(truncated, 2);
    assert_contains(truncated.err, "mark.jpg: ");
}

static void a_plan_outlives_the_pipeline_that_loaded_its_image(void **) {
    weft_context *context = create_test_context(nullptr);
    weft_runner *runner;
    weft_error error;
    assert_ok(weft_runner_create(context->devices[0], &runner, &error), error);
    for (int i = 0; i < 2; i++) {
        const int *color = i ? orange : orange_in_p3;
        write_flat_jpeg(i ? "b.jpg" : "a.jpg", 8, color, (weft_bytes){});
        weft_pipeline *pipeline = pipeline_load(i ? "load file=b.jpg" : "load file=a.jpg");
        weft_pixels source = create_blank_image(1, 1, 3, WEFT_UNORM8), shape;
        weft_request request = {.sources = {{1, 1, .format = source.format}}};
        assert_ok(weft_runner_prepare(runner, pipeline->graph, &request, &shape, &error), error);
        weft_pipeline_destroy(pipeline);
        weft_pixels result = create_blank_image(shape.width, shape.height, 3, WEFT_UNORM8);
        assert_ok(weft_runner_run(runner, &source, &result, &error), error);
        assert_color(result, 7, color, 0);
    }
    weft_runner_destroy(runner);
    weft_context_destroy(context);
}

static void library_images_carry_their_profile(void **) {
    weft_context *context = create_test_context(nullptr);
    weft_pixels pixels = create_flat_image(8, 8, 3, orange);
    weft_image *images[3];
    weft_error error;
    assert_ok(weft_image_create(&pixels, nullptr, &images[0], &error), error);
    for (int i = 0; i < 2; i++) {
        weft_pipeline *pipeline =
            pipeline_load(i ? "color_profile" : "color_profile file=" P3_FILE);
        assert_ok(weft_image_run(context, pipeline, images[i], &images[i + 1], 1, &error), error);
        weft_pipeline_destroy(pipeline);
        assert_ok(weft_image_save(context, images[i + 1], "out.png", nullptr, &error), error);
        assert_file("out.png", i ? orange : orange_in_p3, 1 + i, i == 0);
    }
    for (int i = 0; i < 3; i++)
        weft_image_destroy(images[i]);
    weft_context_destroy(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temporary_directory_test(each_file_and_output_has_its_own_profile),
        temporary_directory_test(converts_through_a_table),
        temporary_directory_test(an_overlay_is_upright_and_keeps_its_color),
        temporary_directory_test(a_plan_outlives_the_pipeline_that_loaded_its_image),
        temporary_directory_test(library_images_carry_their_profile),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

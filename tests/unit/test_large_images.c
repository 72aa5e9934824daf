// Images that exceed the device's memory or the memory limit run in bands, with the same result.
#include "runtime/runner_state.h"
#include "support/device.h"
#include "support/image_fixtures.h"
#include "support/pipelines.h"
#include "support/row_stream.h"
#include "transcode/memory_plan.h"

#include <stdlib.h>

constexpr size_t MIB = 1 << 20;

static const char three_passes[] = "normalize low=20 | invert | clahe";
static const char identity[] = "{'nodes': []}";

static weft_context *context;
static weft_device *device, original_device;

// A gray image, and a runner of its own that is prepared for it.
typedef struct test_run {
    weft_runner *runner;
    weft_pixels input, output;
    row_reader reader;
    row_writer writer;
    weft_band_sink sink;
} test_run;

static test_run prepare_run(const char *chain, int width, int height, int orientation) {
    test_run run = {.input = create_noise_image(width, height, 1, WEFT_UNORM8)};
    weft_pipeline *pipeline = pipeline_load(chain);
    weft_request request = {
        .sources = {{width, height, run.input.format, .orientation = orientation}},
        .persistent_memory_limit = MIB / 2};
    weft_error error;
    assert_ok(weft_runner_create(device, &run.runner, &error), error);
    assert_ok(weft_runner_prepare(run.runner, pipeline->graph, &request, &run.output, &error),
              error);
    weft_pipeline_destroy(pipeline);
    run.output = create_blank_image(run.output.width, run.output.height, 1, WEFT_UNORM8);
    return run;
}

static weft_band_loop make_loop(test_run *run) {
    run->reader.image = &run->input;
    run->writer.image = &run->output;
    run->sink = make_row_sink(&run->writer);
    return (weft_band_loop){run->runner, make_row_source(&run->reader), &run->sink,
                            .core_count = 2};
}

static void stream_rows(test_run *run, size_t memory, bool spills_source) {
    weft_error error;
    weft_band_loop loop = make_loop(run);
    assert_ok(
        weft_band_loop_run(&loop, (weft_band_limits){memory, SIZE_MAX, spills_source}, &error),
        error);
}

static void run_pixels(test_run *run) {
    weft_error error;
    assert_ok(weft_band_loop_run_pixels(run->runner, &run->input, &run->output, &error), error);
}

static weft_memory_plan plan_memory(test_run *run, size_t max_memory) {
    weft_error error;
    weft_band_loop loop = make_loop(run);
    weft_memory_plan plan;
    assert_ok(weft_memory_plan_create(&loop, (weft_memory_budget){.max_memory = max_memory}, &plan,
                                      &error),
              error);
    assert_in_range(plan.need.preferred, plan.need.minimum, max_memory);
    return plan;
}

static void stream_with_quota(test_run *run, const weft_memory_plan *plan, size_t quota) {
    weft_error error;
    weft_band_loop loop = make_loop(run);
    assert_ok(weft_band_loop_run(&loop, weft_memory_plan_get_limits(plan, quota), &error), error);
}

// Also destroys the runner.
static void assert_equals_single_band(test_run *run, const char *chain) {
    *device = original_device;
    test_run expected = prepare_run(chain, run->input.width, run->input.height, 1);
    weft_error error;
    assert_ok(weft_runner_run(expected.runner, &run->input, &expected.output, &error), error);
    assert_images_close(run->output, expected.output, 1);
    weft_runner_destroy(expected.runner);
    weft_runner_destroy(run->runner);
}

// For a source with orientation 6. Also destroys the runner.
static void assert_rotated_clockwise(test_run *run) {
    for (int y = 0; y < run->output.height; y++)
        for (int x = 0; x < run->output.width; x++)
            assert_int_equal(get_sample(run->output, x, y, 0),
                             get_sample(run->input, y, run->input.height - 1 - x, 0));
    weft_runner_destroy(run->runner);
}

// The bytes in the runner's buffers on the device, without scratch memory.
static size_t get_device_size(const weft_runner *runner) {
    size_t size = runner->source_ports[0].copy.size + runner->output_ports[0].copy.size;
    for (int i = 0; i < runner->workspace.slot_count; i++)
        size += runner->workspace.slots[i].size;
    return size;
}

static void pixels_may_exceed_the_largest_buffer(void **) {
    device->max_allocation = 2 * MIB;
    test_run rotation = prepare_run(identity, 2500, 1001, 6);
    run_pixels(&rotation);
    assert_rotated_clockwise(&rotation);

    test_run run = prepare_run(three_passes, 2500, 1001, 1);
    run_pixels(&run);
    assert_equals_single_band(&run, three_passes);
}

static void pixels_may_exceed_the_device_memory(void **) {
    device->global_memory = 4 * MIB;
    device->compute_units = 2;
    device->shares_memory = false;
    test_run run = prepare_run(three_passes, 2000, 2001, 1);
    run_pixels(&run);
    assert_in_range(get_device_size(run.runner), 1, 3 * MIB);
    assert_equals_single_band(&run, three_passes);
}

static void a_quota_includes_its_fraction_of_the_device(void **) {
    device->global_memory = 64 * MIB;
    device->compute_units = 2;
    device->shares_memory = false;
    test_run run = prepare_run(three_passes, 2000, 2001, 1);
    weft_memory_plan plan = plan_memory(&run, 16384 * MIB);
    assert_true(plan.need.preferred > 1024 * MIB); // the input and the output are 1/6 of the device
    stream_with_quota(&run, &plan, 1024 * MIB);
    assert_in_range(get_device_size(run.runner), 1, 3 * MIB);
    assert_equals_single_band(&run, three_passes);
}

static void the_minimum_quota_suffices_and_bounds_the_buffers(void **) {
    device->compute_units = 2;
    test_run run = prepare_run(three_passes, 3000, 1500, 1);
    weft_memory_plan plan = plan_memory(&run, 12 * MIB);
    assert_true(plan.need.minimum < plan.need.preferred / 2);
    stream_with_quota(&run, &plan, plan.need.minimum);
    assert_in_range(get_device_size(run.runner) + run.runner->workspace.scratch.size +
                        run.runner->staging.size,
                    1, plan.need.minimum);
    assert_equals_single_band(&run, three_passes);
}

static void histograms_rewind_only_a_source_that_does_not_fit(void **) {
    for (int fits = 0; fits < 2; fits++) {
        test_run run = prepare_run(three_passes, 3000, 1500, 1);
        stream_rows(&run, fits ? 100 * MIB : MIB, false);
        assert_int_equal(run.reader.rewind_count, fits ? 0 : 2);
        assert_equals_single_band(&run, three_passes);
    }
}

// Large enough for a CPU to count in pairs, in rows that end within a vector.
static void a_large_histogram_is_exact(void **) {
    device->compute_units = 2;
    test_run run = prepare_run("equalize", 1001, 1100, 1);
    double cumulative[256] = {};
    for (int i = 0; i < 1001 * 1100; i++) {
        uint8_t *sample = &weft_pixels_get_row(&run.input, i / 1001)[i % 1001];
        *sample = *sample * *sample / 255;
        cumulative[*sample]++;
    }
    for (int level = 1; level < 256; level++)
        cumulative[level] += cumulative[level - 1];
    run_pixels(&run);
    for (int x = 0; x < 1001; x++)
        assert_float_equal(get_sample(run.output, x, 0, 0),
                           255 * (cumulative[get_sample(run.input, x, 0, 0)] - cumulative[0]) /
                               (cumulative[255] - cumulative[0]),
                           0.51);
    *device = original_device;
    weft_runner_destroy(run.runner);
}

static void extreme_aspect_ratios_stream(void **) {
    static const char chain[] = "gaussian_blur sigma=0.6 | resize scale=0.75";
    for (int is_tall = 0; is_tall < 2; is_tall++) {
        int width = is_tall ? 8 : 40000, height = is_tall ? 40000 : 8;
        test_run run = prepare_run(chain, width, height, 1);
        stream_rows(&run, is_tall ? MIB / 8 : 64 * MIB, false);
        assert_true(!is_tall || run.writer.max_band_height < run.output.height);
        assert_equals_single_band(&run, chain);

        test_run rotation = prepare_run(identity, width, height, 6);
        stream_rows(&rotation, device->shares_memory ? MIB / 2 : 3 * MIB / 2, true);
        assert_rotated_clockwise(&rotation);
    }
}

static void a_rotation_spills_only_if_the_entire_budget_is_too_small(void **) {
    device->compute_units = 2;
    test_run run = prepare_run(identity, 3000, 2001, 6);
    weft_memory_plan plan = plan_memory(&run, 14 * MIB);
    assert_false(plan.spills_source);
    assert_true(plan.need.minimum > (size_t)3000 * 2001);

    plan = plan_memory(&run, 4 * MIB);
    assert_true(plan.spills_source);
    stream_with_quota(&run, &plan, plan.need.minimum);
    assert_in_range(run.runner->staging.size, 1, 4 * MIB);
    *device = original_device;
    assert_rotated_clockwise(&run);
}

static void a_rotated_image_is_downscaled_as_it_streams(void **) {
    test_run run = prepare_run("resize scale=0.125 kernel=box", 2400, 1600, 6);
    stream_rows(&run, MIB, false);
    assert_int_equal(run.reader.rewind_count, 0);
    for (int i = 0; i < run.output.width * run.output.height; i++) {
        int x = i % run.output.width, y = i / run.output.width, sum = 0;
        for (int k = 0; k < 64; k++)
            sum += get_sample(run.input, 8 * y + k % 8, run.input.height - 1 - (8 * x + k / 8), 0);
        assert_in_range(abs(64 * get_sample(run.output, x, y, 0) - sum), 0, 32);
    }
    weft_runner_destroy(run.runner);
}

static void a_job_over_the_limit_states_its_need(void **) {
    static const struct {
        const char *chain;
        int width, height;
        const char *expected;
    } cases[] = {
        {"canny", 4000, 8000, "canny, warps"},
        {"resize width=1000000 height=2 fit=fill", 10, 2, "for tables and scratch memory"}};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++) {
        weft_error error;
        test_run run = prepare_run(cases[i].chain, cases[i].width, cases[i].height, 1);
        weft_band_loop loop = make_loop(&run);
        weft_memory_plan plan;
        weft_memory_budget budget = {.max_memory = 16 * MIB};
        assert_int_equal(weft_memory_plan_create(&loop, budget, &plan, &error), WEFT_ERROR_LIMIT);
        assert_contains(error.message, cases[i].expected);
        assert_contains(error.message, "'max_memory' is 16.0 MiB");
        assert_int_equal(run.reader.next_row, 0);

        double need = strtod(error.message + strlen("the job needs at least "), nullptr);
        plan_memory(&run, (size_t)(need * MIB) + 1);
        weft_runner_destroy(run.runner);
    }
}

// A source and a sink whose bands stay on the device, as those of a codec made of kernels do.
typedef struct device_codec {
    test_run *run;
    weft_device_buffer buffer;
    int acquire_count, rewind_count, finish_count;
} device_codec;

static weft_status acquire_on_device(void *state, weft_span rows, weft_image_view *band,
                                     weft_error *error) {
    device_codec *codec = state;
    weft_pixels pixels =
        weft_pixels_slice_rows(&codec->run->input, rows.begin, weft_span_get_length(rows));
    size_t offset = 256, size = weft_pixels_get_extent(&pixels);
    WEFT_TRY(weft_device_buffer_reserve(device, &codec->buffer, offset + size, error));
    WEFT_TRY(weft_queue_write(codec->run->runner->workspace.queue, codec->buffer.memory, offset,
                              pixels.data, size, error));
    pixels.data = nullptr;
    *band =
        (weft_image_view){1, .planes = {{pixels, codec->buffer.memory, offset, .top = rows.begin}}};
    codec->acquire_count++;
    return WEFT_OK;
}

static weft_status rewind_on_device(void *state, weft_error *) {
    ((device_codec *)state)->rewind_count++;
    return WEFT_OK;
}

static weft_status finish_on_device(void *state, weft_error *) {
    ((device_codec *)state)->finish_count++;
    return WEFT_OK;
}

static weft_status write_from_device(void *state, const weft_image_view *band, weft_error *error) {
    test_run *run = ((device_codec *)state)->run;
    const weft_plane_view *plane = &band->planes[0];
    assert_null(plane->pixels.data);
    assert_int_equal(plane->pixels.stride, weft_round_up(run->output.width, 16));
    for (int y = 0; y < plane->pixels.height; y++)
        WEFT_TRY(weft_queue_read(
            run->runner->workspace.queue, plane->memory, plane->offset + y * plane->pixels.stride,
            weft_pixels_get_row(&run->output, plane->top + y), plane->pixels.width, error));
    return WEFT_OK;
}

static void bands_may_stay_in_device_buffers(void **) {
    static const weft_source_operations source_operations = {
        .acquire = acquire_on_device, .finish = finish_on_device, .rewind = rewind_on_device};
    static const weft_sink_operations sink_operations = {write_from_device};
    device->shares_memory = false;
    test_run run = prepare_run(three_passes, 1001, 1001, 1);
    device_codec codec = {.run = &run};
    weft_band_sink sink = {{WEFT_BAND_DEVICE_BUFFER, {16, 1}}, &sink_operations, .state = &codec};
    weft_band_loop loop = {
        run.runner,
        {{.location = WEFT_BAND_DEVICE_BUFFER}, &source_operations, .state = &codec},
        &sink,
        .core_count = 4};
    weft_error error;
    assert_ok(weft_band_loop_run(&loop, (weft_band_limits){MIB / 2, MIB / 2, false}, &error),
              error);
    assert_true(codec.acquire_count > 3);
    assert_int_equal(codec.rewind_count, 2);
    assert_int_equal(codec.finish_count, 1);
    assert_int_equal(run.runner->staging.size + run.runner->source_ports[0].copy.size +
                         run.runner->output_ports[0].copy.size,
                     0);
    assert_in_range(codec.buffer.size + run.runner->device_bands.size, 1, MIB / 2);
    weft_device_buffer_free(&codec.buffer);
    assert_equals_single_band(&run, three_passes);
}

static int set_up_context(void **) {
    context = create_test_context("");
    device = context->devices[0];
    original_device = *device;
    return 0;
}

static int tear_down_context(void **) {
    weft_context_destroy(context);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pixels_may_exceed_the_largest_buffer),
        cmocka_unit_test(pixels_may_exceed_the_device_memory),
        cmocka_unit_test(a_quota_includes_its_fraction_of_the_device),
        cmocka_unit_test(the_minimum_quota_suffices_and_bounds_the_buffers),
        cmocka_unit_test(histograms_rewind_only_a_source_that_does_not_fit),
        cmocka_unit_test(a_large_histogram_is_exact),
        cmocka_unit_test(extreme_aspect_ratios_stream),
        cmocka_unit_test(a_rotation_spills_only_if_the_entire_budget_is_too_small),
        cmocka_unit_test(a_rotated_image_is_downscaled_as_it_streams),
        cmocka_unit_test(a_job_over_the_limit_states_its_need),
        cmocka_unit_test(bands_may_stay_in_device_buffers),
    };
    return cmocka_run_group_tests(tests, set_up_context, tear_down_context);
}

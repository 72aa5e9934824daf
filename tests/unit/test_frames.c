// Running on the caller's pixels.
#include "runtime/context.h"
#include "support/frames.h"
#include "support/german_locale.h"
#include "support/pipelines.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static weft_error error;

static int count_built_programs(const weft_context *context) {
    weft_program_counts counts = weft_context_program_counts(context);
    return counts.compiled + counts.cached;
}

static void shapes_need_no_device_and_no_data(void **) {
    weft_pipeline *pipeline =
        pipeline_load("resize width=100 | grayscale | crop left=0 top=0 width=50 height=20");
    weft_pixels input = {nullptr, 0, 400, 200, {WEFT_ORDER_BGRA, WEFT_HALF, true}}, output;
    assert_ok(weft_output_shape(pipeline, &input, &output, &error), error);
    char name[WEFT_FORMAT_NAME_SIZE];
    assert_string_equal(weft_pixel_format_name(output.format, name), "grayaf16");
    assert_int_equal(output.width, 50);
    assert_int_equal(output.height, 20);
    weft_pipeline_destroy(pipeline);
}

static void after_compiling_ahead_no_size_or_param_compiles(void **) {
    weft_context *context;
    assert_ok(weft_context_create(nullptr, &context, &error), error);
    weft_named_pixels in = {.pixels = {nullptr, 0, 300, 7, {WEFT_ORDER_RGB, WEFT_UNORM8, false}}};
    weft_frame frame = {sizeof frame, &in, 1, &(weft_named_pixels){0}, .output_count = 1};
    assert_ok(weft_frame_compile(context, frames_pipeline, &frame, &error), error);
    assert_int_equal(count_built_programs(context), 1);
    for (int step = 1; step < 50; step++)
        assert_ok(frame_run_step(context, step, &error), error);
    assert_int_equal(count_built_programs(context), 1);
    weft_context_destroy(context);
}

static void inputs_and_outputs_are_matched_by_name(void **) {
    weft_pipeline *pipeline = pipeline_load(
        "{'inputs': ['other'], 'nodes': [{'id': 'ten', 'filter': 'linear', 'offset': 0.0392157},"
        "{'id': 'twenty', 'filter': 'linear', 'input': 'other', 'offset': 0.0784314}],"
        "'outputs': [{'from': 'ten', 'path': 'a'}, {'from': 'twenty', 'path': 'b'}]}");
    test_frame a, b;
    frame_init(&a, 1);
    frame_init(&b, 2);
    weft_named_pixels inputs[] = {{"other", b.input.pixels}, {"source", a.input.pixels}};
    weft_named_pixels outputs[] = {{"twenty", {.data = b.after}}, {"ten", {.data = a.after}}};
    weft_frame frame = {sizeof frame, inputs, 2, outputs, .output_count = 2};
    assert_ok(weft_frame_shape(pipeline, &frame, &error), error);
    assert_ok(weft_frame_run(frames_context, pipeline, &frame, &error), error);
    assert_true(frame_has_step(&a, 10) && frame_has_step(&b, 20));

    outputs[0].name = "twnety";
    assert_fails(weft_frame_run(frames_context, pipeline, &frame, &error), error, WEFT_ERROR_USAGE,
                 "unknown output 'twnety'; did you mean 'twenty'?");
    inputs[0].name = nullptr;
    assert_fails(weft_frame_run(frames_context, pipeline, &frame, &error), error, WEFT_ERROR_USAGE,
                 "the input 'source' is bound twice");
    assert_fails(weft_frame_run(frames_context, pipeline, &a.frame, &error), error,
                 WEFT_ERROR_USAGE, "the pipeline has 2 inputs, but the call supplies 1");
    weft_pipeline_destroy(pipeline);
}

#define assert_rejected(change, part)                                                              \
    do {                                                                                           \
        test_frame fixture;                                                                        \
        frame_init(&fixture, 1);                                                                   \
        fixture.change;                                                                            \
        assert_fails(weft_frame_run(frames_context, frames_pipeline, &fixture.frame, &error),      \
                     error, WEFT_ERROR_USAGE, part);                                               \
        assert_memory_equal(fixture.after, (char[FRAME_BYTES]){0}, FRAME_BYTES);                   \
    } while (0)

static void invalid_arguments_are_named(void **) {
    assert_rejected(input.pixels.data = nullptr, "input 'source': 'data' is NULL");
    assert_rejected(output.pixels.data = nullptr, "output 'linear': 'data' is NULL");
    assert_rejected(input.pixels.height = -1, "input 'source': there are no pixels");
    assert_rejected(input.pixels.stride = 37,
                    "the stride is 37 bytes, but a row of 37 pixels takes 111");
    assert_rejected(output.pixels.stride = -111, "the stride, -111 bytes, is negative");
    assert_rejected(output.pixels.width = 36, "is 36x21, but the pipeline produces 37x21");
    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): the invalid value is the test
    assert_rejected(output.pixels.format.sample = 0, "its order or sample type is not set");
    assert_rejected(input.pixels.format.premultiplied = true, "no alpha to multiply by");
    assert_rejected(frame.outputs = nullptr, "the pipeline has 1 output, but the call supplies 0");
    assert_rejected(frame.device = 1, "the context has no device 1");

    test_frame fixture;
    frame_init(&fixture, 1);
    assert_fails(weft_frame_run(nullptr, frames_pipeline, &fixture.frame, &error), error,
                 WEFT_ERROR_USAGE, "'context' is NULL");
    assert_fails(weft_frame_run(frames_context, nullptr, &fixture.frame, &error), error,
                 WEFT_ERROR_USAGE, "'pipeline' is NULL");
    assert_int_equal(weft_run(frames_context, frames_pipeline, nullptr, nullptr, nullptr),
                     WEFT_ERROR_USAGE);
}

static void a_frame_from_an_older_header_has_defaults(void **) {
    test_frame fixture;
    frame_init(&fixture, 1);
    fixture.frame.struct_size = offsetof(weft_frame, device);
    fixture.frame.device = 99;
    assert_ok(weft_frame_run(frames_context, frames_pipeline, &fixture.frame, &error), error);
    assert_true(frame_has_step(&fixture, FRAME_STEP));
}

// The output starts three rows further on, so each band overwrites rows that the next one reads.
static void an_image_beyond_the_largest_buffer_runs_in_bands(void **) {
    enum { DIMENSION = 1200, ROW = 3 * DIMENSION, SHIFT = 3 * ROW };
    static unsigned char memory[DIMENSION * ROW + SHIFT];
    for (int i = 0; i < DIMENSION * ROW; i++)
        memory[i] = i % 199;
    weft_pixels input = {memory, 0, DIMENSION, DIMENSION, {WEFT_ORDER_RGB, WEFT_UNORM8, false}};
    weft_pixels output = input;
    output.data = memory + SHIFT;
    weft_context *context;
    assert_ok(weft_context_create(nullptr, &context, &error), error);
    context->devices[0]->max_allocation = 1 << 20;
    assert_ok(weft_run(context, frames_pipeline, &input, &output, &error), error);
    for (int i = 0; i < DIMENSION * ROW; i++)
        assert_int_equal(memory[SHIFT + i], i % 199 + FRAME_STEP);
    weft_context_destroy(context);
}

static void a_device_with_its_own_memory_takes_a_window_of_a_pinned_image(void **) {
    test_frame fixture;
    frame_init(&fixture, 1);
    weft_context *context;
    weft_image *pinned;
    assert_ok(weft_context_create(nullptr, &context, &error), error);
    context->devices[0]->shares_memory = false;
    assert_ok(weft_image_create_pinned(context, 0, &fixture.input.pixels, &pinned, &error), error);
    weft_pixels window = *weft_image_pixels(pinned);
    const unsigned char *image_bytes = window.data;
    window.data = (char *)window.data + 3;
    window.width--;
    assert_ok(weft_run(context, frames_pipeline, &window, &window, &error), error);
    for (int i = 0; i < FRAME_BYTES; i++)
        assert_int_equal(image_bytes[i],
                         fixture.before[i] + (i / 3 % FRAME_WIDTH ? FRAME_STEP : 0));
    weft_image_destroy(pinned);
    weft_context_destroy(context);
}

// Each row lies in a page of its own, at an odd address, and the pages between the rows are
// read-only, as is all of the input. A driver that writes back a copy of either image crashes.
static void row_gaps_and_inputs_are_never_written(void **) {
    test_frame fixture;
    frame_init(&fixture, 1);
    size_t page_size = sysconf(_SC_PAGESIZE), stride = 2 * page_size, size = stride * FRAME_HEIGHT;
    unsigned char *memory =
        mmap(nullptr, 2 * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(memory && memory != MAP_FAILED);
    weft_pixels input = fixture.input.pixels, output = input;
    input.data = memory + 1;
    output.data = memory + size + 1;
    input.stride = output.stride = stride;
    constexpr size_t ROW_SIZE = FRAME_BYTES / FRAME_HEIGHT;
    for (int y = 0; y < FRAME_HEIGHT; y++) {
        memcpy(memory + 1 + y * stride, fixture.before + y * ROW_SIZE, ROW_SIZE);
        assert_int_equal(mprotect(memory + size + y * stride + page_size, page_size, PROT_READ), 0);
    }
    assert_int_equal(mprotect(memory, size, PROT_READ), 0);
    assert_ok(weft_run(frames_context, frames_pipeline, &input, &output, &error), error);
    for (int y = 0; y < FRAME_HEIGHT; y++)
        memcpy(fixture.after + y * ROW_SIZE, memory + size + 1 + y * stride, ROW_SIZE);
    assert_true(frame_has_step(&fixture, FRAME_STEP));
    munmap(memory, 2 * size);
}

static void a_german_locale_changes_nothing(void **) {
    assert_ok(frame_run_step(frames_context, 1, &error), error);
    int initial_count = count_built_programs(frames_context);
    assert_ok(frame_run_step(frames_context, 33, &error), error);
    assert_int_equal(count_built_programs(frames_context), initial_count);
}

static bool is_fork_error(weft_status status) {
    return status == WEFT_ERROR_USAGE && strstr(error.message, "after fork");
}

static void a_forked_child_gets_errors_and_its_parent_continues(void **state) {
    test_frame fixture;
    frame_init(&fixture, 1);
    weft_frame_queue *queue;
    weft_context *context;
    assert_ok(weft_frame_queue_create(frames_context, nullptr, &queue, &error), error);
    assert_ok(frame_run_step(frames_context, 1, &error), error);
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        bool is_rejected =
            is_fork_error(
                weft_frame_run(frames_context, frames_pipeline, &fixture.frame, &error)) &&
            is_fork_error(weft_context_create(nullptr, &context, &error)) &&
            is_fork_error(weft_frame_queue_finish(queue, &error)) &&
            is_fork_error(weft_frame_queue_submit(queue, frames_pipeline, &fixture.frame, nullptr,
                                                  nullptr, nullptr, &error));
        weft_frame_queue_destroy(queue);
        tear_down_frames(state);
        _exit(is_rejected ? 0 : 1);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_ok(frame_run_step(frames_context, 2, &error), error);
    weft_frame_queue_destroy(queue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_need_no_device_and_no_data),
        cmocka_unit_test(after_compiling_ahead_no_size_or_param_compiles),
        cmocka_unit_test(inputs_and_outputs_are_matched_by_name),
        cmocka_unit_test(invalid_arguments_are_named),
        cmocka_unit_test(a_frame_from_an_older_header_has_defaults),
        cmocka_unit_test(an_image_beyond_the_largest_buffer_runs_in_bands),
        cmocka_unit_test(a_device_with_its_own_memory_takes_a_window_of_a_pinned_image),
        cmocka_unit_test(row_gaps_and_inputs_are_never_written),
        german_locale_test(a_german_locale_changes_nothing),
        cmocka_unit_test(a_forked_child_gets_errors_and_its_parent_continues),
    };
    return cmocka_run_group_tests(tests, set_up_frames, tear_down_frames);
}

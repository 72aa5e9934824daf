// Batches through the public interface: progress, cancelling, and devices that fail.
#include "fake_driver/fake_driver.h"
#include "support/solid_image.h"

#include <stdlib.h>
#include <string.h>

enum { IMAGE_COUNT = 30 };

typedef struct test_case {
    const char *device;
    int jobs;
    size_t max_memory;
    int cancel_after, fail_after; // numbers of results, after which these happen
    int failing_launches;
    weft_trace_callback *trace;

    weft_batch *batch;
    const weft_device_info *first_device;
    weft_batch_progress progress;
    int result_count, on_first_device, warning_count;
    weft_program_counts programs;
    bool is_consistent;
} test_case;

static void record_result(void *user, const weft_batch_result *result) {
    test_case *self = user;
    weft_batch_progress now = weft_batch_get_progress(self->batch);
    self->result_count++;
    self->is_consistent &=
        now.ok + now.failed + now.skipped == (size_t)self->result_count &&
        now.fraction >= self->progress.fraction &&
        (result->outcome == WEFT_BATCH_FAILED || file_exists(result->outputs[0]));
    self->progress = now;
    self->on_first_device += result->device == self->first_device;
    if (self->result_count == self->cancel_after)
        weft_batch_cancel(self->batch);
    if (self->result_count == self->fail_after) {
        fake.failing = "launch";
        fake.times = self->failing_launches;
        fake.result = CL_OUT_OF_RESOURCES;
    }
}

static void count_warnings(void *user, weft_log_level level, const char *message) {
    ((test_case *)user)->warning_count +=
        level == WEFT_LOG_WARNING && strstr(message, "other devices");
}

static weft_status run_test_case(test_case *self) {
    weft_error error;
    weft_pipeline *pipeline;
    weft_context *context;
    weft_context_options devices = {
        .device = self->device, .log = count_warnings, .log_user = self};
    weft_batch_options options = {.struct_size = sizeof options,
                                  .inputs = STRING_LIST("in"),
                                  .input_count = 1,
                                  .output = "out",
                                  .resume = true,
                                  .trace = self->trace,
                                  .trace_user = self,
                                  .jobs = self->jobs,
                                  .max_memory = self->max_memory};
    assert_ok(weft_pipeline_from_chain(BRIGHTEN, nullptr, &pipeline, &error), error);
    assert_ok(weft_context_create(&devices, &context, &error), error);
    assert_ok(weft_batch_create(pipeline, &options, &self->batch, &error), error);
    self->first_device = weft_context_device_info(context, 0);
    self->is_consistent = true;
    weft_status status = weft_batch_run(self->batch, context, record_result, self, &error);
    fake = (fake_driver){0};
    self->programs = weft_context_program_counts(context);
    assert_true(self->is_consistent);
    assert_int_equal(weft_batch_run(self->batch, context, nullptr, nullptr, nullptr),
                     WEFT_ERROR_USAGE);
    weft_batch_destroy(self->batch);
    weft_context_destroy(context);
    weft_pipeline_destroy(pipeline);
    return status;
}

static void assert_resumes(void) {
    test_case rest = {0};
    assert_int_equal(run_test_case(&rest), WEFT_OK);
    assert_int_equal(rest.result_count, IMAGE_COUNT);
    assert_true(rest.progress.fraction == 1);
    assert_images_brightened("out", IMAGE_COUNT);
}

static void can_be_cancelled(void **) {
    create_solid_images("in", IMAGE_COUNT);
    test_case cancelled = {.jobs = 3, .cancel_after = 4};
    assert_int_equal(run_test_case(&cancelled), WEFT_ERROR_CANCELLED);
    assert_in_range(cancelled.result_count, 4, 6);
    assert_int_equal(count_files("out"), cancelled.result_count);
    assert_resumes();
}

static void cancel_at_first_step(void *user, const weft_trace_span *) {
    weft_batch_cancel(((test_case *)user)->batch);
}

static void nothing_is_compiled_after_cancelling(void **) {
    create_solid_images("in", 1);
    test_case cancelled = {.jobs = 1, .trace = cancel_at_first_step};
    assert_int_equal(run_test_case(&cancelled), WEFT_ERROR_CANCELLED);
    assert_int_equal(cancelled.programs.compiled + cancelled.programs.cached, 0);
}

// So little memory allows only one worker, which makes the order of events certain.
static void files_move_from_a_failed_device_to_another(void **) {
    create_solid_images("in", IMAGE_COUNT);
    test_case both = {
        .device = "all", .max_memory = 8 << 20, .fail_after = 5, .failing_launches = 1};
    assert_int_equal(run_test_case(&both), WEFT_OK);
    assert_int_equal(both.on_first_device, 5);
    assert_int_equal(both.warning_count, 1);
    assert_images_brightened("out", IMAGE_COUNT);
}

static void losing_the_only_device_leaves_no_partial_file(void **) {
    create_solid_images("in", IMAGE_COUNT);
    test_case lost = {.jobs = 1, .fail_after = 5, .failing_launches = 1000};
    assert_int_equal(run_test_case(&lost), WEFT_OK);
    assert_int_equal(lost.progress.failed, IMAGE_COUNT - 5);
    assert_int_equal(count_files("out"), 5);
    assert_resumes();
}

int main(void) {
    setenv("POCL_DEVICES", "pthread basic", true);
    const struct CMUnitTest tests[] = {
        temporary_directory_test(can_be_cancelled),
        temporary_directory_test(nothing_is_compiled_after_cancelling),
        temporary_directory_test(files_move_from_a_failed_device_to_another),
        temporary_directory_test(losing_the_only_device_leaves_no_partial_file),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

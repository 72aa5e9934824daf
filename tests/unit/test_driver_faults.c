// What happens when the driver fails, or is not the one that filled the cache.
#include "fake_driver/fake_driver.h"
#include "support/device.h"
#include "support/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FACTOR = 3, ALWAYS = 1000 };

static int set_up(void **state) {
    fake = (fake_driver){0};
    return enter_temporary_directory(state);
}

#define fake_test(function)                                                                        \
    cmocka_unit_test_setup_teardown(function, set_up, leave_temporary_directory)

static void fail_call(const char *function, int skip, int times, cl_int result) {
    fake = (fake_driver){function, skip, times, .result = result};
}

static int count_cache_entries(void) {
    weft_error error;
    weft_cache_info info;
    assert_ok(weft_cache_describe(&(weft_context_options){.cache_dir = "cache"}, &info, &error),
              error);
    return info.entries;
}

static weft_status start_and_multiply(weft_error *error) {
    weft_context *context = nullptr;
    WEFT_TRY(weft_context_create(&(weft_context_options){.cache_dir = "cache"}, &context, error));
    weft_status status = run_multiply_program(context->devices[0], FACTOR, error);
    weft_context_destroy(context);
    return status;
}

static void any_failure_of_a_cached_binary_falls_back(void **) {
    const char *steps[] = {
        "clCreateProgramWithBinary", "clBuildProgram", "clCreateKernel", "clSetKernelArg",
        "clEnqueueNDRangeKernel",    "launch"};
    assert_counts(run_multiply_in_new_context("cache", FACTOR), 1, 0, 0);
    for (int i = 0; i < WEFT_ARRAY_LENGTH(steps); i++) {
        fail_call(steps[i], 0, 1, CL_INVALID_BINARY);
        assert_counts(run_multiply_in_new_context("cache", FACTOR), 1, 0, 1);
        assert_contains(fake.options, "-DWEFT_REBUILD_");
        assert_counts(run_multiply_in_new_context("cache", FACTOR), 0, 1, 0);
    }
}

static void each_failed_call_is_named_or_recovered_from(void **) {
    weft_error error;
    for (const char *const *function = fake_functions; *function; function++) {
        int failure_count = 0;
        for (int warm = 0; warm < 2; warm++) {
            fake = (fake_driver){0};
            weft_context_options options = {.cache_dir = "cache"};
            assert_ok(warm ? start_and_multiply(&error) : weft_cache_clear(&options, &error),
                      error);
            fail_call(*function, 0, ALWAYS, CL_OUT_OF_RESOURCES);
            if (start_and_multiply(&error) != WEFT_OK) {
                assert_contains(error.message, *function);
                assert_contains(error.message, "CL_OUT_OF_RESOURCES (-5)");
            }
            failure_count += ALWAYS - fake.times;
        }
        assert_true(failure_count > 0);
    }
}

static void a_program_that_never_ran_is_not_stored(void **) {
    weft_error error;
    fail_call("launch", 0, ALWAYS, -9999);
    assert_int_equal(start_and_multiply(&error), WEFT_ERROR_DEVICE);
    assert_contains(error.message, "node 'times': the command queued by clEnqueueNDRangeKernel");
    assert_contains(error.message, "NVIDIA");
    assert_int_equal(count_cache_entries(), 0);
}

static void a_later_silent_failure_is_reported(void **) {
    weft_error error;
    weft_context *context = create_test_context("");
    fail_call("launch", 1, 1, CL_OUT_OF_RESOURCES);
    assert_ok(run_multiply_program(context->devices[0], FACTOR, &error), error);
    assert_int_equal(run_multiply_program(context->devices[0], FACTOR, &error), WEFT_ERROR_DEVICE);
    assert_contains(error.message, "node 'times': ");
    assert_ok(run_multiply_program(context->devices[0], FACTOR, &error), error);
    assert_counts(weft_context_program_counts(context), 1, 0, 0);
    weft_context_destroy(context);
}

static void another_driver_version_never_sees_the_binary(void **) {
    assert_counts(run_multiply_in_new_context("cache", FACTOR), 1, 0, 0);
    fake.driver_version = "99.0";
    assert_counts(run_multiply_in_new_context("cache", FACTOR), 1, 0, 0);
    assert_int_equal(fake.binaries_seen, 0);
    assert_counts(run_multiply_in_new_context("cache", FACTOR), 0, 1, 0);
}

static void a_failing_platform_is_skipped(void **) {
    fake.broken_platform = true;
    assert_counts(run_multiply_in_new_context("", FACTOR), 1, 0, 0);
}

// The name of the device that `selector` opens, and how many it opens.
static int select_devices(const char *selector, const char *expected) {
    weft_error error;
    weft_context *context = nullptr;
    assert_ok(weft_context_create(&(weft_context_options){.device = selector, .cache_dir = "cache"},
                                  &context, &error),
              error);
    assert_string_equal(weft_context_device_info(context, 0)->name, expected);
    int count = weft_context_device_count(context);
    weft_context_destroy(context);
    return count;
}

static void devices_are_chosen_by_type_index_name_and_platform(void **) {
    weft_error error;
    weft_device_list *list = nullptr;
    fake.gpu = true;
    assert_ok(weft_device_list_create(&list, &error), error);
    const weft_device_info *real = weft_device_list_get(list, 0);
    bool has_only_cpu = real->type == WEFT_DEVICE_CPU && !weft_device_list_get(list, 2);
    if (has_only_cpu) {
        assert_string_equal(weft_device_list_best(list)->name, "Fake GPU");
        const char *gpu_selectors[] = {"gpu", "GPU", "1", "fake g", real->platform};
        for (int i = 0; i < WEFT_ARRAY_LENGTH(gpu_selectors); i++)
            assert_int_equal(select_devices(gpu_selectors[i], "Fake GPU"), 1);
        const char *cpu_selectors[] = {"cpu", "0", real->name};
        for (int i = 0; i < WEFT_ARRAY_LENGTH(cpu_selectors); i++)
            assert_int_equal(select_devices(cpu_selectors[i], real->name), 1);
        assert_int_equal(select_devices("all", "Fake GPU"), 2);

        fake.gpu_is_busy = true;
        assert_int_equal(select_devices(real->platform, real->name), 1);
        weft_context *context = nullptr;
        assert_int_equal(
            weft_context_create(&(weft_context_options){.device = "gpu"}, &context, &error),
            WEFT_ERROR_NO_DEVICE);
        assert_contains(error.message, "cannot open Fake GPU: clCreateContext failed");
    }
    weft_device_list_destroy(list);
    if (!has_only_cpu)
        skip();
}

static void record_warning(void *warning, weft_log_level level, const char *message) {
    if (level == WEFT_LOG_WARNING)
        snprintf(((weft_error *)warning)->message, sizeof(weft_error){}.message, "%s", message);
}

static weft_status open_fake_gpu(const char *cache_dir, weft_error *error) {
    weft_context *context = nullptr;
    weft_context_options options = {.device = "Fake GPU", .cache_dir = cache_dir};
    weft_status status = weft_context_create(&options, &context, error);
    weft_context_destroy(context);
    return status;
}

static void a_device_that_computes_wrongly_is_skipped(void **) {
    weft_error error, warning = {};
    fake = (fake_driver){.gpu = true, .gpu_corrupts_reads = true, .driver_version = "3.0-wrong"};
    assert_int_equal(open_fake_gpu("cache", &error), WEFT_ERROR_NO_DEVICE);
    assert_contains(error.message, "driver 3.0-wrong) is not used");
    assert_contains(error.message, "known-answer test: warping");
    assert_contains(error.message, "; 1 of ");

    weft_context *context = nullptr;
    weft_context_options options = {
        .device = "all", .cache_dir = "cache", .log = record_warning, .log_user = &warning};
    assert_ok(weft_context_create(&options, &context, &error), error);
    for (int i = 0; i < weft_context_device_count(context); i++)
        assert_string_not_equal(weft_context_device_info(context, i)->name, "Fake GPU");
    assert_contains(warning.message, "Fake GPU");
    weft_context_destroy(context);
}

static void a_verdict_lasts_until_the_driver_changes_or_the_cache_is_cleared(void **) {
    weft_error error;
    fake = (fake_driver){.gpu = true, .gpu_corrupts_reads = true, .driver_version = "3.0-old"};
    assert_int_equal(open_fake_gpu("cache", &error), WEFT_ERROR_NO_DEVICE);
    fake.gpu_corrupts_reads = false;
    assert_int_equal(open_fake_gpu("cache", &error), WEFT_ERROR_NO_DEVICE);
    assert_contains(error.message, "known-answer test");
    fake.driver_version = "3.0-new";
    assert_ok(open_fake_gpu("cache", &error), error);
    fake.driver_version = "3.0-old";
    assert_ok(weft_cache_clear(&(weft_context_options){.cache_dir = "cache"}, &error), error);
    assert_ok(open_fake_gpu("cache", &error), error);
}

static void a_verdict_is_cached_without_a_writable_cache_directory(void **) {
    weft_error error;
    file_write_text("file", "not a directory");
    assert_int_equal(setenv("TMPDIR", ".", true), 0);
    fake = (fake_driver){.gpu = true, .gpu_corrupts_reads = true, .driver_version = "3.0-tmp"};
    assert_int_equal(open_fake_gpu("file/cache", &error), WEFT_ERROR_NO_DEVICE);
    fake.options[0] = '\0';
    assert_int_equal(open_fake_gpu("file/cache", &error), WEFT_ERROR_NO_DEVICE);
    assert_int_equal(unsetenv("TMPDIR"), 0);
    assert_string_equal(fake.options, "");
}

static void a_failed_call_gives_no_verdict(void **) {
    weft_error error;
    fake =
        (fake_driver){"clBuildProgram", .times = 1, CL_OUT_OF_RESOURCES, "3.0-busy", .gpu = true};
    assert_int_equal(open_fake_gpu("cache", &error), WEFT_ERROR_NO_DEVICE);
    assert_contains(error.message, "cannot test Fake GPU: ");
    assert_ok(open_fake_gpu("cache", &error), error);
}

static void extensions_are_whole_words(void **) {
    weft_device_info device = {.extensions = "cl_khr_fp16_plus  cl_khr_fp64 cl_last"};
    assert_true(weft_device_has_extension(&device, "cl_khr_fp64"));
    assert_true(weft_device_has_extension(&device, "cl_last"));
    assert_false(weft_device_has_extension(&device, "cl_khr_fp16"));
    assert_false(weft_device_has_extension(&device, "khr_fp64"));
    assert_false(weft_device_has_extension(&device, ""));
}

static void every_status_has_a_name(void **) {
    for (cl_int status = 0; status >= -72; status--)
        if (status > -20 || status <= -30)
            assert_memory_equal(weft_cl_get_status_name(status), "CL_", 3);
    assert_string_equal(weft_cl_get_status_name(-54), "CL_INVALID_WORK_GROUP_SIZE");
    assert_string_equal(weft_cl_get_status_name(-1001), "CL_PLATFORM_NOT_FOUND_KHR");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_test(any_failure_of_a_cached_binary_falls_back),
        fake_test(each_failed_call_is_named_or_recovered_from),
        fake_test(a_program_that_never_ran_is_not_stored),
        fake_test(a_later_silent_failure_is_reported),
        fake_test(another_driver_version_never_sees_the_binary),
        fake_test(a_failing_platform_is_skipped),
        fake_test(devices_are_chosen_by_type_index_name_and_platform),
        fake_test(a_device_that_computes_wrongly_is_skipped),
        fake_test(a_verdict_lasts_until_the_driver_changes_or_the_cache_is_cleared),
        fake_test(a_verdict_is_cached_without_a_writable_cache_directory),
        fake_test(a_failed_call_gives_no_verdict),
        cmocka_unit_test(extensions_are_whole_words),
        cmocka_unit_test(every_status_has_a_name),
    };
    // While one context is open, PoCL keeps its compiler loaded, which halves each build's time.
    weft_context *keepalive_context = create_test_context("");
    int failed = cmocka_run_group_tests(tests, nullptr, nullptr);
    weft_context_destroy(keepalive_context);
    return failed;
}

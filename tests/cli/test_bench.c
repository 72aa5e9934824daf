// weft bench: what it reports and how the metrics relate. Nothing here depends on speed.
#include "support/json.h"
#include "support/solid_image.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SHORT_RUN_OPTIONS "--runs", "3", "--time", "1"
#define run_bench(...) run_weft("bench", SHORT_RUN_OPTIONS, "--run-only", __VA_ARGS__)

static cJSON *parse_json_output(program_result result, int status) {
    assert_exit(result, status);
    cJSON *document = cJSON_Parse(result.out);
    assert_non_null(document);
    return document;
}

static void assert_near(double value, double expected) {
    assert_true(fabs(value - expected) <= 1e-2 * fabs(expected) + 2e-6);
}

static void assert_times(const cJSON *times) {
    assert_int_equal(json_get_number(times, "runs"), 3);
    double min = json_get_number(times, "min"), median = json_get_number(times, "median");
    double max = json_get_number(times, "max");
    assert_true(0 < min && min <= median && median <= max);
    assert_near(json_get_number(times, "lower_quartile"), (min + median) / 2);
    assert_near(json_get_number(times, "spread") + 1, (max - min) / 2 / median + 1);
}

static void a_file_is_timed_step_by_step(void **) {
    create_sized_solid_image("in.png", 300, 200, 50);
    cJSON *document = parse_json_output(run_weft("bench", SHORT_RUN_OPTIONS, "-e",
                                                 "invert id=dark | grayscale id=gray", "--input",
                                                 "in.png", "--json"),
                                        0);
    assert_int_equal(cJSON_GetArraySize(json_get_member(document, "results")), 1);
    const cJSON *result = json_get_member(document, "results")->child;
    for (const char *const *step =
             STRING_LIST("run_ms", "decode_ms", "upload_ms", "download_ms", "encode_ms");
         *step; step++)
        assert_times(json_get_member(result, *step));
    assert_true(json_get_number(json_get_member(result, "build_cold_ms"), "median") > 0);
    assert_string_equal(json_get_string(result, "pixel_format"), "rgb8");

    double median = json_get_number(json_get_member(result, "run_ms"), "median"),
           bytes = 300 * 200 * (3 + 1);
    assert_near(json_get_number(result, "megapixels_per_s"), 0.06 / (median / 1000));
    assert_near(json_get_number(result, "gb_per_s"), bytes / 1e9 / (median / 1000));
    assert_near(json_get_number(result, "copy_share"),
                json_get_number(result, "gb_per_s") / json_get_number(result, "copy_gb_per_s"));
    const cJSON *kernel = json_get_member(result, "kernels")->child;
    assert_null(kernel->next);
    assert_string_equal(json_get_string(kernel, "name"), "dark + gray");
    assert_times(json_get_member(kernel, "ms"));
    assert_near(json_get_number(kernel, "gb_per_s"),
                bytes / 1e6 / json_get_number(json_get_member(kernel, "ms"), "median"));
    cJSON_Delete(document);
}

// PoCL keeps each program that it compiles in a directory of its own.
static void a_cold_build_misses_the_driver_cache_and_leaves_no_files(void **) {
    file_write_text("temporary/kept", "");
    program_call call = {
        STRING_LIST(WEFT_PROGRAM, "bench", "invert", SHORT_RUN_OPTIONS, "--size", "8x8"),
        .environment = STRING_LIST("POCL_CACHE_DIR=driver", "TMPDIR=temporary")};
    int before = 0;
    for (int pass = 0; pass < 2; pass++) {
        program_result result = program_run(call);
        assert_exit(result, 0);
        assert_contains(result.out, "build cached");
        if (!file_exists("driver"))
            skip();
        int programs =
            (int)program_run((program_call){.argv = STRING_LIST("find", "driver", "-name",
                                                                "program.bc", "-printf", ".")})
                .out_size;
        assert_true(programs > before);
        before = programs;
    }
    assert_int_equal(count_files("temporary"), 1);
}

static void sweeps_sizes_and_formats_multiply(void **) {
    cJSON *document = parse_json_output(
        run_bench("linear", "--set", "offset=0", "--sweep", "gain=2,[1,2,3]", "--size", "9x7,20x3",
                  "--pixel-format", "rgb8", "--pixel-format", "rgb16", "--json"),
        0);
    const cJSON *result = json_get_member(document, "results")->child;
    for (int i = 0; i < 8; i++, result = result->next) {
        assert_string_equal(json_get_string(result, "settings"),
                            i < 4 ? "offset=0 gain=2" : "offset=0 gain=[1,2,3]");
        assert_int_equal(json_get_number(result, "bytes"), (i & 2 ? 60 : 63) * (i & 1 ? 12 : 6));
        assert_false(cJSON_HasObjectItem(result, "upload_ms"));
    }
    assert_null(result);
    cJSON_Delete(document);
}

// Every example is loaded before any is timed, and the first that has no such parameter rejects it.
static void the_suite_skips_examples_that_do_not_load(void **) {
    program_result result = run_bench("suite", "--no-code", "--set", "nothing=1");
    assert_exit(result, 2);
    assert_contains(result.err, "the example of kernel is not timed");
    assert_contains(result.err, "cannot set 'nothing=1'");
}

static void a_failing_kernel_does_not_stop_the_others(void **) {
    file_write_text(
        "mine.cl", "kernel void odd(global int *numbers) {}\n"
                   "kernel void fill(read_only image2d_t in, write_only image2d_t out, float v) {\n"
                   "    write_imagef(out, (int2)(get_global_id(0), get_global_id(1)), v);\n"
                   "}\n");
    program_result result = run_bench("mine.cl", "--set", "args=0.5", "--size", "8x8", "--json");
    cJSON *document = parse_json_output(result, 1);
    assert_contains(result.err, "signature");
    assert_string_equal(json_get_string(json_get_member(document, "results")->child, "pipeline"),
                        "fill");
    assert_string_equal(json_get_string(json_get_member(document, "failures")->child, "pipeline"),
                        "odd");
    cJSON_Delete(document);
}

// With every step, since none may touch the output that is kept for comparing.
static void devices_are_compared(void **) {
    cJSON *document = parse_json_output(
        program_run((program_call){STRING_LIST(WEFT_PROGRAM, "bench", "invert", SHORT_RUN_OPTIONS,
                                               "--size", "40x9", "--device", "all", "--json"),
                                   .environment = STRING_LIST("POCL_DEVICES=pthread pthread")}),
        0);
    const cJSON *first = json_get_member(document, "results")->child;
    assert_false(cJSON_HasObjectItem(first, "agreement"));
    for (const cJSON *other = first->next; other; other = other->next) {
        const cJSON *agreement = json_get_member(other, "agreement");
        assert_true(cJSON_IsTrue(json_get_member(agreement, "agrees")));
        assert_true(json_get_number(agreement, "device_index") ==
                    json_get_number(first, "device_index"));
    }
    bool alone = !first->next;
    cJSON_Delete(document);
    if (alone)
        skip();
}

static void write_baseline(const cJSON *document, double min, double median) {
    const cJSON *run = json_get_member(json_get_member(document, "results")->child, "run_ms");
    cJSON_SetNumberHelper(json_get_member(run, "min"), min);
    for (const char *const *key = STRING_LIST("lower_quartile", "median", "upper_quartile"); *key;
         key++)
        cJSON_SetNumberHelper(json_get_member(run, *key), median);
    char *text = cJSON_Print(document);
    file_write_text("old.json", text);
    free(text);
}

// No machine takes a nanosecond or a day.
static void a_baseline_reports_only_significant_changes(void **) {
    cJSON *old = parse_json_output(run_bench("invert", "--size", "8x8", "--json"), 0);
    static const struct {
        double min, median;
        const char *verdict;
        int status;
    } cases[] = {{1e-6, 1e-6, "slower", 1}, {1e8, 1e8, "faster", 0}, {1e-6, 1e8, "same", 0}};
    for (int i = 0; i < 3; i++) {
        write_baseline(old, cases[i].min, cases[i].median);
        cJSON *document =
            parse_json_output(run_bench("invert", "--size", "8x8", "--json", "--baseline",
                                        "old.json", "--fail-on-regression"),
                              cases[i].status);
        const cJSON *result = json_get_member(document, "results")->child;
        assert_string_equal(json_get_string(json_get_member(result, "baseline"), "verdict"),
                            cases[i].verdict);
        assert_near(json_get_number(json_get_member(result, "baseline"), "change"),
                    json_get_number(json_get_member(result, "run_ms"), "median") / cases[i].median -
                        1);
        cJSON_Delete(document);
    }
    cJSON_Delete(old);
    program_result result =
        run_bench("invert", "--size", "9x9", "--baseline", "old.json", "--fail-on-regression");
    assert_exit(result, 1);
    assert_contains(result.err, "none of these cases");
}

static void names_are_escaped(void **) {
    const char *name = "=<b>&\",\x1b.png";
    create_solid_image(name, 50);
    program_result result = run_bench("invert", "--input", name, "--csv", "--html", "page.html");
    assert_exit(result, 0);
    assert_contains(result.out, "\n\"invert\",\"\",\"'=<b>&\"\",\\x1b.png\",");
    char *page = file_read("page.html", nullptr);
    assert_contains(page, "=&lt;b&gt;&amp;&quot;,\\x1b.png");
    assert_contains(page, "<rect width=");
    assert_null(strstr(page, "<b>"));
    assert_null(strstr(page, "<script"));
    free(page);
    result = run_bench("invert", "--input", name, "--html", "page.html");
    assert_exit(result, 0);
    assert_null(strchr(result.out, '\x1b'));
}

static void usage_errors_name_their_cause(void **) {
    file_write_text("mine.html", "<!DOCTYPE html>");
    static const char *const cases[][3] = {{"--html", "mine.html", "is not replaced"},
                                           {"--baseline", "mine.html", "is not what"},
                                           {"--size", "4x4,big", "not 'big'"},
                                           {"--size", "99999x99999", "1000000000"},
                                           {"--sweep", "sigm=1,2", "did you mean 'sigma'"},
                                           {"--tolerance", "9", "--baseline"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        program_result result = run_bench("gaussian_blur", cases[i][0], cases[i][1]);
        assert_exit(result, 2);
        assert_contains(result.err, cases[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temporary_directory_test(a_file_is_timed_step_by_step),
        temporary_directory_test(a_cold_build_misses_the_driver_cache_and_leaves_no_files),
        temporary_directory_test(sweeps_sizes_and_formats_multiply),
        temporary_directory_test(the_suite_skips_examples_that_do_not_load),
        temporary_directory_test(a_failing_kernel_does_not_stop_the_others),
        temporary_directory_test(devices_are_compared),
        temporary_directory_test(a_baseline_reports_only_significant_changes),
        temporary_directory_test(names_are_escaped),
        temporary_directory_test(usage_errors_name_their_cause),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

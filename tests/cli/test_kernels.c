// The kernel filter and compiling ahead of time, from the command line.
#include "support/report.h"
#include "support/solid_image.h"

#include <stdlib.h>

#define LIFT "kernel file=lift.cl name=lift include_dirs=[\"my headers\"] defines={\"ONE\":255}"

static void write_kernel(void) {
    file_write_text("my headers/step.h", "#define STEP 10\n");
    file_write_text(
        "lift.cl", "#include \"step.h\"\n"
                   "kernel void lift(read_only image2d_t in, write_only image2d_t out, float n) {\n"
                   "    int2 p = (int2)(get_global_id(0), get_global_id(1));\n"
                   "    float4 far = read_imagef(in, p + 2);\n"
                   "    write_imagef(out, p, far + n * STEP / ONE);\n"
                   "}\n");
}

static int count_compiled_programs(void) {
    cJSON *report = report_read("report");
    int count = report_get_total(report, "compiled");
    cJSON_Delete(report);
    return count;
}

// Lifts in.png, checks the result, and says how many programs that compiled.
static int run_lift_kernel(const char *chain, int expected_level) {
    assert_exit(run_weft("run", "-e", chain, "in.png", "-o", "out.png", "--overwrite", "--report",
                         "report"),
                0);
    assert_int_equal(read_solid_level("out.png"), expected_level);
    return count_compiled_programs();
}

static void only_a_changed_source_is_compiled(void **) {
    write_kernel();
    create_sized_solid_image("in.png", 257, 131, 50);
    assert_true(run_lift_kernel(LIFT " args=[1]", 60) > 0);
    create_sized_solid_image("in.png", 7, 1, 50);
    assert_int_equal(run_lift_kernel(LIFT " args=[3]", 80), 0);
    create_sized_solid_image("in.png", 1500, 1100, 50);
    assert_int_equal(run_lift_kernel(LIFT " args=[2] radius=2", 70), 0);

    file_write_text("my headers/step.h", "#define STEP 7\n");
    assert_int_equal(run_lift_kernel(LIFT " args=[1]", 57), 1);

    file_write_text("my headers/step.h", "#define STEP 9\n");
    assert_exit(run_weft("compile", "lift.cl", "-I", "my headers", "-D", "ONE=255"), 0);
    assert_int_equal(run_lift_kernel(LIFT " args=[1]", 59), 0);
}

static void a_memory_limit_needs_a_radius(void **) {
    write_kernel();
    create_sized_solid_image("in.png", 1000, 1000, 50);
    program_result result =
        run_weft("run", "-e", (LIFT " args=[1]"), "in.png", "-o", "out.png", "--max-memory", "24M");
    assert_exit(result, 1);
    assert_contains(result.err, "memory");
    assert_exit(run_weft("run", "-e", (LIFT " args=[1] radius=2"), "in.png", "-o", "out.png",
                         "--max-memory", "24M"),
                0);
    assert_int_equal(read_solid_level("out.png"), 60);
}

static void kernel_errors_are_explained(void **) {
    write_kernel();
    create_solid_image("in.png", 50);
    program_result result = run_weft("run", "-e", LIFT, "in.png", "-o", "out.png");
    assert_exit(result, 2);
    assert_contains(result.err,
                    "kernel void lift(read_only image2d_t in, write_only image2d_t out)");
    assert_false(file_exists("out.png"));

    result = run_weft("check", "-e", "kernel file=lift.cl name=\"a(){} kernel void b\"");
    assert_exit(result, 2);
    assert_contains(result.err, "C identifier");
    assert_exit(run_weft("check", "-e", "kernel file=lift.cl name=lift defines={\"A\\nB\":1}"), 2);
    assert_exit(run_weft("check", "-e", LIFT), 0);
    assert_exit(run_weft("check", "-e", LIFT, "--no-code"), 2);
}

static void a_compiled_pipeline_runs_without_compiling(void **) {
    program_result result = run_weft("compile", "-e", BRIGHTEN, "--pixel-format", "rgb8");
    assert_exit(result, 0);
    create_sized_solid_image("in.png", 300, 200, 50);
    assert_int_equal(run_lift_kernel(BRIGHTEN, 50 + BRIGHTEN_STEP), 0);
}

int main(void) {
    setenv("WEFT_CACHE_DIR", "cache", 1); // inside each test's temporary directory
    const struct CMUnitTest tests[] = {
        temporary_directory_test(only_a_changed_source_is_compiled),
        temporary_directory_test(a_memory_limit_needs_a_radius),
        temporary_directory_test(kernel_errors_are_explained),
        temporary_directory_test(a_compiled_pipeline_runs_without_compiling),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

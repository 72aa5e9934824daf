// weft devices, weft cache, and weft compile on a .cl file.
#include "support/files.h"
#include "support/program.h"

#include <cjson/cJSON.h>
#include <stdlib.h>
#include <string.h>

#define run_with_cache(...)                                                                        \
    program_run((program_call){STRING_LIST(WEFT_PROGRAM, __VA_ARGS__),                             \
                               .environment = STRING_LIST("WEFT_CACHE_DIR=cache")})

static const cJSON *find_format(const cJSON *device, const char *name) {
    const cJSON *format = nullptr, *formats = cJSON_GetObjectItem(device, "formats");
    cJSON_ArrayForEach (format, formats) {
        if (strcmp(cJSON_GetStringValue(cJSON_GetObjectItem(format, "name")), name) == 0)
            break;
    }
    assert_non_null(format);
    return format;
}

static void devices_and_their_formats_are_listed(void **) {
    program_result result = run_weft("devices", "--formats", "--json");
    assert_exit(result, 0);
    cJSON *json = cJSON_Parse(result.out);
    const cJSON *device = cJSON_GetArrayItem(cJSON_GetObjectItem(json, "devices"), 0);
    // OpenCL guarantees the one, and has no format for the other.
    assert_true(cJSON_IsTrue(cJSON_GetObjectItem(find_format(device, "rgba8"), "native")));
    assert_true(cJSON_IsFalse(cJSON_GetObjectItem(find_format(device, "rgb8"), "native")));
    result = run_weft("devices", "--formats");
    assert_contains(result.out, cJSON_GetStringValue(cJSON_GetObjectItem(device, "name")));
    assert_contains(result.out, "converted to CL_RGBA CL_UNORM_INT8");
    cJSON_Delete(json);
}

static void with_no_driver_it_says_what_to_install(void **) {
    const char *const *no_drivers = STRING_LIST("OCL_ICD_VENDORS=.", "OCL_ICD_FILENAMES");
    program_result result = program_run(
        (program_call){STRING_LIST(WEFT_PROGRAM, "devices"), .environment = no_drivers});
    assert_exit(result, 3);
    assert_contains(result.err, "pocl-opencl-icd");
    assert_exit(program_run((program_call){STRING_LIST(WEFT_PROGRAM, "cache", "info"),
                                           .environment = no_drivers}),
                0);
}

static void an_unknown_device_gets_the_list(void **) {
    program_result result = run_weft("compile", "a.cl", "--device", "abacus");
    assert_exit(result, 3);
    assert_contains(result.err, "'abacus'");
    assert_contains(result.err, "  0  ");
}

static void a_file_is_compiled_cached_and_written(void **) {
    file_write_text("my headers/size.h", "#define SIZE (WIDTH * 2)\n");
    file_write_text("a.cl", "#include <size.h>\n"
                            "kernel void fill(global TYPE *v) {\n"
                            "    *v = SIZE;\n"
                            "}\n");
    program_result result = run_with_cache("compile", "a.cl", "-I", "my headers", "-D", "TYPE=int");
    assert_exit(result, 2);
    assert_contains(result.err, "a.cl:3:");
    assert_contains(run_with_cache("cache", "info").out, "entries: 0");

    result = run_with_cache("compile", "a.cl", "-I", "my headers", "-DWIDTH=4", "-D",
                            "TYPE=unsigned int", "-o", "a.bin");
    assert_exit(result, 0);
    assert_contains(result.out, "fill");
    size_t size = 0;
    free(file_read("a.bin", &size));
    assert_true(size > 0);
    assert_contains(run_with_cache("cache", "info").out, "entries: 1");
    assert_contains(run_with_cache("cache", "clear").out, "removed: 1");
    assert_contains(run_with_cache("cache", "info").out, "entries: 0");

    assert_exit(run_with_cache("compile", "a.cl", "-D", "A B"), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temporary_directory_test(devices_and_their_formats_are_listed),
        temporary_directory_test(with_no_driver_it_says_what_to_install),
        temporary_directory_test(an_unknown_device_gets_the_list),
        temporary_directory_test(a_file_is_compiled_cached_and_written),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

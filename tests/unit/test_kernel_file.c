// Reading users' kernel files: includes, defines, and the lines that the compiler reports.
#include "graph/kernel_file.h"
#include "support/device.h"
#include "support/files.h"

#include <stdlib.h>
#include <string.h>

static weft_context *context;

// Expands main.cl, and compiles it if `compile`. The message lasts until the next call.
static const char *get_error_message(bool compile) {
    static weft_error error;
    weft_kernel_file file = {"main.cl", (const char *[]){"none", "my headers"},
                             .include_dir_count = 2};
    weft_kernel *kernel = nullptr;
    weft_status status = weft_kernel_file_expand(&file, &error);
    if (status == WEFT_OK && compile)
        status =
            weft_kernel_create(context->devices[0], file.source.data, "k", "k", &kernel, &error);
    weft_kernel_destroy(kernel);
    weft_string_buffer_free(&file.source);
    return status == WEFT_OK ? "" : error.message;
}

static void includes_work_as_in_c(void **) {
    file_write_text("main.cl", "\xEF\xBB\xBF#include <a.h>\r\n"
                               "  # include /* twice */ \"a.h\" // again\r\n"
                               "/*\r\n#include \"commented.h\"\r\n*/\r\n"
                               "// a long comment \\\r\n#include \"continued.h\"\r\n"
                               "constant char text[] = \"/*\";\r\n"
                               "#if 0\r\n#include \"inactive.h\"\r\n#endif\r\n"
                               "#include \"sub/c.h\"\r\n"
                               "kernel void k(global int *v) { *v = a() + b() + D; }");
    file_write_text("my headers/a.h", "#pragma once\n#include \"b.h\"\nint a(void) { return 1; }");
    file_write_text("my headers/b.h", "#ifndef B\n#define B\n#include \"a.h\"\n#include \"b.h\"\n"
                                      "int b(void) { return 2; }\n#endif // B");
    file_write_text("sub/c.h", "#include \"d.h\"");
    file_write_text("sub/d.h", "#define D 4");
    file_write_text("d.h", "#error the wrong one");
    assert_string_equal(get_error_message(true), "");
}

static void the_log_has_the_users_files_and_lines(void **) {
    file_write_text("main.cl", "#include \"a.h\"\n"
                               "#ifdef NEVER\n#include \"a.h\"\n#else\n"
                               "int one(void) { return fifth; }\n"
                               "\n"
                               "#endif\n"
                               "kernel void k() { eighth; }\n");
    file_write_text("my headers/a.h", "\n\nint a(void) { return third; }\n");
    const char *log = get_error_message(true);
    assert_contains(log, "/my headers/a.h:3:");
    assert_contains(log, "/main.cl:5:");
    assert_contains(log, "/main.cl:8:");

    file_write_text("main.cl", "#if 1\n#include \"absent.h\"\n#endif\n");
    log = get_error_message(true);
    assert_contains(log, "/main.cl:2:");
    assert_contains(log, "cannot include 'absent.h'");
}

static void include_errors_need_no_compiler(void **) {
    assert_contains(get_error_message(false), "cannot read main.cl");
    file_write_text("main.cl", "\n#include \"a.h\"\n");
    assert_contains(get_error_message(false), "main.cl:2: cannot include 'a.h'");
    file_write_text("a.h", "#include \"main.cl\"\n");
    assert_contains(get_error_message(false), "cycle");
    file_write_text("a.h", "\n\n/* open");
    assert_contains(get_error_message(false), "a.h:3: a comment is never closed");
    file_write_text("a.h", "#include NAME");
    assert_contains(get_error_message(false), "in quotes");
    file_write("a.h", "\xFF\xFE#\0i\0", 6);
    assert_contains(get_error_message(false), "UTF-16");
}

static void exponential_includes_stop_at_the_limit(void **) {
    char padding[20000];
    memset(padding, ' ', sizeof padding);
    file_write("z", padding, sizeof padding);
    file_write_text("main.cl", "#include \"a\"");
    for (int name = 'a'; name < 'z'; name++) {
        weft_string_buffer text = {0};
        weft_string_buffer_printf(&text, "#include \"%c\"\n#include \"%c\"\n", name + 1, name + 1);
        file_write_text((char[]){(char)name, '\0'}, text.data);
        weft_string_buffer_free(&text);
    }
    assert_contains(get_error_message(false), "limit of 16 MiB");
}

static void a_define_is_an_int_or_the_nearest_float(void **) {
    weft_string_buffer text = {0};
    weft_kernel_append_define(&text, "N", -3);
    assert_string_equal(text.data, "#define N -3\n");
    const double values[] = {0.1, -2.5, 1e-40, 3e38, 4294967296.0};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(values); i++) {
        weft_string_buffer_free(&text);
        weft_kernel_append_define(&text, "N", values[i]);
        char *end = nullptr;
        assert_true(strtof(text.data + strlen("#define N "), &end) == (float)values[i]);
        assert_string_equal(end, "f\n");
    }
    weft_string_buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temporary_directory_test(includes_work_as_in_c),
        temporary_directory_test(the_log_has_the_users_files_and_lines),
        temporary_directory_test(include_errors_need_no_compiler),
        temporary_directory_test(exponential_includes_stop_at_the_limit),
        cmocka_unit_test(a_define_is_an_int_or_the_nearest_float),
    };
    context = create_test_context("");
    int failed = cmocka_run_group_tests(tests, nullptr, nullptr);
    weft_context_destroy(context);
    return failed;
}

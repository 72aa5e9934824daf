// weft run: where inputs come from, and where outputs go.
#include "support/report.h"
#include "support/solid_image.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void assert_starts_with(const char *path, const char *magic) {
    char *bytes = file_read(path, nullptr);
    assert_memory_equal(bytes, magic, strlen(magic));
    free(bytes);
}

static void mirrors_a_tree(void **) {
    create_solid_image("in/a.png", 1);
    create_solid_image("in/x/y/b.png", 2);
    create_solid_image("in/x/bare", 3);
    create_solid_image("loose/c.png", 4);
    program_result result = run_brighten("in/", "loose/c.png", "in/a.png", "-o", "new/out");
    assert_exit(result, 0);
    assert_contains(result.err, "4 images done, 1 skipped in ");
    assert_contains(result.err, "images/s");
    assert_null(strchr(result.err, '\r'));
    assert_int_equal(read_solid_level("new/out/a.png"), 11);
    assert_int_equal(read_solid_level("new/out/x/y/b.png"), 12);
    assert_int_equal(read_solid_level("new/out/x/bare"), 13);
    assert_int_equal(read_solid_level("new/out/c.png"), 14);
    assert_int_equal(count_files("new"), 4);
}

static void writes_one_file_in_the_format_of_its_name(void **) {
    create_solid_image("a.png", 1);
    program_result result = run_brighten("a.png", "-o", "sub/b.JPEG", "--quiet");
    assert_exit(result, 0);
    assert_string_equal(result.err, "");
    assert_starts_with("sub/b.JPEG", "\xff\xd8");
    assert_exit(run_brighten("a.png", "-o", "c.jpg", "--format", "png"), 2);
    assert_exit(run_brighten("a.png", "-o", "c.gif"), 2);
    assert_exit(run_brighten("a.png", "-o", "c.jgp"), 2);
    assert_exit(run_brighten("a.png", "-o", "c.npy"), 2);
    assert_exit(run_brighten("a.png", "-o", "c.qoi"), 2);
    assert_exit(run_brighten("a.png", "sub/b.JPEG", "-o", "all.tif"), 2);
    assert_exit(run_brighten("sub", "-o", "all.tif"), 2);
    assert_int_equal(count_files("."), 2);
    assert_exit(run_brighten("a.png", "-o", "photos.2024"), 0);
    assert_true(file_exists("photos.2024/a.png"));
    assert_exit(run_brighten("a.png", "-o", "c.jgp/"), 0);
    assert_true(file_exists("c.jgp/a.png"));
}

static void works_in_a_pipe(void **) {
    create_solid_image("a.png", 1);
    program_call call = {STRING_LIST(WEFT_PROGRAM, "run", "-e", BRIGHTEN, "-", "-o", "-"),
                         .input = "a.png"};
    program_result result = program_run(call);
    assert_exit(result, 0);
    file_write("b.png", result.out, result.out_size);
    assert_int_equal(read_solid_level("b.png"), 11);

    call.argv = STRING_LIST(WEFT_PROGRAM, "run", "-e", BRIGHTEN, "-", "-o", "out");
    assert_exit(program_run(call), 0);
    assert_int_equal(read_solid_level("out/stdin.png"), 11);
    assert_exit(run_brighten("a.png", "b.png", "-o", "-"), 2);
}

static void options_override_the_pipelines_outputs(void **) {
    create_solid_image("in/a.png", 1);
    file_write_text("two.json",
                    "{\"nodes\": [{\"id\": \"n\", \"filter\": \"linear\", \"offset\": 0.0392157}],"
                    " \"outputs\": [{\"from\": \"n\"}, {\"id\": \"copy\", \"from\": \"n\","
                    " \"path\": \"{dir}/copy/{stem}.{ext}\", \"format\": \"jpeg\"}]}");
    assert_exit(run_weft("run", "two.json", "in", "-o", "as-written"), 0);
    assert_int_equal(read_solid_level("as-written/a.png"), 11);
    assert_starts_with("as-written/copy/a.jpg", "\xff\xd8");
    assert_exit(run_weft("run", "two.json", "in", "-o", "forced", "--format", "png"), 0);
    assert_int_equal(read_solid_level("forced/copy/a.png"), 11);

    // One output that cannot be written discards the other too.
    create_sized_solid_image("wide/a.png", 66000, 1, 1);
    assert_exit(run_weft("run", "two.json", "wide", "-o", "neither"), 1);
    assert_int_equal(count_files("neither"), 0);
}

static void reads_crlf_and_nul_separated_lists(void **) {
    create_solid_images("in", 2);
    static const char windows[] = "\xef\xbb\xbfin/0000.png\r\n\r\nin/0001.png";
    file_write_text("windows.txt", windows);
    assert_exit(run_brighten("--files-from", "windows.txt", "-o", "a"), 0);
    assert_images_brightened("a", 2);

    static const char print0[] = "in/0000.png\0in/0001.png";
    file_write("print0", print0, sizeof print0);
    program_call call = {
        STRING_LIST(WEFT_PROGRAM, "run", "-e", BRIGHTEN, "--files-from", "-", "-o", "b"),
        .input = "print0"};
    assert_exit(program_run(call), 0);
    assert_images_brightened("b", 2);
    assert_exit(run_brighten("--files-from", "missing.txt", "-o", "c"), 2);
}

static void classifies_the_files_of_a_mixed_directory(void **) {
    static const char heic[] = "\0\0\0\x18"
                               "ftypheic\0\0\0\0mif1heic";
    create_solid_image("in/good.png", 1);
    create_solid_image("in/really-png.jpg", 2);
    create_solid_image("in/LOUD.JPG", 3);
    file_write_text("in/empty.jpg", "");
    file_write_text("in/good.txt", "notes");
    file_write("in/.DS_Store", "\0\0\0\1Bud1", 8);
    file_write("in/._good.png", "\0\5\x16\7\0\2\0\0", 8);
    file_write("in/good.heic", heic, sizeof heic);
    assert_int_equal(mkfifo("in/pipe.png", 0600), 0);
    create_sized_solid_image("in/cut.png", 300, 300, 4);
    struct stat info;
    assert_int_equal(stat("in/cut.png", &info), 0);
    assert_int_equal(truncate("in/cut.png", info.st_size * 6 / 10), 0);

    program_result result = run_brighten("in", "-o", "out", "--report", "report");
    assert_exit(result, 1);
    assert_contains(result.err, "3 images done, 3 failed, 4 skipped");
    assert_contains(result.err, "in/empty.jpg: ");
    assert_contains(result.err, "in/cut.png: ");
    assert_int_equal(read_solid_level("out/really-png.jpg"), 12);
    assert_int_equal(read_solid_level("out/LOUD.JPG"), 13);
    assert_int_equal(count_files("out"), 3);
    cJSON *report = report_read("report");
    assert_contains(report_get_string(report, "in/good.heic", "error"), "HEI");
    assert_string_equal(report_get_string(report, "in/._good.png", "status"), "skipped");
    assert_int_equal(report_get_total(report, "failed"), 3);
    cJSON_Delete(report);

    // Neither good.txt nor good.heic competes for good.jpg.
    assert_exit(run_brighten("in", "-o", "jpeg", "--format", "jpeg"), 1);
    assert_starts_with("jpeg/good.jpg", "\xff\xd8");
    assert_starts_with("jpeg/LOUD.JPG", "\xff\xd8");

    result = run_brighten("in/good.txt", "nowhere.png", "in/good.png", "-o", "named");
    assert_exit(result, 1);
    assert_contains(result.err, "1 image done, 2 failed");
}

static void treats_names_as_data(void **) {
    const char *names[] = {"DSC%sZ%n.png",   "{stem}.png",       "-x.png",  "é [1].PNG",
                           "two\nlines.png", "\"quoted\\\".png", "\xff.png"};
    char path[64];
    for (int i = 0; i < 7; i++) {
        snprintf(path, sizeof path, "in/%s", names[i]);
        create_solid_image(path, i);
    }
    file_write_text("in/\033[2J.png", "");
    program_result result = run_brighten("in", "-o", "out", "--report", "report");
    assert_exit(result, 1);
    assert_contains(result.err, "in/\\x1b[2J.png");
    assert_null(strchr(result.err, '\033'));

    cJSON *report = report_read("report");
    for (int i = 0; i < 7; i++) {
        snprintf(path, sizeof path, "out/%s", names[i]);
        assert_int_equal(read_solid_level(path), i + BRIGHTEN_STEP);
        snprintf(path, sizeof path, "in/%s", i < 6 ? names[i] : "\xef\xbf\xbd.png");
        assert_string_equal(report_get_string(report, path, "status"), "ok");
    }
    cJSON_Delete(report);
}

static void walks_each_directory_once(void **) {
    create_solid_image("in/real/a.png", 1);
    create_solid_image("elsewhere/b.png", 2);
    create_solid_image("beside.png", 3);
    assert_int_equal(symlink("..", "in/real/loop") | symlink("..", "in/up") |
                         symlink("real", "in/alias") | symlink("../elsewhere", "in/linked") |
                         symlink("self", "in/self"),
                     0);
    for (int run = 0; run < 2; run++) {
        assert_exit(run_brighten("in", "-o", "in/out", "--overwrite"), 0);
        assert_int_equal(read_solid_level("in/out/real/a.png"), 11);
        assert_int_equal(read_solid_level("in/out/linked/b.png"), 12);
        assert_int_equal(count_files("in/out"), 2);
    }
}

static void needs_a_device_except_for_a_dry_run(void **) {
    create_solid_image("in/a.png", 1);
    assert_exit(run_brighten("in", "-o", "out", "--device", "no such thing", "--report", "r"), 3);
    program_result result = run_brighten("in", "-o", "out", "--device", "no such thing", "--format",
                                         "webp", "--dry-run");
    assert_exit(result, 0);
    assert_string_equal(result.out, "in/a.png -> out/a.webp\n");
    assert_false(file_exists("out") || file_exists("r"));
}

static void code_that_does_not_compile_stops_the_run(void **) {
    create_solid_images("in", 5);
    file_write_text("k.cl",
                    "kernel void k(read_only image2d_t a, write_only image2d_t b) { oops; }");
    program_result result = run_weft("run", "-e", "kernel file=k.cl name=k", "in", "-o", "out");
    assert_exit(result, 2);
    assert_contains(result.err, "oops");
    assert_false(file_exists("out"));
}

static void rejects_invalid_options(void **) {
    create_solid_image("a.png", 1);
    file_write_text("thesis.txt", "years of work");
    const char *wrong[][2] = {{"--shard", "4/4"},    {"--shard", "1"},
                              {"--quality", "0"},    {"--max-memory", "512"},
                              {"--max-memory", "x"}, {"--jobs", "0"},
                              {"--format", "gif"},   {"--report", "a.png"},
                              {"--background", "?"}, {"--report", "thesis.txt"}};
    for (size_t i = 0; i < sizeof wrong / sizeof wrong[0]; i++) {
        program_result result = run_brighten("a.png", "-o", "out", wrong[i][0], wrong[i][1]);
        assert_exit(result, 2);
        assert_contains(result.err, wrong[i][1]);
    }
    assert_exit(run_brighten("a.png"), 2);
    assert_exit(run_brighten("-o", "out"), 2);
    assert_false(file_exists("out"));
    assert_starts_with("thesis.txt", "years of work");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temporary_directory_test(mirrors_a_tree),
        temporary_directory_test(writes_one_file_in_the_format_of_its_name),
        temporary_directory_test(works_in_a_pipe),
        temporary_directory_test(options_override_the_pipelines_outputs),
        temporary_directory_test(reads_crlf_and_nul_separated_lists),
        temporary_directory_test(classifies_the_files_of_a_mixed_directory),
        temporary_directory_test(treats_names_as_data),
        temporary_directory_test(walks_each_directory_once),
        temporary_directory_test(needs_a_device_except_for_a_dry_run),
        temporary_directory_test(code_that_does_not_compile_stops_the_run),
        temporary_directory_test(rejects_invalid_options),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

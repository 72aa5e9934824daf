// weft run when it is stopped and resumed.
#include "support/file_fixtures.h"
#include "support/report.h"
#include "support/solid_image.h"
#include "transcode/staged_file.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/xattr.h>
#include <time.h>
#include <unistd.h>

static constexpr int IMAGE_COUNT = 200;

// What a writer leaves when it is killed.
static void create_abandoned_file(const char *path, int shard) {
    weft_staged_file file;
    weft_error error;
    assert_ok(weft_staged_file_open(&file, path, (weft_staging_options){.shard = shard}, &error),
              error);
    close(file.fd);
    free(file.path);
    free(file.temporary_path);
}

static void an_interrupt_leaves_only_complete_files(void **) {
    create_solid_images("in", IMAGE_COUNT);
    program_result result =
        paused_run_finish(paused_run_start(PAUSED_BRIGHTEN("-o", "out"), 5), SIGINT);
    assert_exit(result, 128 + SIGINT);
    assert_contains(result.err, "--resume");
    int done = 0;
    for (int i = 0; i < IMAGE_COUNT; i++)
        if (file_exists(get_solid_image_path("out", i)))
            done += read_solid_level(get_solid_image_path("out", i)) == i + BRIGHTEN_STEP;
    assert_int_equal(count_files("out"), done);
    assert_true(done >= 5);
}

static void resume_finishes_after_a_kill(void **) {
    create_solid_images("in", IMAGE_COUNT);
    assert_exit(paused_run_finish(paused_run_start(PAUSED_BRIGHTEN("-o", "out"), 20), SIGKILL),
                137);
    create_abandoned_file("out/of-an-input-since-deleted.png", 3);
    assert_exit(run_brighten("in", "-o", "out", "--resume", "--report", "report"), 0);
    assert_images_brightened("out", IMAGE_COUNT);
    cJSON *report = report_read("report");
    assert_in_range(report_get_total(report, "skipped"), 20, IMAGE_COUNT - 1);
    cJSON_Delete(report);
}

static void resume_keeps_temporary_files_of_other_runs(void **) {
    create_solid_image("in/a.png", 1);
    weft_staged_file live;
    weft_error error;
    assert_ok(weft_staged_file_open(&live, "out/live.png", (weft_staging_options){}, &error),
              error);
    create_abandoned_file("out/on-another-machine.png", 7);
    assert_exit(run_brighten("in", "-o", "out", "--resume", "--shard", "0/8"), 0);
    assert_exit(run_brighten("in", "-o", "out", "--resume", "--shard", "1/8"), 0);
    assert_int_equal(count_files("out") - file_exists("out/a.png"), 2);
    assert_exit(run_brighten("in", "-o", "out", "--resume"), 0);
    assert_int_equal(count_files("out"), 2);
    assert_ok(weft_staged_file_finish(&live, WEFT_OK, &error), error);
}

// The signal arrives during compilation or, with a warm cache, during a kernel that takes minutes.
static void a_signal_does_not_wait_for_the_device(void **) {
    create_solid_image("in/small.png", 1);
    create_sized_solid_image("in/large.png", 2000, 2000, 1);
    program_process process = program_start((program_call){
        .argv = STRING_LIST(WEFT_PROGRAM, "run", "-e", "nl_means search_radius=30 patch_radius=10",
                            "in", "-o", "out", "--report", "report")});
    for (int i = 0; i < 6000 && !file_exists("report"); i++)
        usleep(10'000);
    usleep(500'000);
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    assert_int_equal(kill(process.pid, SIGTERM), 0);
    program_result result = program_wait(process);
    clock_gettime(CLOCK_MONOTONIC, &end);
    assert_exit(result, 128 + SIGTERM);
    assert_in_range(weft_timespec_to_ns(end) - weft_timespec_to_ns(start), 0, 2'000'000'000);
    assert_contains(result.err, "--resume");
    assert_int_equal(count_files("out"), file_exists("out/small.png"));
    cJSON *report = report_read("report");
    assert_int_equal(report_get_total(report, "remaining"), 2 - count_files("out"));
    cJSON_Delete(report);
}

static void assert_resume_skips(const char *input) {
    assert_contains(run_brighten(input, "-o", "out", "--resume").err, "0 images done, 1 skipped");
}

static void assert_resume_collides(const char *input, const char *reason) {
    program_result result = run_brighten(input, "-o", "out", "--resume");
    assert_exit(result, 2);
    assert_contains(result.err, reason);
    assert_contains(result.err, "--overwrite");
}

static void resume_replaces_stale_outputs(void **) {
    create_solid_image("in/a.png", 1);
    assert_exit(run_weft("run", "-e", "linear offset=0.5", "in", "-o", "out"), 0);
    assert_exit(run_brighten("in", "-o", "out", "--resume"), 0);
    assert_int_equal(read_solid_level("out/a.png"), 11);
    assert_resume_skips("in");
    assert_contains(run_brighten("in", "-o", "out", "--resume", "--effort", "9").err,
                    "1 image done");

    create_solid_image("older.png", 2);
    file_set_age("older.png", 300);
    assert_int_equal(rename("older.png", "in/a.png"), 0);
    assert_exit(run_brighten("in", "-o", "out", "--resume", "--effort", "9"), 0);
    assert_int_equal(read_solid_level("out/a.png"), 12);

    file_write_text("out/a.png", ""); // as after a power failure
    assert_exit(run_brighten("in", "-o", "out", "--resume"), 0);
    assert_int_equal(read_solid_level("out/a.png"), 12);

    file_copy("in/a.png", "moved/a.png");
    assert_resume_skips("moved");
}

static void resume_keeps_files_that_weft_did_not_write(void **) {
    create_solid_image("in/a.png", 1);
    create_solid_image("out/a.png", 99);
    for (int age = -100; age <= 100; age += 200) {
        file_set_age("out/a.png", age);
        assert_resume_collides("in", "no record");
    }
    assert_int_equal(read_solid_level("out/a.png"), 99);
    assert_exit(run_brighten("in", "-o", "out", "--resume", "--overwrite"), 0);
    assert_int_equal(read_solid_level("out/a.png"), 11);

    create_solid_image("out/a.png", 98); // an edit that keeps the inode and its attributes
    create_solid_image("in/a.png", 2);
    assert_resume_collides("in", "has changed");
    assert_int_equal(read_solid_level("out/a.png"), 98);
}

static void resume_distinguishes_inputs_with_one_name(void **) {
    create_solid_image("first/a.png", 1);
    create_solid_image("second/a.png", 2);
    assert_exit(run_brighten("first", "-o", "out"), 0);
    assert_resume_collides("second", "does not match that input");
    assert_int_equal(read_solid_level("out/a.png"), 11);
}

static void resume_distinguishes_photos_at_one_path(void **) {
    weft_bytes photo = insert_jpeg_exif(
        create_fixture_jpeg(create_gradient_image(24, 16, 3), (jpeg_fixture_options){}),
        create_fixture_exif(false, 1));
    file_write("card/a.jpg", photo.data, photo.size);
    assert_exit(run_brighten("card", "-o", "out"), 0);
    photo =
        splice_bytes(photo, find_bytes(photo, WEFT_LITERAL(EXIF_DATE)), 4, WEFT_LITERAL("2024"));
    file_write("card/a.jpg", photo.data, photo.size);
    assert_resume_collides("card", "does not match that input");
}

static void write_constant_lut(const char *value) {
    FILE *file = fopen("look.cube", "w");
    assert_non_null(file);
    fputs("LUT_3D_SIZE 2\n", file);
    for (int i = 0; i < 8; i++)
        fprintf(file, "%s %s %s\n", value, value, value);
    fclose(file);
    file_set_age("look.cube", 1000);
}

static void resume_compares_named_files_by_content(void **) {
    create_solid_image("in/a.png", 1);
    const char *const *argv = STRING_LIST(WEFT_PROGRAM, "run", "-e", "lut3d file=look.cube", "in",
                                          "-o", "out", "--resume");
    write_constant_lut("0.2");
    assert_exit(program_run((program_call){.argv = argv}), 0);
    write_constant_lut("0.4");
    assert_exit(program_run((program_call){.argv = argv}), 0);
    assert_int_equal(read_solid_level("out/a.png"), 102);
    file_set_age("look.cube", -1000);
    assert_contains(program_run((program_call){.argv = argv}).err, "1 skipped");
}

// The hashes are those that version 0.1.0 wrote for an input of this size and mtime.
static void resume_accepts_the_records_of_version_0_1(void **) {
    require_extended_attributes();
    static const struct {
        const char *pipeline;
        uint64_t origin;
    } cases[] = {{"--chain=" BRIGHTEN, 0x382127ad0bdc8a30}, {"web", 0xbfdd0e1a6739362a}};
    create_solid_image("in/a.png", 1);
    assert_int_equal(truncate("in/a.png", 1000), 0);
    struct timespec mtime = {.tv_sec = 1'700'000'000};
    assert_int_equal(utimensat(AT_FDCWD, "in/a.png", (struct timespec[]){mtime, mtime}, 0), 0);
    create_solid_image("out/a.png", 99);
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++) {
        assert_int_equal(setxattr("out/a.png", "user.weft.origin", &cases[i].origin, 8, 0), 0);
        assert_contains(run_weft("run", cases[i].pipeline, "in", "-o", "out", "--resume").err,
                        "1 skipped");
    }
    file_set_age("in/a.png", 0);
    assert_resume_collides("in", "does not match that input");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temporary_directory_test(an_interrupt_leaves_only_complete_files),
        temporary_directory_test(resume_finishes_after_a_kill),
        temporary_directory_test(resume_keeps_temporary_files_of_other_runs),
        temporary_directory_test(a_signal_does_not_wait_for_the_device),
        temporary_directory_test(resume_replaces_stale_outputs),
        temporary_directory_test(resume_keeps_files_that_weft_did_not_write),
        temporary_directory_test(resume_distinguishes_inputs_with_one_name),
        temporary_directory_test(resume_distinguishes_photos_at_one_path),
        temporary_directory_test(resume_compares_named_files_by_content),
        temporary_directory_test(resume_accepts_the_records_of_version_0_1),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

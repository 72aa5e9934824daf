// weft run --in-place filters each file exactly once, however it is stopped and resumed.
#include "support/report.h"
#include "support/solid_image.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>
#include <xxhash.h>

static constexpr int IMAGE_COUNT = 200;

static void in_place_filters_each_file_once_through_kills(void **) {
    create_solid_images("in", IMAGE_COUNT);
    assert_exit(paused_run_finish(paused_run_start(PAUSED_BRIGHTEN("--in-place"), 3), SIGKILL),
                137);
    for (int i = 1; i <= 3; i++)
        paused_run_finish(paused_run_start(PAUSED_BRIGHTEN("--in-place", "--resume"), i), SIGKILL);
    for (int i = 0; i < 2; i++) {
        assert_exit(run_brighten("in", "--in-place", "--resume"), 0);
        assert_images_brightened("in", IMAGE_COUNT);
    }
}

static void a_second_job_in_place_can_be_resumed_too(void **) {
    create_solid_images("in", IMAGE_COUNT);
    assert_exit(run_brighten("in", "--in-place"), 0);
    assert_exit(paused_run_finish(paused_run_start(PAUSED_BRIGHTEN("--in-place"), 3), SIGKILL),
                137);
    assert_exit(run_brighten("in", "--in-place", "--resume"), 0);
    for (int i = 0; i < IMAGE_COUNT; i++)
        assert_int_equal(read_solid_level(get_solid_image_path("in", i)), i + 2 * BRIGHTEN_STEP);
}

static void in_place_does_not_take_its_outputs_for_inputs(void **) {
    create_solid_image("in/a.png", 1);
    for (int i = 0; i < 2; i++) {
        assert_exit(run_brighten("in", "--in-place", "--resume", "--format", "jpeg"), 0);
        assert_int_equal(read_solid_level("in/a.png"), 1);
        assert_int_equal(count_files("in"), 2);
    }
}

static void in_place_keeps_permissions_and_links(void **) {
    create_solid_image("in/private.png", 1);
    create_solid_image("outside.png", 2);
    create_solid_image("named.png", 3);
    assert_int_equal(chmod("in/private.png", 0640) | symlink("../outside.png", "in/found.png") |
                         symlink("named.png", "link.png"),
                     0);
    assert_exit(run_brighten("in", "link.png", "named.png", "--in-place"), 0);
    struct stat file;
    assert_int_equal(stat("in/private.png", &file), 0);
    assert_int_equal(file.st_mode & 0777, 0640);
    assert_int_equal(read_solid_level("in/private.png"), 11);
    assert_int_equal(read_solid_level("outside.png"), 2);
    assert_int_equal(read_solid_level("named.png"), 13);
    assert_true(lstat("link.png", &file) == 0 && S_ISLNK(file.st_mode));
}

// The limit comes in mid-run, once the driver has written its own files.
static void a_full_disk_loses_no_input(void **) {
    create_solid_images("in", IMAGE_COUNT);
    paused_run run = paused_run_start(PAUSED_BRIGHTEN("--in-place"), 5);
    assert_int_equal(prlimit(run.process.pid, RLIMIT_FSIZE, &(struct rlimit){40, 40}, nullptr), 0);
    assert_exit(paused_run_finish(run, 0), 1);
    assert_int_equal(count_files("in"), IMAGE_COUNT);
    assert_int_equal(read_solid_level(get_solid_image_path("in", IMAGE_COUNT - 1)),
                     IMAGE_COUNT - 1);
    assert_exit(run_brighten("in", "--in-place", "--resume"), 0);
    assert_images_brightened("in", IMAGE_COUNT);
}

// Listing blocks on the FIFO, so the job is killed before it has looked at any marker.
static void a_job_killed_while_listing_is_applied_on_resume(void **) {
    create_solid_images("in", 3);
    assert_exit(run_brighten("in", "--in-place"), 0);
    assert_int_equal(mkfifo("last.png", 0600), 0);
    program_process process =
        program_start((program_call){.argv = STRING_LIST(WEFT_PROGRAM, "run", "-e", BRIGHTEN, "in",
                                                         "last.png", "--in-place", "-o", "in")});
    int fifo = open("last.png", O_WRONLY | O_CLOEXEC);
    assert_int_equal(kill(process.pid, SIGKILL), 0);
    assert_exit(program_wait(process), 128 + SIGKILL);
    assert_int_equal(close(fifo) | unlink("last.png"), 0);
    create_solid_image("last.png", 1);
    for (int run = 0; run < 2; run++) {
        assert_exit(run_brighten("in", "last.png", "--in-place", "-o", "in", "--resume"), 0);
        for (int i = 0; i < 3; i++)
            assert_int_equal(read_solid_level(get_solid_image_path("in", i)),
                             i + 2 * BRIGHTEN_STEP);
        assert_int_equal(count_files("in"), 4);
    }
}

static void a_job_that_never_ran_is_not_resumed(void **) {
    create_solid_images("in", 2);
    assert_exit(run_brighten("in", "--in-place"), 0);
    assert_exit(run_brighten("in", "--in-place", "--device", "no such device"), 3);
    assert_exit(run_brighten("in", "--in-place", "--dry-run"), 0);
    assert_exit(run_brighten("in", "--in-place", "--resume"), 0);
    assert_images_brightened("in", 2);
}

static void append_byte(const char *path) {
    int fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    assert_int_equal(write(fd, "", 1), 1);
    close(fd);
}

static void modified_and_copied_results_are_conflicts(void **) {
    require_extended_attributes();
    create_solid_images("in", 4);
    assert_exit(run_brighten("in", "--in-place"), 0);
    append_byte("in/0000.png");
    file_copy("in/0001.png", "in/0001.png"); // rewritten without its attributes, as ExifTool does
    append_byte("in/0001.png");
    file_copy("in/0002.png", "in/0002.png");
    file_copy("in/0003.png", "in/other/copy.png");
    file_set_age("in/0003.png", -100);
    create_solid_image("in/new.png", 50);

    program_result result = run_brighten("in", "--in-place", "--resume", "--report", "report");
    assert_exit(result, 1);
    assert_contains(result.err, "1 image done, 4 failed, 1 skipped");
    cJSON *report = report_read("report");
    for (int i = 0; i < 3; i++)
        assert_contains(report_get_string(report, get_solid_image_path("in", i), "error"),
                        "conflict");
    cJSON_Delete(report);
    for (int i = 0; i < 4; i++)
        assert_int_equal(read_solid_level(get_solid_image_path("in", i)), i + BRIGHTEN_STEP);
    assert_int_equal(read_solid_level("in/other/copy.png"), 13);
    assert_int_equal(read_solid_level("in/new.png"), 60);

    assert_exit(run_brighten("in/0002.png", "--in-place"), 0);
    assert_int_equal(read_solid_level("in/0002.png"), 22);
}

// An attribute of four 64-bit fields, or an empty file named by a hash of the name and the content.
static void resume_accepts_the_markers_of_version_0_1(void **) {
    require_extended_attributes();
    uint64_t hashes[2];
    size_t sizes[2];
    create_solid_images("in", 2);
    for (int i = 0; i < 2; i++) {
        char *bytes = file_read(get_solid_image_path("in", i), &sizes[i]);
        hashes[i] = XXH3_64bits(bytes, sizes[i]);
        free(bytes);
    }
    uint64_t attribute[] = {1, hashes[0], sizes[0], 0};
    assert_int_equal(setxattr("in/0000.png", "user.weft.done", attribute, sizeof attribute, 0), 0);
    char marker[64];
    snprintf(marker, sizeof marker, "in/.weft-done/%016" PRIx64 "-1",
             (uint64_t)XXH3_64bits_withSeed("0001.png", 8, hashes[1]));
    file_write_text(marker, "");
    assert_contains(run_brighten("in", "--in-place", "--resume").err, "0 images done, 2 skipped");
    assert_exit(run_brighten("in", "--in-place"), 0);
    assert_images_brightened("in", 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temporary_directory_test(in_place_filters_each_file_once_through_kills),
        temporary_directory_test(a_second_job_in_place_can_be_resumed_too),
        temporary_directory_test(in_place_does_not_take_its_outputs_for_inputs),
        temporary_directory_test(in_place_keeps_permissions_and_links),
        temporary_directory_test(a_full_disk_loses_no_input),
        temporary_directory_test(a_job_killed_while_listing_is_applied_on_resume),
        temporary_directory_test(a_job_that_never_ran_is_not_resumed),
        temporary_directory_test(modified_and_copied_results_are_conflicts),
        temporary_directory_test(resume_accepts_the_markers_of_version_0_1),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

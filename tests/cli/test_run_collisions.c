// weft run replaces no file without an option.
#include "support/report.h"
#include "support/solid_image.h"

#include <sys/stat.h>
#include <unistd.h>

static void assert_collision(program_result result, const char *first, const char *second) {
    assert_exit(result, 2);
    assert_contains(result.err, first);
    assert_contains(result.err, second);
}

static void two_inputs_cannot_share_an_output(void **) {
    create_solid_images("in", 4);
    create_solid_image("in/a.png", 1);
    create_solid_image("in/a.jpg", 2);
    assert_collision(run_brighten("in", "-o", "out", "--format", "jpeg", "--overwrite"), "in/a.png",
                     "in/a.jpg");
    const char *shards[] = {"0/3", "1/3", "2/3"};
    for (int i = 0; i < 3; i++)
        assert_collision(run_brighten("in", "-o", "out", "--format", "jpeg", "--shard", shards[i]),
                         "in/a.png", "in/a.jpg");
    assert_false(file_exists("out"));
}

static void links_do_not_hide_a_shared_output(void **) {
    create_solid_image("in/x/new/a.png", 1);
    create_solid_image("in/y/new/a.png", 2);
    assert_int_equal(mkdir("out", 0777) | mkdir("out/x", 0777) | symlink("x", "out/y"), 0);
    assert_collision(run_brighten("in", "-o", "out"), "in/x/new/a.png", "in/y/new/a.png");
}

static void an_existing_output_stops_the_run(void **) {
    create_solid_images("in", 3);
    create_solid_image("out/0002.png", 99);
    assert_collision(run_brighten("in", "-o", "out"), "out/0002.png already exists", "--overwrite");
    assert_int_equal(count_files("out"), 1);
    assert_int_equal(read_solid_level("out/0002.png"), 99);

    // A link is replaced, not written through.
    create_solid_image("precious.png", 77);
    assert_int_equal(symlink("../precious.png", "out/0001.png"), 0);
    assert_exit(run_brighten("in", "-o", "out", "--overwrite"), 0);
    assert_images_brightened("out", 3);
    assert_int_equal(read_solid_level("precious.png"), 77);
}

static void an_output_cannot_be_an_input(void **) {
    create_solid_image("in/a.png", 1);
    create_solid_image("in/b.png", 2);
    assert_int_equal(symlink("in", "alias") | mkdir("hard", 0777) | mkdir("soft", 0777), 0);
    assert_int_equal(link("in/b.png", "hard/a.png") | symlink("../in/b.png", "soft/a.png"), 0);
    assert_collision(run_brighten("in", "-o", "in", "--overwrite"), "in/a.png", "--in-place");
    assert_collision(run_brighten("in", "-o", "alias", "--resume"), "alias/a.png", "--in-place");
    assert_collision(run_brighten("in", "-o", "hard", "--overwrite"), "hard/a.png", "in/b.png");
    assert_collision(run_brighten("in", "-o", "soft", "--in-place"), "soft/a.png", "in/b.png");
    assert_collision(run_brighten("in", "-o", "new/../in", "--overwrite"), "new/..", "not exist");
    assert_int_equal(read_solid_level("in/a.png"), 1);
    assert_int_equal(read_solid_level("in/b.png"), 2);
}

static void a_file_and_a_directory_cannot_share_a_name(void **) {
    create_solid_image("in/x/a.png", 1);
    file_write_text("out/x", "");
    assert_collision(run_brighten("in", "-o", "out", "--overwrite"), "out/x", "not a directory");
    file_write_text("deep/x/a.png/file", "");
    assert_collision(run_brighten("in", "-o", "deep", "--overwrite"), "deep/x/a.png",
                     "a directory");
    create_solid_image("other/x", 2);
    assert_collision(run_brighten("in", "other", "-o", "new"), "in/x/a.png", "other/x");
    assert_collision(run_brighten("other", "in", "-o", "new"), "in/x/a.png", "other/x");
}

static void a_file_that_appears_in_mid_run_is_kept(void **) {
    create_solid_images("in", 150);
    paused_run run = paused_run_start(STRING_LIST(WEFT_PROGRAM, "run", "-e", BRIGHTEN, "in", "-o",
                                                  "out", "-j", "2", PAUSED_REPORT),
                                      1);
    create_solid_image("out/0149.png", 7);
    program_result result = paused_run_finish(run, 0);
    assert_exit(result, 1);
    assert_contains(result.err, "out/0149.png appeared during the run");
    assert_int_equal(read_solid_level("out/0149.png"), 7);
    assert_int_equal(count_files("out"), 150);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temporary_directory_test(two_inputs_cannot_share_an_output),
        temporary_directory_test(links_do_not_hide_a_shared_output),
        temporary_directory_test(an_existing_output_stops_the_run),
        temporary_directory_test(an_output_cannot_be_an_input),
        temporary_directory_test(a_file_and_a_directory_cannot_share_a_name),
        temporary_directory_test(a_file_that_appears_in_mid_run_is_kept),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

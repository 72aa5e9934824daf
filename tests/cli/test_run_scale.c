// weft run over many files, sizes, shards and devices, and within limits.
#include "support/report.h"
#include "support/solid_image.h"

#include <string.h>

static int count_programs(const char *directory) {
    assert_exit(run_brighten(directory, "-o", "out", "--overwrite", "--report", "report"), 0);
    cJSON *report = report_read("report");
    int programs = report_get_total(report, "compiled") + report_get_total(report, "cached");
    cJSON_Delete(report);
    return programs;
}

static void fifty_sizes_need_no_more_programs_than_one(void **) {
    for (int i = 0; i < 50; i++)
        create_sized_solid_image(get_solid_image_path("in", i), 1 + 13 * i, 200 - 4 * i, i);
    int for_one = count_programs("in/0007.png");
    assert_true(for_one > 0);
    assert_int_equal(count_programs("in"), for_one);
    assert_images_brightened("out", 50);
}

static void descriptors_do_not_grow_with_the_files(void **) {
    create_solid_images("in", 200);
    const char *const *argv = STRING_LIST("prlimit", "--nofile=32", WEFT_PROGRAM, "run", "-e",
                                          BRIGHTEN, "in", "-o", "out", "--jobs", "64");
    assert_exit(program_run((program_call){.argv = argv}), 0);
    assert_images_brightened("out", 200);
}

static void shards_partition_a_directory(void **) {
    create_solid_images("in", 90);
    const char *shards[] = {"0/3", "1/3", "2/3"}, *reports[] = {"r0", "r1", "r2"};
    program_process processes[3];
    for (int i = 0; i < 3; i++)
        processes[i] = program_start((program_call){
            .argv = STRING_LIST(WEFT_PROGRAM, "run", "-e", BRIGHTEN, "in", "-o", "out", "--shard",
                                shards[i], "--report", reports[i])});
    int total = 0;
    for (int i = 0; i < 3; i++) {
        assert_exit(program_wait(processes[i]), 0);
        cJSON *report = report_read(reports[i]);
        assert_in_range(report_get_total(report, "ok"), 15, 45);
        total += report_get_total(report, "ok");
        cJSON_Delete(report);
    }
    assert_int_equal(total, 90);
    assert_images_brightened("out", 90);
}

static void a_files_shard_depends_only_on_its_name(void **) {
    create_solid_images("few", 10);
    create_solid_images("many", 40);
    assert_exit(run_brighten("few", "-o", "a", "--shard", "1/2"), 0);
    assert_exit(run_brighten("./many/", "-o", "b", "--shard", "1/2"), 0);
    for (int i = 0; i < 10; i++) {
        bool among_few = file_exists(get_solid_image_path("a", i));
        assert_int_equal(file_exists(get_solid_image_path("b", i)), among_few);
    }
    assert_in_range(count_files("a"), 1, 9);
}

static void every_device_is_used(void **) {
    create_solid_images("in", 200);
    program_call call = {STRING_LIST(WEFT_PROGRAM, "run", "-e", BRIGHTEN, "in", "-o", "out",
                                     "--device", "all", "--report", "report"),
                         .environment = STRING_LIST("POCL_DEVICES=pthread basic")};
    assert_exit(program_run(call), 0);
    assert_images_brightened("out", 200);
    cJSON *report = report_read("report");
    const char *first = report_get_string(report, "in/0000.png", "device");
    int other_device_count = 0;
    for (int i = 1; i < 200; i++)
        other_device_count +=
            strcmp(report_get_string(report, get_solid_image_path("in", i), "device"), first) != 0;
    assert_true(other_device_count > 0);
    cJSON_Delete(report);
}

// WebP is encoded from a full image, so these images need more than one worker's quota of 64M.
static void a_large_image_gets_a_larger_quota_or_fails(void **) {
    create_solid_images("in", 8);
    create_sized_solid_image("in/large.png", 2000, 1500, 1);
    assert_exit(run_brighten("in", "-o", "fits", "--format", "webp", "--effort", "1", "--jobs", "4",
                             "--max-memory", "64M"),
                0);
    assert_int_equal(count_files("fits"), 9);

    program_result result =
        run_brighten("in", "-o", "out", "--format", "webp", "--max-memory", "4M");
    assert_exit(result, 1);
    assert_contains(result.err, "in/large.png: ");
    assert_contains(result.err, "--max-memory is 4.0 MiB");
    assert_int_equal(count_files("out"), 8);

    // PNG streams.
    assert_exit(run_brighten("in/large.png", "-o", "streamed.png", "--max-memory", "4M"), 0);
    assert_int_equal(read_solid_level("streamed.png"), 11);
    assert_exit(run_brighten("in/large.png", "-o", "rejected.png", "--max-pixels", "2999999"), 1);
    assert_false(file_exists("rejected.png"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temporary_directory_test(fifty_sizes_need_no_more_programs_than_one),
        temporary_directory_test(descriptors_do_not_grow_with_the_files),
        temporary_directory_test(shards_partition_a_directory),
        temporary_directory_test(a_files_shard_depends_only_on_its_name),
        temporary_directory_test(every_device_is_used),
        temporary_directory_test(a_large_image_gets_a_larger_quota_or_fails),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

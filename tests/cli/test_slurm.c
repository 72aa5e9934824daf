// weft-slurm against mocks of sbatch and scancel. tests/slurm runs it on a real Slurm.
#include "support/solid_image.h"

#include <stdlib.h>
#include <sys/stat.h>

// It accepts as many jobs as the file "quota" says, and runs none.
static const char sbatch_mock[] = "#!/bin/sh\n"
                                  "quota=$(cat quota)\n"
                                  "[ $quota -gt 0 ] || exit 1\n"
                                  "echo $((quota - 1)) >quota\n"
                                  "echo '77;cluster'\n";

static program_result run_script(const char *arguments) {
    const char *script_path = WEFT_SOURCE_DIR "/apps/slurm/weft-slurm";
    const char *command = "PATH=$PWD/bin:$PATH WEFT=$1; export WEFT; eval 'exec \"$0\"' \"$2\"";
    return program_run((program_call){
        .argv = STRING_LIST("bash", "-c", command, script_path, WEFT_PROGRAM, arguments)});
}

static program_result submit_job(const char *quota) {
    file_write_text("bin/sbatch", sbatch_mock);
    file_write_text("bin/scancel", "#!/bin/sh\necho \"$@\" >cancelled\n");
    assert_int_equal(chmod("bin/sbatch", 0755) | chmod("bin/scancel", 0755), 0);
    file_write_text("quota", quota);
    return run_script("1 job -- -e '" BRIGHTEN "' in --in-place");
}

static void a_rejected_submission_leaves_nothing_behind(void **) {
    create_solid_images("in", 1);
    program_result result = submit_job("0");
    assert_exit(result, 2);
    assert_contains(result.err, "rejected the array");
    assert_false(file_exists("job") || file_exists("cancelled"));

    result = submit_job("1");
    assert_exit(result, 2);
    assert_contains(result.err, "array 77 was cancelled");
    assert_file_equals("cancelled", "77\n", 3);
    assert_false(file_exists("job"));
    assert_exit(submit_job("2"), 0);
}

static void a_rejected_retry_still_writes_the_report(void **) {
    create_solid_images("in", 1);
    assert_exit(submit_job("2"), 0);
    assert_exit(run_script("--follow-up \"$PWD/job\" 1"), 1);
    char *report = file_read("job/report.jsonl", nullptr);
    assert_contains(report, "\"unfinished_shards\":1");
    free(report);
}

static void a_retry_resumes_only_a_shard_that_started(void **) {
    create_solid_images("in", 1);
    assert_exit(run_brighten("in", "--in-place"), 0);
    assert_exit(submit_job("2"), 0);
    setenv("SLURM_ARRAY_TASK_ID", "0", true);
    assert_exit(run_script("--task job 2"), 0);
    assert_int_equal(read_solid_level("in/0000.png"), 2 * BRIGHTEN_STEP);
    assert_exit(run_script("--task job 3"), 0);
    assert_int_equal(read_solid_level("in/0000.png"), 2 * BRIGHTEN_STEP);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temporary_directory_test(a_rejected_submission_leaves_nothing_behind),
        temporary_directory_test(a_rejected_retry_still_writes_the_report),
        temporary_directory_test(a_retry_resumes_only_a_shard_that_started),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

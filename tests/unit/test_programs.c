// The program cache on a real driver, across contexts, threads and processes.
#include "runtime/program_table.h"
#include "support/device.h"
#include "support/files.h"
#include "support/program.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FACTOR = 3, NOBODY = 65534 };

// The path of the one file that matches.
static const char *find_only_match(const char *pattern) {
    static char path[PATH_MAX];
    glob_t matches;
    assert_int_equal(glob(pattern, 0, nullptr, &matches), 0);
    assert_int_equal(matches.gl_pathc, 1);
    snprintf(path, sizeof path, "%s", matches.gl_pathv[0]);
    globfree(&matches);
    return path;
}

// This program again, as a new process that multiplies once and prints its counts.
static program_process start_child(const char *mode, const char *const *environment) {
    return program_start(
        (program_call){STRING_LIST("/proc/self/exe", mode), .environment = environment});
}

static void run_child(const char *mode) {
    // Permissions do not bind root.
    if (strcmp(mode, "unprivileged") == 0 && geteuid() == 0 && setuid(NOBODY) != 0)
        _exit(EXIT_FAILURE);
    weft_program_counts counts = run_multiply_in_new_context(nullptr, FACTOR);
    dprintf(STDOUT_FILENO, "%d %d %d", counts.compiled, counts.cached, counts.rejected);
    _exit(EXIT_SUCCESS); // LeakSanitizer cannot inspect a process that changed its user
}

static void assert_child(const char *mode, const char *const *environment, const char *counts) {
    program_result result = program_wait(start_child(mode, environment));
    assert_exit(result, 0);
    assert_string_equal(result.out, counts);
}

static void a_hit_compiles_nothing_even_inside_the_driver(void **) {
    assert_counts(run_multiply_in_new_context("cache", FACTOR), 1, 0, 0);
    // PoCL's debug log names each step of its compiler.
    program_result result = program_wait(start_child(
        "plain", STRING_LIST("WEFT_CACHE_DIR=cache", "POCL_CACHE_DIR=empty", "POCL_DEBUG=llvm")));
    assert_string_equal(result.out, "0 1 0");
    assert_null(strstr(result.err, "llvm_codegen"));
    assert_null(strstr(result.err, "pocl_driver_build_source"));
}

static size_t damage_bytes(unsigned char *bytes, size_t size, uint64_t *seed) {
    // Half of the damage goes to the header and the start of the binary.
    size_t offset = next_random(seed) % (next_random(seed) % 2 ? size : 64);
    switch (next_random(seed) % 4) {
    case 0:
        return offset;
    case 1:
        return size + 1;
    case 2:
        memset(bytes + offset, bytes[offset] ? 0 : 0xff, (size - offset + 1) / 2);
        return size;
    default:
        bytes[offset] ^= 1 << next_random(seed) % 8;
        return size;
    }
}

static void damaged_entries_are_rebuilt(void **) {
    // A rebuild takes hundreds of times as long as a rejection, so only some go all the way.
    int rebuild_interval = getenv("WEFT_TEST_THOROUGH") ? 1 : 40;
    assert_counts(run_multiply_in_new_context("cache", FACTOR), 1, 0, 0);
    const char *path = find_only_match("cache/*.bin");
    size_t size = 0, length = 0;
    char *original = file_read(path, &size);
    unsigned char *damaged = test_calloc(size + 1, 1), *binary = nullptr;
    weft_cache_entry_header header;
    memcpy(&header, original, sizeof header);
    weft_program_cache cache = {"cache", UINT64_MAX};
    uint64_t seed = 1;
    for (int i = 0; i < 1000; i++) {
        memcpy(damaged, original, size);
        file_write(path, damaged, damage_bytes(damaged, size, &seed));
        assert_int_equal(chmod(path, 0600), 0);
        assert_int_equal(weft_program_cache_load(&cache, header.key, &binary, &length),
                         WEFT_LOOKUP_REJECTED);
        if (i % rebuild_interval == 0) {
            assert_counts(run_multiply_in_new_context("cache", FACTOR), 1, 0, 1);
            assert_counts(run_multiply_in_new_context("cache", FACTOR), 0, 1, 0);
        }
    }
    test_free(damaged);
    free(original);
}

static void sixteen_cold_starts_at_once(void **) {
    const char *const *environment = STRING_LIST("WEFT_CACHE_DIR=new/cache", "POCL_CACHE_DIR=pocl");
    program_process children[16];
    for (int i = 0; i < WEFT_ARRAY_LENGTH(children); i++)
        children[i] = start_child("plain", environment);
    for (int i = 0; i < WEFT_ARRAY_LENGTH(children); i++) {
        program_result result = program_wait(children[i]);
        assert_exit(result, 0);
        assert_true(strcmp(result.out, "1 0 0") == 0 || strcmp(result.out, "0 1 0") == 0);
    }
    find_only_match("new/cache/*.bin*");
    assert_child("plain", environment, "0 1 0");
}

static void a_read_only_cache_hits_with_no_home(void **) {
    assert_counts(run_multiply_in_new_context("cache", FACTOR), 1, 0, 0);
    assert_false(chmod(find_only_match("cache/*.bin"), 0444) || chmod("cache", 0555) ||
                 chmod(".", 0755));
    assert_false(mkdir("tmp", 0) || chmod("tmp", 0777));
    assert_child("unprivileged",
                 STRING_LIST("WEFT_CACHE_DIR=cache", "POCL_CACHE_DIR", "XDG_CACHE_HOME",
                             "HOME=cache/home", "TMPDIR=tmp"),
                 "0 1 0");
    assert_int_equal(chmod("cache", 0700), 0);
}

static void a_cache_that_cannot_exist_fails_nothing(void **) {
    file_write_text("file", "not a directory");
    assert_child("plain",
                 STRING_LIST("WEFT_CACHE_DIR", "POCL_CACHE_DIR", "XDG_CACHE_HOME", "HOME=file/home",
                             "TMPDIR=."),
                 "1 0 0");
}

static void *multiply_on_thread(void *device) {
    return run_multiply_program(device, FACTOR, nullptr) == WEFT_OK ? device : nullptr;
}

static void threads_share_one_build(void **) {
    weft_context *context = create_test_context("cache");
    pthread_t threads[10];
    for (int round = 0; round < 50; round++) {
        for (int i = 0; i < WEFT_ARRAY_LENGTH(threads); i++)
            assert_false(
                pthread_create(&threads[i], nullptr, multiply_on_thread, context->devices[0]));
        for (int i = 0; i < WEFT_ARRAY_LENGTH(threads); i++) {
            void *succeeded = nullptr;
            pthread_join(threads[i], &succeeded);
            assert_non_null(succeeded);
        }
    }
    assert_counts(weft_context_program_counts(context), 1, 0, 0);
    weft_context_destroy(context);
}

static void idle_programs_are_bounded(void **) {
    weft_context *context = create_test_context("");
    weft_program *retained = weft_program_acquire(context->devices[0], "retained");
    for (int i = 0; i < 1000; i++) {
        char source[16];
        snprintf(source, sizeof source, "%d", i);
        weft_program_release(weft_program_acquire(context->devices[0], source));
    }
    assert_ptr_equal(weft_program_acquire(context->devices[0], "retained"), retained);
    int count = 0;
    for (const weft_program *program = retained; program; program = program->next)
        count++;
    assert_in_range(count, 100, 200);
    weft_program_release(retained);
    weft_program_release(retained);
    weft_context_destroy(context);
}

static void a_failed_build_is_shown_and_not_stored(void **) {
    weft_error error;
    weft_context *context = create_test_context("cache");
    weft_kernel *kernel = nullptr;
    for (int attempt = 0; attempt < 2; attempt++) {
        assert_int_equal(weft_kernel_create(context->devices[0], "kernel void k() { mistake; }",
                                            "k", "node 'bad'", &kernel, &error),
                         WEFT_ERROR_BUILD);
        assert_contains(error.message, "node 'bad': ");
        assert_contains(error.message, "-cl-std=CL1.2");
        assert_contains(error.message, "mistake");
    }
    assert_int_equal(glob("cache/*.bin*", 0, nullptr, &(glob_t){}), GLOB_NOMATCH);
    weft_context_destroy(context);
}

static void use_after_fork_is_an_error(void **) {
    weft_context *context = create_test_context(""), *second = nullptr;
    pid_t child = fork();
    if (child == 0) {
        alarm(20);
        weft_error error;
        weft_queue *queue = nullptr;
        bool rejected = weft_queue_create(context->devices[0], false, &queue, nullptr) != WEFT_OK &&
                        weft_context_create(nullptr, &second, &error) != WEFT_OK &&
                        strstr(error.message, "after fork");
        weft_context_destroy(context);
        _exit(!rejected);
    }
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    weft_context_destroy(context);
}

int main(int argc, char **argv) {
    if (argc > 1)
        run_child(argv[1]);
    const struct CMUnitTest tests[] = {
        temporary_directory_test(a_hit_compiles_nothing_even_inside_the_driver),
        temporary_directory_test(damaged_entries_are_rebuilt),
        temporary_directory_test(sixteen_cold_starts_at_once),
        temporary_directory_test(a_read_only_cache_hits_with_no_home),
        temporary_directory_test(a_cache_that_cannot_exist_fails_nothing),
        temporary_directory_test(threads_share_one_build),
        temporary_directory_test(idle_programs_are_bounded),
        temporary_directory_test(a_failed_build_is_shown_and_not_stored),
        temporary_directory_test(use_after_fork_is_an_error),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

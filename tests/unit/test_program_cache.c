// The cache directory, with no driver.
#include "cache/program_cache.h"
#include "support/files.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { BINARY_SIZE = 1000, ENTRY_SIZE = BINARY_SIZE + sizeof(weft_cache_entry_header) };

static weft_cache_key compute_key(const char *name) {
    return weft_cache_key_compute(&name, 1);
}

static void save_entry(const weft_program_cache *cache, const char *name) {
    weft_error error;
    char binary[BINARY_SIZE];
    memset(binary, name[0], sizeof binary);
    assert_ok(weft_program_cache_save(cache, compute_key(name), binary, sizeof binary, &error),
              error);
}

static weft_cache_lookup load_entry(const weft_program_cache *cache, const char *name) {
    unsigned char *binary = nullptr;
    size_t length = 0;
    weft_cache_lookup lookup = weft_program_cache_load(cache, compute_key(name), &binary, &length);
    if (lookup == WEFT_LOOKUP_HIT) {
        assert_int_equal(length, BINARY_SIZE);
        assert_memory_equal(binary, name, 1);
        assert_memory_equal(binary + length - 1, name, 1);
    }
    free(binary);
    return lookup;
}

static glob_t list_entries(void) {
    glob_t matches;
    assert_int_equal(glob("cache/*.bin", 0, nullptr, &matches), 0);
    return matches;
}

// Makes every entry a minute older, since a file's time may not move between two quick calls.
static void age_entries(void) {
    glob_t matches = list_entries();
    for (size_t i = 0; i < matches.gl_pathc; i++) {
        struct stat file;
        assert_int_equal(stat(matches.gl_pathv[i], &file), 0);
        file.st_mtim.tv_sec -= 60;
        struct timespec times[] = {file.st_mtim, file.st_mtim};
        assert_int_equal(utimensat(AT_FDCWD, matches.gl_pathv[i], times, 0), 0);
    }
    globfree(&matches);
}

static void the_least_recently_used_entry_is_evicted_first(void **) {
    weft_program_cache cache = {"cache", 3 * ENTRY_SIZE};
    const char *names[] = {"a", "b", "c"};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(names); i++) {
        save_entry(&cache, names[i]);
        age_entries();
    }
    assert_int_equal(load_entry(&cache, "a"), WEFT_LOOKUP_HIT);
    save_entry(&cache, "d");
    assert_int_equal(load_entry(&cache, "b"), WEFT_LOOKUP_MISS);
    assert_int_equal(load_entry(&cache, "a"), WEFT_LOOKUP_HIT);
    assert_int_equal(load_entry(&cache, "c"), WEFT_LOOKUP_HIT);
    assert_int_equal(load_entry(&cache, "d"), WEFT_LOOKUP_HIT);
}

static void entries_are_private_and_rejected_if_not(void **) {
    weft_program_cache cache = {"cache", UINT64_MAX};
    mode_t mask = umask(0);
    save_entry(&cache, "a");
    umask(mask);
    glob_t matches = list_entries();
    struct stat directory, file;
    assert_false(stat("cache", &directory) | stat(matches.gl_pathv[0], &file));
    assert_int_equal(directory.st_mode & 0777, 0700);
    assert_int_equal(file.st_mode & 0777, 0600);
    assert_int_equal(chmod(matches.gl_pathv[0], 0666), 0);
    assert_int_equal(load_entry(&cache, "a"), WEFT_LOOKUP_REJECTED);
    globfree(&matches);
}

static void an_entry_under_another_name_is_rejected(void **) {
    weft_program_cache cache = {"cache", UINT64_MAX};
    save_entry(&cache, "a");
    save_entry(&cache, "b");
    glob_t matches = list_entries();
    assert_int_equal(rename(matches.gl_pathv[0], matches.gl_pathv[1]), 0);
    assert_int_not_equal(load_entry(&cache, "a"), WEFT_LOOKUP_HIT);
    assert_int_not_equal(load_entry(&cache, "b"), WEFT_LOOKUP_HIT);
    globfree(&matches);
}

static void clearing_removes_only_entries(void **) {
    weft_error error;
    const char *abandoned = "cache/0123456789abcdef0123456789abcdef.bin.x7Yq2a";
    save_entry(&(weft_program_cache){"cache", UINT64_MAX}, "a");
    file_write_text(abandoned, "");
    file_write_text("cache/firmware.bin", "mine");
    weft_context_options options = {.cache_dir = "cache"};
    weft_cache_info info;
    assert_ok(weft_cache_describe(&options, &info, &error), error);
    assert_int_equal(info.size, ENTRY_SIZE);
    assert_ok(weft_cache_clear(&options, &error), error);
    assert_ok(weft_cache_describe(&options, &info, &error), error);
    assert_int_equal(info.entries, 0);
    assert_false(file_exists(abandoned));
    assert_true(file_exists("cache/firmware.bin"));
}

static void a_key_depends_on_the_boundaries_of_its_parts(void **) {
    weft_cache_key a = weft_cache_key_compute((const char *[]){"ab", "c"}, 2);
    weft_cache_key b = weft_cache_key_compute((const char *[]){"a", "bc"}, 2);
    assert_memory_not_equal(&a, &b, sizeof a);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temporary_directory_test(the_least_recently_used_entry_is_evicted_first),
        temporary_directory_test(entries_are_private_and_rejected_if_not),
        temporary_directory_test(an_entry_under_another_name_is_rejected),
        temporary_directory_test(clearing_removes_only_entries),
        cmocka_unit_test(a_key_depends_on_the_boundaries_of_its_parts),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

#include "support/files.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <time.h>
#include <unistd.h>

int enter_temporary_directory(void **state) {
    const char *parent = getenv("TMPDIR");
    char *directory;
    assert_true(asprintf(&directory, "%s/weft-test-XXXXXX", parent ? parent : "/tmp") > 0);
    assert_non_null(mkdtemp(directory));
    *state = directory;
    return chdir(directory);
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
    return remove(path);
}

int leave_temporary_directory(void **state) {
    int failed = chdir("/") || nftw(*state, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return -failed;
}

void file_write(const char *path, const void *bytes, size_t size) {
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        char *directory = strndup(path, slash - path);
        mkdir(directory, 0777);
        free(directory);
    }
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void file_write_text(const char *path, const char *text) {
    file_write(path, text, strlen(text));
}

char *file_read(const char *path, size_t *size) {
    struct stat info = {0};
    if (stat(path, &info) != 0)
        fail_msg("%s does not exist", path);
    char *bytes = calloc(info.st_size + 1, 1);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_int_equal(fread(bytes, 1, info.st_size, file), info.st_size);
    fclose(file);
    if (size)
        *size = info.st_size;
    return bytes;
}

bool file_exists(const char *path) {
    struct stat info;
    return lstat(path, &info) == 0;
}

void file_copy(const char *from, const char *to) {
    size_t size;
    char *bytes = file_read(from, &size);
    unlink(to);
    file_write(to, bytes, size);
    free(bytes);
}

void file_set_age(const char *path, int seconds) {
    struct timespec mtime = {.tv_sec = time(nullptr) - seconds};
    assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[]){mtime, mtime}, 0), 0);
}

int file_get_mode(const char *path) {
    struct stat info;
    assert_int_equal(stat(path, &info), 0);
    return (int)(info.st_mode & ACCESSPERMS);
}

void assert_file_equals(const char *path, const void *bytes, size_t size) {
    size_t actual_size;
    char *actual = file_read(path, &actual_size);
    assert_int_equal(actual_size, size);
    assert_memory_equal(actual, bytes, size);
    free(actual);
}

void require_extended_attributes(void) {
    if (setxattr(".", "user.probe", "", 0, 0) != 0)
        skip();
}

// Temporary directories and files. Every helper fails the test if it cannot do its job.
#pragma once

#include "support/testing.h"

// A cmocka setup and teardown: the test runs inside a new empty directory, which is then removed.
int enter_temporary_directory(void **state);
int leave_temporary_directory(void **state);
#define temporary_directory_test(function)                                                         \
    cmocka_unit_test_setup_teardown(function, enter_temporary_directory, leave_temporary_directory)

// These create any missing parent directories.
void file_write(const char *path, const void *bytes, size_t size);
void file_write_text(const char *path, const char *text);

// The contents and a NUL, for the caller to free. `size` may be nullptr.
char *file_read(const char *path, size_t *size);

bool file_exists(const char *path);

// Copies the content alone, to a new inode.
void file_copy(const char *from, const char *to);

// Sets the mtime to `seconds` before now.
void file_set_age(const char *path, int seconds);

// The permission bits.
int file_get_mode(const char *path);

void assert_file_equals(const char *path, const void *bytes, size_t size);

// Skips the test unless the working directory supports extended attributes.
void require_extended_attributes(void);

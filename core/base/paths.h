// Helpers for paths, directories and file status.
#pragma once

#include "base/error.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

// The prefix of the temporary and state files that weft creates in users' directories.
#define WEFT_RESERVED_PREFIX ".weft-"

// The prefix of weft's extended attributes.
#define WEFT_ATTRIBUTE_PREFIX "user.weft."

// Fails with "cannot ACTION PATH: " and the description of errno.
#define weft_fail_file(error, action, path)                                                        \
    weft_fail((error), WEFT_ERROR_IO, "cannot %s %s: %s", (action), (path), strerror(errno))

// The last component of `path`.
const char *weft_path_get_basename(const char *path);

// What follows the last dot of the last component, or "". A leading dot starts no extension.
const char *weft_path_get_extension(const char *path);

// Writes the path of `name` in the directory that holds `path`. Sets errno if it is too long.
bool weft_path_make_sibling(char result[PATH_MAX], const char *path, const char *name);

// Creates the missing ancestors of `path`. Sets errno on failure.
bool weft_create_parent_directories(const char *path);

// Syncs the directory that contains `path`, if the file system supports that.
void weft_sync_parent_directory(const char *path);

// Sets an extended attribute, also on a read-only file. Fails if the file system has none.
bool weft_set_attribute(int fd, const char *name, const void *value, size_t size);

// The separator between `directory`, which is not empty, and the name of an entry.
static inline const char *weft_path_get_separator(const char *directory) {
    return directory[strlen(directory) - 1] == '/' ? "" : "/";
}

static inline bool weft_is_reserved_name(const char *name) {
    return strncmp(name, WEFT_RESERVED_PREFIX, strlen(WEFT_RESERVED_PREFIX)) == 0;
}

static inline bool weft_is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static inline int64_t weft_timespec_to_ns(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + time.tv_nsec);
}

static inline int64_t weft_stat_get_mtime_ns(const struct stat *info) {
    return weft_timespec_to_ns(info->st_mtim);
}

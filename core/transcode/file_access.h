// The owner, mode, ACL and extended attributes of output files.
#pragma once

#include "base/paths.h"

static inline bool weft_is_read_only_mode(mode_t mode) {
    return !(mode & (S_IWUSR | S_IWGRP | S_IWOTH));
}

static inline bool weft_is_public_mode(mode_t mode) {
    return (mode & S_IRGRP) && (mode & S_IROTH);
}

// Fails unless `info` describes a regular file at `path` that is not write-protected. A rename
// alone would check only the directory's permissions.
weft_status weft_check_replaceable(const char *path, const struct stat *info, weft_error *error);

// Gives `fd` the access and the extended attributes of the file at `path`, which it will replace.
weft_status weft_inherit_file_access(int fd, const char *path, const struct stat *info,
                                     weft_error *error);

// Widens the access to `fd`, whose mode is 0600, to that of `input_fd` less the umask.
void weft_derive_file_access(int fd, int input_fd, const struct stat *input_info);

// Reading the files that a pipeline names. Only regular files are accepted, since opening or
// reading a FIFO or a device can block forever. Messages do not name the file: the caller does.
#pragma once

#include "base/string_buffer.h"

#include <sys/stat.h>

// Opens a regular file of at most `max_size` bytes for reading. The caller closes `*fd`.
weft_status weft_named_file_open(const char *path, size_t max_size, int *fd, struct stat *info,
                                 weft_error *error);

// Appends such a file to `contents`, which the caller frees, even on failure.
weft_status weft_named_file_read(const char *path, size_t max_size, weft_string_buffer *contents,
                                 struct stat *info, weft_error *error);

// Hashes an open file as XXH3_64bits hashes its bytes, in constant memory.
weft_status weft_named_file_hash(int fd, uint64_t *hash, weft_error *error);

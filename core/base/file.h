// Reading files into memory, and comparing their modification times.
#pragma once

#include "base/string_buffer.h"

#include <sys/stat.h>

// Appends a file to `text` and describes it in `info`. Reads to the end, since it may be a pipe,
// but not far past `limit`. Returns 0 or an errno value.
int weft_file_read(const char *path, size_t limit, weft_string_buffer *text, struct stat *info);

static inline struct timespec weft_timespec_max(struct timespec a, struct timespec b) {
    return a.tv_sec > b.tv_sec || (a.tv_sec == b.tv_sec && a.tv_nsec > b.tv_nsec) ? a : b;
}

// Reading a user's OpenCL C file into one source, with its includes in place.
//
// Drivers mishandle -I and -D, and a cache key must cover included text, so neither is left to
// them.
#pragma once

#include "base/string_buffer.h"

#include <time.h>

enum { WEFT_MAX_KERNEL_BYTES = 16 << 20 };

typedef struct weft_kernel_file {
    const char *path;
    const char *const *include_dirs; // searched after the including file's directory
    int include_dir_count;
    const char *text; // if set, replaces the contents of `path`

    weft_string_buffer source; // the caller frees it, whatever happens
    struct timespec modified;  // the latest modification time of the files read
    uint64_t content_hash;     // of those files; unlike `source`, it does not depend on their paths
} weft_kernel_file;

// Appends the file to its `source`, with #line directives that keep the compiler's locations
// correct.
weft_status weft_kernel_file_expand(weft_kernel_file *file, weft_error *error);

// Appends a #define: of an int if `value` is an integer in its range, otherwise of a float.
void weft_kernel_append_define(weft_string_buffer *source, const char *name, double value);

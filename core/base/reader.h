// Random access to an input's bytes, through a small window when it is a file.
#pragma once

#include "base/bytes.h"

// A file's bytes: `size` of them at `data` or, if `data` is nullptr, the regular file open as `fd`.
// The descriptor is read with pread; it is neither mapped, moved nor closed.
typedef struct weft_input {
    const void *data;
    size_t size;
    int fd;
} weft_input;

typedef struct weft_reader {
    uint64_t size;
    int fd;
    int error_number;  // the errno of a read that failed, or 0
    uint8_t *buffer;   // nullptr for an input in memory, whose window is all of it
    weft_bytes window; // the bytes from `start` on
    uint64_t start;
} weft_reader;

weft_status weft_reader_open(weft_reader *reader, weft_input input, weft_error *error);
void weft_reader_close(weft_reader *reader);

// A reader of memory, which needs no closing.
static inline weft_reader weft_reader_from_bytes(weft_bytes bytes) {
    return (weft_reader){.size = bytes.size, .window = bytes};
}

// Some of the `limit` bytes at `offset`, valid until the next call. Empty at the end of the file,
// and after a failure.
weft_bytes weft_reader_peek(weft_reader *reader, uint64_t offset, uint64_t limit);

// Returns the number of bytes copied, which is less than `size` at the end of the file.
size_t weft_reader_copy(weft_reader *reader, uint64_t offset, void *bytes, size_t size);

// A copy with a NUL after it; empty unless all of it could be read.
weft_bytes weft_reader_load(weft_reader *reader, uint64_t offset, uint64_t size, weft_arena *arena);

#include "base/reader.h"

#include "base/error.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WINDOW_SIZE = 64 << 10 };

weft_status weft_reader_open(weft_reader *reader, weft_input input, weft_error *error) {
    *reader = weft_reader_from_bytes((weft_bytes){input.data, input.data ? input.size : 0});
    if (input.data)
        return WEFT_OK;
    struct stat status;
    if (fstat(input.fd, &status) != 0)
        return weft_fail(error, WEFT_ERROR_IO, "cannot read: %s", strerror(errno));
    if (!S_ISREG(status.st_mode))
        return weft_fail(error, WEFT_ERROR_IO, "not a regular file");
    reader->size = status.st_size;
    reader->fd = input.fd;
    reader->buffer = malloc(WINDOW_SIZE);
    return reader->buffer ? WEFT_OK : weft_fail_memory(error);
}

void weft_reader_close(weft_reader *reader) {
    free(reader->buffer);
}

static void move_window(weft_reader *reader, uint64_t offset) {
    ssize_t count;
    do
        count = pread(reader->fd, reader->buffer, WINDOW_SIZE, (off_t)offset);
    while (count < 0 && errno == EINTR);
    if (count < 0)
        reader->error_number = errno;
    reader->start = offset;
    reader->window = (weft_bytes){reader->buffer, MAX(count, 0)};
}

weft_bytes weft_reader_peek(weft_reader *reader, uint64_t offset, uint64_t limit) {
    if (offset >= reader->size || reader->error_number)
        return (weft_bytes){0};
    if (offset < reader->start || offset - reader->start >= reader->window.size)
        move_window(reader, offset);
    weft_bytes bytes = weft_bytes_drop_front(reader->window, offset - reader->start);
    bytes.size = MIN(bytes.size, limit);
    return bytes;
}

size_t weft_reader_copy(weft_reader *reader, uint64_t offset, void *bytes, size_t size) {
    size_t copied_size = 0;
    while (copied_size < size) {
        weft_bytes window = weft_reader_peek(reader, offset + copied_size, size - copied_size);
        if (!window.size)
            break;
        memcpy((uint8_t *)bytes + copied_size, window.data, window.size);
        copied_size += window.size;
    }
    return copied_size;
}

weft_bytes weft_reader_load(weft_reader *reader, uint64_t offset, uint64_t size,
                            weft_arena *arena) {
    if (!size || offset > reader->size || size > reader->size - offset)
        return (weft_bytes){0};
    uint8_t *copy = WEFT_NEW(arena, uint8_t, size + 1);
    if (!copy || weft_reader_copy(reader, offset, copy, size) < size)
        return (weft_bytes){0};
    return (weft_bytes){copy, size};
}

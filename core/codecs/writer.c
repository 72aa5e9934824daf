#include "codecs/writer.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { MIN_DIRECT_WRITE_SIZE = 32 << 10 };

static void write_all(weft_writer *writer, const char *bytes, size_t size) {
    while (size && !writer->error_number) {
        ssize_t count = write(writer->output.fd, bytes, size);
        if (count > 0) {
            bytes += count;
            size -= count;
        } else if (count == 0 || errno != EINTR) {
            writer->error_number = count ? errno : ENOSPC;
        }
    }
}

void weft_writer_flush(weft_writer *writer) {
    write_all(writer, writer->pending.data, writer->pending.length);
    writer->pending.length = 0;
}

void weft_writer_write(weft_writer *writer, const void *bytes, size_t size) {
    weft_string_buffer *buffer = writer->output.memory ? writer->output.memory : &writer->pending;
    if (writer->pending.length + size >= MIN_DIRECT_WRITE_SIZE)
        weft_writer_flush(writer);
    if (writer->output.memory || size < MIN_DIRECT_WRITE_SIZE)
        weft_string_buffer_append(buffer, bytes, size);
    else
        write_all(writer, bytes, size);
    if (buffer->failed)
        writer->error_number = ENOMEM;
}

bool weft_output_can_patch(weft_output output) {
    int fd = output.fd;
    return output.memory || (lseek(fd, 0, SEEK_CUR) >= 0 && !(fcntl(fd, F_GETFL) & O_APPEND));
}

void weft_writer_patch(weft_writer *writer, uint64_t distance, const void *bytes, size_t size) {
    weft_writer_flush(writer);
    if (writer->error_number)
        return;
    weft_string_buffer *memory = writer->output.memory;
    int fd = writer->output.fd;
    if (memory) {
        memcpy(memory->data + memory->length - distance, bytes, size);
        return;
    }
    ssize_t count = pwrite(fd, bytes, size, lseek(fd, 0, SEEK_CUR) - (off_t)distance);
    if (count != (ssize_t)size)
        writer->error_number = count < 0 ? errno : ENOSPC;
}

weft_status weft_writer_check(const weft_writer *writer, weft_error *error) {
    if (writer->error_number == ENOMEM)
        return weft_fail_memory(error);
    if (writer->error_number)
        return weft_fail(error, WEFT_ERROR_IO, "cannot write: %s", strerror(writer->error_number));
    return WEFT_OK;
}

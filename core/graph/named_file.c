#include "graph/named_file.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <xxhash.h>

enum { CHUNK_SIZE = 16 << 10 };

static weft_status report_errno(weft_error *error) {
    return weft_fail(error, WEFT_ERROR_PIPELINE, "%s", strerror(errno));
}

static weft_status check_size(size_t size, size_t max_size, weft_error *error) {
    if (size > max_size)
        return weft_fail(error, WEFT_ERROR_PIPELINE,
                         "the file has %zu bytes, which exceeds the limit of %zu MiB", size,
                         max_size >> 20);
    return WEFT_OK;
}

static weft_status check_file(const struct stat *info, size_t max_size, weft_error *error) {
    if (S_ISREG(info->st_mode))
        return check_size(info->st_size, max_size, error);
    const char *type = S_ISDIR(info->st_mode)    ? "directory"
                       : S_ISFIFO(info->st_mode) ? "FIFO"
                       : S_ISSOCK(info->st_mode) ? "socket"
                                                 : "device";
    return weft_fail(error, WEFT_ERROR_PIPELINE, "expected a regular file, not a %s", type);
}

weft_status weft_named_file_open(const char *path, size_t max_size, int *fd, struct stat *info,
                                 weft_error *error) {
    // Opening a device can have side effects, so the type is checked before and after.
    if (stat(path, info) != 0)
        return report_errno(error);
    WEFT_TRY(check_file(info, max_size, error));
    *fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (*fd < 0)
        return report_errno(error);
    weft_status status =
        fstat(*fd, info) == 0 ? check_file(info, max_size, error) : report_errno(error);
    if (status != WEFT_OK)
        close(*fd);
    return status;
}

static weft_status read_to_end(int fd, size_t max_size, weft_string_buffer *contents,
                               weft_error *error) {
    char chunk[CHUNK_SIZE];
    ssize_t count;
    do {
        count = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof chunk));
        if (count < 0)
            return report_errno(error);
        weft_string_buffer_append(contents, chunk, count);
        if (contents->failed)
            return weft_fail_memory(error);
        WEFT_TRY(check_size(contents->length, max_size, error));
    } while (count > 0);
    return WEFT_OK;
}

weft_status weft_named_file_read(const char *path, size_t max_size, weft_string_buffer *contents,
                                 struct stat *info, weft_error *error) {
    int fd;
    WEFT_TRY(weft_named_file_open(path, max_size, &fd, info, error));
    weft_status status = read_to_end(fd, max_size, contents, error);
    close(fd);
    return status;
}

weft_status weft_named_file_hash(int fd, uint64_t *hash, weft_error *error) {
    XXH3_state_t *state = XXH3_createState();
    if (!state)
        return weft_fail_memory(error);
    XXH3_64bits_reset(state);
    char chunk[CHUNK_SIZE];
    ssize_t count;
    for (off_t offset = 0; (count = TEMP_FAILURE_RETRY(pread(fd, chunk, sizeof chunk, offset))) > 0;
         offset += count)
        XXH3_64bits_update(state, chunk, count);
    weft_status status = count < 0 ? report_errno(error) : WEFT_OK;
    *hash = XXH3_64bits_digest(state);
    XXH3_freeState(state);
    return status;
}

#include "transcode/spill_file.h"

#include "base/error.h"
#include "base/options.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

// The default is not /tmp, which is often a file system in memory.
static const char *get_temporary_directory(void) {
    const char *directory = weft_getenv_nonempty("TMPDIR");
    return directory ? directory : "/var/tmp";
}

static weft_status report_file_error(weft_error *error) {
    return weft_fail(error, WEFT_ERROR_IO,
                     "the image exceeds the memory limit, and cannot be stored in a temporary file "
                     "in %s (see TMPDIR): %s",
                     get_temporary_directory(), strerror(errno));
}

static weft_status transfer_bytes(int fd, bool is_write, unsigned char *data, size_t size,
                                  size_t offset, weft_error *error) {
    for (size_t done = 0; done < size;) {
        ssize_t length = is_write ? pwrite(fd, data + done, size - done, (off_t)(offset + done))
                                  : pread(fd, data + done, size - done, (off_t)(offset + done));
        if (length == 0)
            errno = EIO;
        if (length <= 0 && errno != EINTR)
            return report_file_error(error);
        done += length > 0 ? length : 0;
    }
    return WEFT_OK;
}

weft_status weft_spill_file_create(int *fd, weft_error *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/weft-XXXXXX", get_temporary_directory());
    *fd = mkostemp(path, O_CLOEXEC);
    return *fd >= 0 && unlink(path) == 0 ? WEFT_OK : report_file_error(error);
}

weft_status weft_spill_file_write(int fd, const weft_plane_view *rows, weft_error *error) {
    return transfer_bytes(fd, true, rows->pixels.data, weft_pixels_get_extent(&rows->pixels),
                          rows->top * weft_pixels_get_row_size(&rows->pixels), error);
}

weft_status weft_spill_file_read(int fd, size_t image_row_size, const weft_plane_view *region,
                                 weft_error *error) {
    const weft_pixels *pixels = &region->pixels;
    size_t row_size = weft_pixels_get_row_size(pixels);
    size_t offset = region->top * image_row_size + region->left * weft_pixel_size(pixels->format);
    int rows_per_read = row_size == image_row_size ? pixels->height : 1;
    for (int y = 0; y < pixels->height; y += rows_per_read)
        WEFT_TRY(transfer_bytes(fd, false, (unsigned char *)pixels->data + y * row_size,
                                rows_per_read * row_size, offset + y * image_row_size, error));
    return WEFT_OK;
}

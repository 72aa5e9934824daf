#include "codecs/tiff/tiff_file.h"

#include <stdio.h>

static tmsize_t read_bytes(thandle_t handle, void *bytes, tmsize_t size) {
    weft_tiff_file *file = handle;
    size_t count = weft_reader_copy(file->reader, file->position, bytes, size);
    file->position += count;
    file->is_truncated |= count < (size_t)size;
    return (tmsize_t)count;
}

static tmsize_t reject_write(thandle_t, void *, tmsize_t) {
    return 0;
}

static toff_t get_file_size(thandle_t handle) {
    return ((weft_tiff_file *)handle)->reader->size;
}

static toff_t set_position(thandle_t handle, toff_t offset, int whence) {
    weft_tiff_file *file = handle;
    uint64_t origin = whence == SEEK_CUR   ? file->position
                      : whence == SEEK_END ? file->reader->size
                                           : 0;
    return file->position = origin + offset;
}

static int ignore_close(thandle_t) {
    return 0;
}

static int handle_error(TIFF *, void *context, const char *, const char *format,
                        va_list arguments) {
    weft_tiff_file *file = context;
    if (!file->error_message[0])
        vsnprintf(file->error_message, sizeof file->error_message, format, arguments);
    return 1;
}

// libjpeg reports corrupt data as warnings.
static int handle_warning(TIFF *tiff, void *context, const char *module, const char *format,
                          va_list arguments) {
    if (module && strcmp(module, "JPEGLib") == 0)
        handle_error(tiff, context, module, format, arguments);
    return 1;
}

bool weft_tiff_open(weft_tiff_file *file, weft_reader *reader, uint64_t ifd_offset) {
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return false;
    TIFFOpenOptionsSetErrorHandlerExtR(options, handle_error, file);
    TIFFOpenOptionsSetWarningHandlerExtR(options, handle_warning, file);
    file->reader = reader;
    // 'm' disables memory mapping. 'h' skips the first IFD, which may not describe an image.
    file->tiff =
        TIFFClientOpenExt("TIFF", ifd_offset ? "rmh" : "rm", file, read_bytes, reject_write,
                          set_position, ignore_close, get_file_size, nullptr, nullptr, options);
    TIFFOpenOptionsFree(options);
    return file->tiff && (!ifd_offset || TIFFSetSubDirectory(file->tiff, ifd_offset));
}

void weft_tiff_close(weft_tiff_file *file) {
    if (file->tiff)
        TIFFClose(file->tiff);
}

int weft_tiff_get_short(TIFF *tiff, uint32_t tag) {
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

bool weft_tiff_set_error(weft_tiff_file *file, const char *message) {
    if (!file->error_message[0])
        snprintf(file->error_message, sizeof file->error_message, "%.255s", message);
    return false;
}

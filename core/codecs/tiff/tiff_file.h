// A libtiff handle that reads from a weft_reader and prints nothing.
#pragma once

#include "base/reader.h"

#include <tiffio.h>

typedef struct weft_tiff_file {
    TIFF *tiff;
    weft_reader *reader;
    uint64_t position;
    bool is_truncated;       // a read went past the end of the file
    char error_message[256]; // the first error, or empty
} weft_tiff_file;

// Opens a zeroed `file` at the IFD at `ifd_offset`, or at the first IFD if that is 0.
bool weft_tiff_open(weft_tiff_file *file, weft_reader *reader, uint64_t ifd_offset);
void weft_tiff_close(weft_tiff_file *file);

// The value of a SHORT field, its default, or 0.
int weft_tiff_get_short(TIFF *tiff, uint32_t tag);

// Stores `message` unless an earlier error is stored. Returns false.
bool weft_tiff_set_error(weft_tiff_file *file, const char *message);

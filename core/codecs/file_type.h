// File type detection from the first bytes of a file.
#pragma once

#include <weft/codec.h>

enum { WEFT_SIGNATURE_SIZE = 256 }; // this many of a file's first bytes are enough

typedef struct weft_file_type {
    weft_file_format format; // WEFT_FILE_DEFAULT unless weft has a decoder for it
    const char *name;        // such as "JPEG" or "HEIC"; nullptr if the file is not an image
} weft_file_type;

// A camera raw file with a plain TIFF signature is reported as TIFF; weft_decoder_open rejects it.
weft_file_type weft_detect_file_type(const void *data, size_t size);

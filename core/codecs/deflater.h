// Writes zlib streams a band at a time, each band with the compressor that is best for it.
#pragma once

#include "base/bytes.h"

// Set `effort` in a zeroed one, and it is ready to use.
typedef struct weft_deflater {
    int effort; // 1 to WEFT_MAX_EFFORT
    bool is_started;
    uint32_t checksum; // of the stream so far
    struct isal_zstream *isal_stream;
    struct libdeflate_compressor *libdeflate;
    uint8_t *buffer;
    size_t capacity;
} weft_deflater;

// The number of rows of this size in a band: at least one, and at most `height`.
int weft_deflater_get_band_height(size_t row_size, int height);

// The bytes that a deflater holds, together with one band of input.
size_t weft_deflater_estimate_memory(size_t row_size, int effort);

// The next part of the stream, valid until the next call; empty if memory runs out. The call after
// one with `is_last` starts a new stream.
weft_bytes weft_deflate(weft_deflater *deflater, weft_bytes band, bool is_last);
void weft_deflater_close(weft_deflater *deflater);

// Reads the entropy-coded data of a JPEG file, a window at a time, in the form that the kernels
// decode: without byte stuffing, and with markers as in kernels/jpeg/decoding.h.
#pragma once

#include "base/reader.h"

typedef struct weft_scan_window {
    weft_reader *file;
    uint64_t offset; // in the file, of the next byte; after the end, of the byte after EOI
    uint8_t *data;
    size_t size, capacity; // JPEG_SCAN_PADDING more bytes are allocated

    int restart_count;
    int stuffed_run; // consecutive data bytes of 255 at the end of the window
    bool is_at_end;
    // The scan has no EOI marker, has another marker out of place, or cannot be valid.
    bool is_irregular;
} weft_scan_window;

// Drops the first `consumed_size` bytes, appends as many as fit, and fills the padding.
void weft_scan_window_refill(weft_scan_window *window, size_t consumed_size);

// The position, in bits, before which an MCU must start to be decoded from this window.
uint32_t weft_scan_window_get_end_position(const weft_scan_window *window);

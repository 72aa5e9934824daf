#include "jpeg/scan_window.h"

#include "../kernels/jpeg/decoding.h"

enum { MARKER_PREFIX = 0xFF, FIRST_RESTART = 0xD0, RESTART_COUNT = 8, END_OF_IMAGE = 0xD9 };

static void append_marker(weft_scan_window *window) {
    memset(window->data + window->size, 0xFF, JPEG_MARKER_SIZE - 1);
    window->size += JPEG_MARKER_SIZE;
    window->data[window->size - 1] = 0;
    window->stuffed_run = 0;
}

// Handles the two bytes at `window->offset`, a prefix and `code`.
static void append_prefixed_byte(weft_scan_window *window, int code) {
    window->offset += 2;
    if (code == 0) {
        window->data[window->size++] = MARKER_PREFIX;
        window->is_irregular = ++window->stuffed_run >= JPEG_MARKER_SIZE - 1;
    } else if (code == END_OF_IMAGE ||
               code == FIRST_RESTART + window->restart_count++ % RESTART_COUNT) {
        append_marker(window);
        window->is_at_end = code == END_OF_IMAGE;
    } else {
        window->is_irregular = true;
    }
}

static bool can_append(const weft_scan_window *window) {
    return !window->is_at_end && !window->is_irregular &&
           window->size + JPEG_MARKER_SIZE < window->capacity;
}

// Appends what it can of `chunk`, which starts at `window->offset`.
static void append_chunk(weft_scan_window *window, weft_bytes chunk) {
    while (chunk.size > 0 && can_append(window)) {
        size_t size = window->capacity - JPEG_MARKER_SIZE - window->size;
        size = size < chunk.size ? size : chunk.size;
        const uint8_t *prefix = memchr(chunk.data, MARKER_PREFIX, size);
        size = prefix ? (size_t)(prefix - chunk.data) : size;
        memcpy(window->data + window->size, chunk.data, size);
        window->size += size;
        window->offset += size;
        window->stuffed_run = size ? 0 : window->stuffed_run;
        if (!prefix)
            return;
        if (size + 1 == chunk.size) {
            uint8_t code = MARKER_PREFIX; // irregular, if the file ends here
            weft_reader_copy(window->file, window->offset + 1, &code, 1);
            append_prefixed_byte(window, code);
            return;
        }
        append_prefixed_byte(window, prefix[1]);
        chunk = weft_bytes_drop_front(chunk, size + 2);
    }
}

void weft_scan_window_refill(weft_scan_window *window, size_t consumed_size) {
    window->size -= consumed_size;
    memmove(window->data, window->data + consumed_size, window->size);
    while (can_append(window)) {
        weft_bytes chunk = weft_reader_peek(window->file, window->offset, UINT64_MAX);
        window->is_irregular = chunk.size == 0;
        append_chunk(window, chunk);
    }
    memset(window->data + window->size, 0xFF, JPEG_SCAN_PADDING);
}

uint32_t weft_scan_window_get_end_position(const weft_scan_window *window) {
    // At the end, one more MCU starts no later than the final marker.
    return window->is_at_end ? 8 * (window->size - JPEG_MARKER_SIZE) + 1
                             : 8 * (window->size - JPEG_SCAN_PADDING);
}

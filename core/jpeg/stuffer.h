// Joins runs of bits into the entropy-coded data of a JPEG file, in which a zero byte follows each
// byte of 255.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { WEFT_STUFFING_PADDING = 8 }; // the bytes that may be read or written past an end

// A zeroed one starts at a byte boundary.
typedef struct weft_stuffer {
    uint64_t pending_bits; // the low ones do not fill a byte yet
    int pending_bit_count;
} weft_stuffer;

// Each of these writes to `output`, and returns the end of what it wrote.
uint8_t *weft_stuffer_append(weft_stuffer *stuffer, const uint8_t *bits, size_t bit_count,
                             uint8_t *output);
// Completes the last byte with one bits.
uint8_t *weft_stuffer_finish(weft_stuffer *stuffer, uint8_t *output);

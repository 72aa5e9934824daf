// Macros, types and integer helpers that every module uses.
#pragma once

#include <string.h>
#include <weft/status.h>

#define WEFT_ARRAY_LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define WEFT_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))

enum { WEFT_MAX_DIMENSION = 1 << 20 }; // of any image, in pixels

// A non-owning view of bytes. A zeroed one is empty.
typedef struct weft_bytes {
    const uint8_t *data;
    size_t size;
} weft_bytes;

static inline bool weft_bytes_equal(weft_bytes a, weft_bytes b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline int weft_min(int a, int b) {
    return a < b ? a : b;
}

static inline int weft_max(int a, int b) {
    return a > b ? a : b;
}

static inline int weft_clamp(int value, int min, int max) {
    return weft_min(weft_max(value, min), max);
}

// `value` must not be negative.
static inline int weft_divide_up(int value, int divisor) {
    return value / divisor + (value % divisor != 0);
}

static inline int weft_round_up(int value, int multiple) {
    return weft_divide_up(value, multiple) * multiple;
}

// Byte views, and the integers that files store in them.
#pragma once

#include "base/arena.h"
#include "base/string_buffer.h"

#include <string.h>

// The bytes of a string literal, which may hold NULs, without its terminator.
#define WEFT_LITERAL(text) ((weft_bytes){(const uint8_t *)(text), sizeof(text) - 1})

static inline weft_bytes weft_bytes_from_string(const char *string) {
    return (weft_bytes){(const uint8_t *)string, string ? strlen(string) : 0};
}

// What is left after the first `count` bytes; empty if there are no more.
static inline weft_bytes weft_bytes_drop_front(weft_bytes bytes, size_t count) {
    return count < bytes.size ? (weft_bytes){bytes.data + count, bytes.size - count}
                              : (weft_bytes){0};
}

// Removes `prefix`, if `bytes` starts with it.
static inline bool weft_bytes_consume_prefix(weft_bytes *bytes, weft_bytes prefix) {
    if (!bytes->data || bytes->size < prefix.size ||
        memcmp(bytes->data, prefix.data, prefix.size) != 0)
        return false;
    *bytes = weft_bytes_drop_front(*bytes, prefix.size);
    return true;
}

// Removes and returns everything before the first `separator`, which is dropped.
weft_bytes weft_bytes_split(weft_bytes *bytes, char separator);

// Unsigned numbers of 1 to 8 bytes.
uint64_t weft_load_uint(const uint8_t *bytes, int size, bool big_endian);
void weft_store_uint(uint8_t *bytes, int size, bool big_endian, uint64_t value);

static inline uint32_t weft_load_big_endian(const uint8_t *bytes, int size) {
    return (uint32_t)weft_load_uint(bytes, size, true);
}

// Each of these puts a NUL after its result, which is empty if memory runs out.
weft_bytes weft_bytes_copy(weft_arena *arena, weft_bytes bytes);
weft_bytes weft_bytes_from_string_buffer(weft_arena *arena,
                                         weft_string_buffer *text); // frees `text`

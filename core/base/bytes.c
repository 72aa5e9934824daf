#include "base/bytes.h"

weft_bytes weft_bytes_split(weft_bytes *bytes, char separator) {
    const uint8_t *end = bytes->size ? memchr(bytes->data, separator, bytes->size) : nullptr;
    weft_bytes head = {bytes->data, end ? (size_t)(end - bytes->data) : bytes->size};
    *bytes = weft_bytes_drop_front(*bytes, head.size + 1);
    return head;
}

uint64_t weft_load_uint(const uint8_t *bytes, int size, bool big_endian) {
    uint64_t value = 0;
    for (int i = 0; i < size; i++)
        value = value << 8 | bytes[big_endian ? i : size - 1 - i];
    return value;
}

void weft_store_uint(uint8_t *bytes, int size, bool big_endian, uint64_t value) {
    for (int i = 0; i < size; i++, value >>= 8)
        bytes[big_endian ? size - 1 - i : i] = (uint8_t)value;
}

weft_bytes weft_bytes_copy(weft_arena *arena, weft_bytes bytes) {
    uint8_t *copy = bytes.size ? WEFT_NEW(arena, uint8_t, bytes.size + 1) : nullptr;
    if (!copy)
        return (weft_bytes){0};
    memcpy(copy, bytes.data, bytes.size);
    return (weft_bytes){copy, bytes.size};
}

weft_bytes weft_bytes_from_string_buffer(weft_arena *arena, weft_string_buffer *text) {
    arena->failed |= text->failed;
    weft_bytes bytes = {(uint8_t *)text->data, text->failed ? 0 : text->length};
    bytes = weft_bytes_copy(arena, bytes);
    weft_string_buffer_free(text);
    return bytes;
}

#include "metadata/previews.h"

// The size of the JPEG image at the start of `bytes`, or 0. Following its segments rejects numbers
// that resemble an SOI marker, and skips the EOI marker of a nested thumbnail.
static size_t measure_jpeg(const uint8_t *bytes, size_t size) {
    constexpr int MIN_MARKER = 0xC0;
    constexpr int START_OF_SCAN = 0xDA;
    constexpr int MAX_SEGMENTS = 64;
    if (bytes[0] != 0xFF || bytes[1] != 0xD8)
        return 0;
    size_t offset = 2;
    for (int i = 0; i < MAX_SEGMENTS; i++) {
        if (offset + 4 > size || bytes[offset] != 0xFF || bytes[offset + 1] < MIN_MARKER)
            return 0;
        if (i > 0 && bytes[offset + 1] == START_OF_SCAN) {
            const uint8_t *end = memmem(bytes + offset, size - offset, "\xFF\xD9", 2);
            return end ? (size_t)(end + 2 - bytes) : size;
        }
        offset += 2 + weft_load_big_endian(bytes + offset + 2, 2);
    }
    return 0;
}

weft_bytes weft_erase_previews(weft_arena *arena, weft_bytes bytes) {
    bytes = weft_bytes_copy(arena, bytes);
    for (size_t i = 0; i + 1 < bytes.size; i++) {
        size_t size = measure_jpeg(bytes.data + i, bytes.size - i);
        if (size)
            memset((uint8_t *)bytes.data + i, 0, size);
    }
    return bytes;
}

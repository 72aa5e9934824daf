#include "metadata/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>

constexpr size_t MAX_EXPANSION = 3; // UTF-8 bytes for each input byte

const char *weft_text_convert(weft_arena *arena, weft_bytes bytes, const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        arena->failed |= errno == ENOMEM;
        return nullptr;
    }
    size_t capacity = MAX_EXPANSION * bytes.size + 1;
    char *buffer = malloc(capacity), *output = buffer, *input = (char *)bytes.data;
    arena->failed |= !buffer;
    weft_bytes text = {};
    if (buffer && iconv(converter, &input, &bytes.size, &output, &capacity) != (size_t)-1)
        text = weft_bytes_copy(arena, (weft_bytes){(uint8_t *)buffer, output - buffer});
    free(buffer);
    iconv_close(converter);
    return (const char *)text.data;
}

const char *weft_text_decode(weft_arena *arena, weft_bytes bytes) {
    // ISO 8859-1 also defines the five bytes that Windows-1252 rejects.
    static const char *const encodings[] = {"UTF-8", "WINDOWS-1252", "ISO-8859-1"};
    bytes = weft_bytes_split(&bytes, '\0');
    while (bytes.size && bytes.data[0] <= ' ')
        bytes = weft_bytes_drop_front(bytes, 1);
    while (bytes.size && bytes.data[bytes.size - 1] <= ' ')
        bytes.size--;
    const char *text = nullptr;
    for (int i = 0; bytes.size && !text && i < WEFT_ARRAY_LENGTH(encodings); i++)
        text = weft_text_convert(arena, bytes, encodings[i]);
    return text;
}

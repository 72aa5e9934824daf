#include "base/string_buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Ensures capacity for `extra_size` more bytes and a NUL.
static bool reserve_capacity(weft_string_buffer *buffer, size_t extra_size) {
    size_t required_size = buffer->length + extra_size + 1;
    if (buffer->failed || required_size <= buffer->capacity)
        return !buffer->failed;
    size_t capacity = required_size + buffer->capacity + 64;
    char *data = realloc(buffer->data, capacity);
    if (!data) {
        buffer->failed = true;
        return false;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void weft_string_buffer_append(weft_string_buffer *buffer, const void *bytes, size_t length) {
    if (!reserve_capacity(buffer, length))
        return;
    if (length)
        memcpy(buffer->data + buffer->length, bytes, length);
    buffer->length += length;
    buffer->data[buffer->length] = '\0';
}

void weft_string_buffer_append_string(weft_string_buffer *buffer, const char *string) {
    weft_string_buffer_append(buffer, string, strlen(string));
}

void weft_string_buffer_printf(weft_string_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(nullptr, 0, format, arguments);
    va_end(arguments);
    if (!reserve_capacity(buffer, length))
        return;
    va_start(arguments, format);
    vsnprintf(buffer->data + buffer->length, length + 1, format, arguments);
    va_end(arguments);
    buffer->length += length;
}

char *weft_string_buffer_detach(weft_string_buffer *buffer) {
    weft_string_buffer_append_string(buffer, "");
    char *string = buffer->failed ? nullptr : buffer->data;
    if (string)
        buffer->data = nullptr;
    weft_string_buffer_free(buffer);
    return string;
}

void weft_string_buffer_free(weft_string_buffer *buffer) {
    free(buffer->data);
    *buffer = (weft_string_buffer){0};
}

// A growable byte string whose failure flag is sticky, so that only the final result needs a check.
// A zeroed buffer is empty.
#pragma once

#include "base/common.h"

typedef struct weft_string_buffer {
    char *data; // NUL-terminated once anything is added
    size_t length, capacity;
    bool failed; // an allocation failed, and the content is incomplete
} weft_string_buffer;

void weft_string_buffer_append(weft_string_buffer *buffer, const void *bytes, size_t length);
void weft_string_buffer_append_string(weft_string_buffer *buffer, const char *string);
void weft_string_buffer_printf(weft_string_buffer *buffer, const char *format, ...) WEFT_PRINTF(2);

// Transfers the string to the caller, who frees it, and empties `buffer`. Returns nullptr on
// failure.
char *weft_string_buffer_detach(weft_string_buffer *buffer);
void weft_string_buffer_free(weft_string_buffer *buffer);

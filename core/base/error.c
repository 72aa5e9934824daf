#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void weft_error_set(weft_error *error, weft_status status, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void weft_error_add_context(weft_error *error, const char *format, ...) {
    if (!error)
        return;
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    size_t length = strlen(message);
    snprintf(message + length, sizeof message - length, "%s", error->message);
    memcpy(error->message, message, sizeof message);
}

// Handlers that keep libpng from printing. Its error pointer is a weft_png_messages, and errors
// jump to png_jmpbuf.
#pragma once

#include <png.h>
#include <stdio.h>

typedef struct weft_png_messages {
    char error[128], warning[128]; // the last of each
} weft_png_messages;

static inline void weft_png_handle_error(png_structp png, const char *message) {
    weft_png_messages *messages = png_get_error_ptr(png);
    snprintf(messages->error, sizeof messages->error, "%s", message);
    png_longjmp(png, 1);
}

static inline void weft_png_handle_warning(png_structp png, const char *message) {
    weft_png_messages *messages = png_get_error_ptr(png);
    snprintf(messages->warning, sizeof messages->warning, "%s", message);
}

// What the benchmarks of the library's calls share. A failure ends the program.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <weft/weft.h>

static weft_error error;

static inline void exit_on_error(weft_status status) {
    if (status != WEFT_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

static inline double get_time_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static inline weft_pixels make_rgba_shape(int width, int height) {
    return (weft_pixels){nullptr, 0, width, height, {WEFT_ORDER_RGBA, WEFT_UNORM8, false}};
}

static inline size_t get_byte_size(const weft_pixels *pixels) {
    return weft_pixel_size(pixels->format) * pixels->width * pixels->height;
}

static inline void fill_opaque(const weft_pixels *rgba) {
    for (size_t i = 0; i < get_byte_size(rgba); i++)
        ((unsigned char *)rgba->data)[i] = i % 4 == 3 ? 255 : i * 2654435761U >> 13;
}

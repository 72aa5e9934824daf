// Unsigned samples of 1 or 2 bytes in the host's byte order, at any alignment.
#pragma once

#include "base/pixel_format.h"

#include <string.h>

static inline uint32_t weft_sample_get(const uint8_t *samples, size_t index, int size) {
    uint16_t value;
    if (size == 1)
        return samples[index];
    memcpy(&value, samples + 2 * index, 2);
    return value;
}

static inline void weft_sample_set(uint8_t *samples, size_t index, int size, uint32_t value) {
    if (size == 1)
        samples[index] = (uint8_t)value;
    else
        memcpy(samples + 2 * index, &(uint16_t){(uint16_t)value}, 2);
}

static inline uint32_t weft_sample_get_max(int size) {
    return size == 1 ? UINT8_MAX : UINT16_MAX;
}

// 1 for gray and 3 for RGB, with or without alpha. `format` is plain.
static inline int weft_get_color_channel_count(weft_pixel_format format) {
    return format.order < WEFT_ORDER_RGB ? 1 : 3;
}

static inline uint8_t *weft_pixels_get_row(const weft_pixels *pixels, int y) {
    return (uint8_t *)pixels->data + y * weft_pixels_get_stride(pixels);
}

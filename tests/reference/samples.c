#include "reference/samples.h"

#include "base/pixel_format.h"
#include "support/testing.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { GAP = 16, FILLER = 0xa5 };

static size_t get_extent(const weft_pixels *pixels) {
    return pixels->stride * pixels->height - GAP;
}

static size_t get_mapped_size(const weft_pixels *pixels) {
    return weft_round_up((int)get_extent(pixels), getpagesize());
}

weft_pixels create_guarded_pixels(weft_pixels shape) {
    shape.stride = shape.width * weft_pixel_size(shape.format) + GAP;
    size_t size = get_mapped_size(&shape);
    char *memory = mmap(nullptr, size + getpagesize(), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(memory != MAP_FAILED);
    assert_int_equal(mprotect(memory + size, getpagesize(), PROT_NONE), 0);
    shape.data = memset(memory + size - get_extent(&shape), FILLER, get_extent(&shape));
    return shape;
}

void free_guarded_pixels(const weft_pixels *pixels) {
    munmap((char *)pixels->data + get_extent(pixels) - get_mapped_size(pixels),
           get_mapped_size(pixels) + getpagesize());
}

bool are_row_gaps_intact(const weft_pixels *pixels) {
    for (int y = 1; y < pixels->height; y++)
        for (int i = 1; i <= GAP; i++)
            if (((const uint8_t *)pixels->data)[y * pixels->stride - i] != FILLER)
                return false;
    return true;
}

static void *get_sample_address(const weft_pixels *pixels, int x, int y, int k) {
    return (char *)pixels->data + y * pixels->stride + x * weft_pixel_size(pixels->format) +
           k * weft_sample_describe(pixels->format.sample)->size;
}

static double get_pattern_value(int x, int y, int k, bool alpha, double noise) {
    switch ((x / 9 + y / 7 + (alpha ? 0 : x / 31)) % 4) {
    case 0:
        return alpha ? 0.1 + 0.9 * noise : noise;
    case 1:
        return alpha ? 1 : 0.5 + 0.5 * sin(x * 0.11 + y * 0.07 + k);
    case 2:
        return alpha ? x % 9 > 3 : noise > 0.5;
    default:
        return alpha ? 0.6 : 0.1 * noise + 0.3 * k;
    }
}

void fill_test_pattern(const weft_pixels *pixels, uint64_t seed) {
    int channels = pixels->format.order;
    FOR_EACH_PIXEL (pixels, x, y)
        for (int k = 0; k < channels; k++) {
            bool alpha = weft_has_alpha(channels) && k == channels - 1;
            double value =
                get_pattern_value(x, y, k, alpha, next_random(&seed) / (double)UINT32_MAX);
            void *sample = get_sample_address(pixels, x, y, k);
            if (pixels->format.sample == WEFT_UNORM8)
                *(uint8_t *)sample = (uint8_t)lround(value * 255);
            else if (pixels->format.sample == WEFT_UNORM16)
                *(uint16_t *)sample = (uint16_t)lround(value * 65535);
            else
                *(float *)sample = (float)value;
        }
}

static double get_sample_value(const weft_pixels *pixels, int x, int y, int k) {
    const void *sample = get_sample_address(pixels, x, y, k);
    if (pixels->format.sample == WEFT_UNORM8)
        return *(const uint8_t *)sample / 255.0;
    return pixels->format.sample == WEFT_UNORM16 ? *(const uint16_t *)sample / 65535.0
                                                 : *(const float *)sample;
}

reference_image convert_pixels_to_image(const weft_pixels *pixels, int orientation) {
    int channels = pixels->format.order;
    int right = pixels->width - 1;
    int bottom = pixels->height - 1;
    reference_image p = orientation < 5 ? image_create(right + 1, bottom + 1, channels)
                                        : image_create(bottom + 1, right + 1, channels);
    p.is_8_bit = pixels->format.sample == WEFT_UNORM8;
    FOR_EACH_PIXEL (pixels, x, y) {
        const int upright[9][2] = {
            {x, y},          {x, y}, {right - x, y},  {right - x, bottom - y},
            {x, bottom - y}, {y, x}, {bottom - y, x}, {bottom - y, right - x},
            {y, right - x}};
        double *v = get_pixel(&p, upright[orientation][0], upright[orientation][1]);
        for (int k = 0; k < 3; k++)
            v[k] = get_sample_value(pixels, x, y, channels < 3 ? 0 : k);
        v[3] = weft_has_alpha(channels) ? get_sample_value(pixels, x, y, channels - 1) : 1;
    }
    return p;
}

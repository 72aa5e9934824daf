#include "bench/pixels.h"

#include "bench/convert.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { TILE_SIZE = 512, BAND_PIXEL_COUNT = 1 << 20 };

// From -1 to 1, and repeats with the tile.
static float get_lattice_value(int x, int y, int seed) {
    int coordinates[] = {x % TILE_SIZE, y % TILE_SIZE, seed};
    return (float)(XXH3_64bits(coordinates, sizeof coordinates) >> 40) / (1 << 23) - 1;
}

// Random values `cell_size` pixels apart, interpolated bilinearly.
static float get_value_noise(int x, int y, int cell_size, int seed) {
    int left = x - x % cell_size, top = y - y % cell_size;
    float fraction_x = (float)(x - left) / cell_size, fraction_y = (float)(y - top) / cell_size,
          rows[2];
    for (int i = 0; i < 2; i++)
        rows[i] = get_lattice_value(left, top + i * cell_size, seed) * (1 - fraction_x) +
                  get_lattice_value(left + cell_size, top + i * cell_size, seed) * fraction_x;
    return rows[0] * (1 - fraction_y) + rows[1] * fraction_y;
}

static float clamp_to_unit_range(float value) {
    return value < 0 ? 0 : value > 1 ? 1 : value;
}

// As in a photograph: detail that weakens as it gets finer, sharp outlines, grain, and color that
// varies more slowly than brightness. Alpha has opaque, transparent and translucent regions.
static void generate_pixel(int x, int y, int channels, float *pixel) {
    float detail = 0.22F * get_value_noise(x, y, 64, 1) + 0.1F * get_value_noise(x, y, 16, 2) +
                   0.05F * get_value_noise(x, y, 4, 3) + 0.015F * get_lattice_value(x, y, 4);
    float region = get_value_noise(x, y, 128, 5) + detail,
          tint = 0.15F * get_value_noise(x, y, 256, 6);
    float luminance = (region > 0 ? 0.62F : 0.34F) + detail;
    for (int i = 0; i < channels; i++) {
        bool is_alpha = weft_has_alpha(channels) && i == channels - 1;
        pixel[i] = clamp_to_unit_range(is_alpha ? 2 + 4 * region : luminance + (1 - i) * tint);
    }
}

static void repeat_tile(const weft_pixels *tile, const weft_pixels *pixels) {
    size_t size = weft_pixel_size(pixels->format);
    for (int y = 0; y < pixels->height; y++) {
        char *row = (char *)pixels->data + y * weft_pixels_get_stride(pixels);
        const char *pattern = (char *)tile->data + y % TILE_SIZE * weft_pixels_get_stride(tile);
        for (int x = 0; x < pixels->width; x += TILE_SIZE)
            memcpy(row + x * size, pattern, weft_min(TILE_SIZE, pixels->width - x) * size);
    }
}

weft_status weft_pixels_generate(weft_context *context, const weft_pixels *pixels,
                                 weft_error *error) {
    int channels = weft_order_describe(pixels->format.order)->channels;
    weft_pixels floats = {nullptr, 0, weft_min(pixels->width, TILE_SIZE),
                          weft_min(pixels->height, TILE_SIZE),
                          weft_make_canonical_format(channels, WEFT_FLOAT)};
    float *next = floats.data = malloc(weft_pixels_get_size(&floats));
    if (!next)
        return weft_fail_memory(error);
    for (int y = 0; y < floats.height; y++)
        for (int x = 0; x < floats.width; x++, next += channels)
            generate_pixel(x, y, channels, next);
    weft_pixels tile;
    weft_status status = weft_pixels_convert(context, &floats, pixels->format, &tile, error);
    if (status == WEFT_OK)
        repeat_tile(&tile, pixels);
    free(tile.data);
    free(floats.data);
    return status;
}

// Each device may be a level from the true result. A level is that of 8 bits, or a coarser one.
static double get_tolerance(weft_pixel_format format) {
    const weft_sample_info *sample = weft_sample_describe(format.sample);
    double levels = sample->bits[0] ? (1 << sample->bits[0]) - 1 : sample->high;
    return 2.01 / (levels > 0 && levels < 255 ? levels : 255);
}

// Adds to `difference`, whose `outliers` is a count here.
static void compare_floats(const weft_pixels *first, const weft_pixels *second, double tolerance,
                           weft_bench_difference *difference) {
    int sample_count = first->width * weft_order_describe(first->format.order)->channels;
    for (int y = 0; y < first->height; y++) {
        const float *a = (const float *)((char *)first->data + y * first->stride);
        const float *b = (const float *)((char *)second->data + y * second->stride);
        for (const float *end = a + sample_count; a < end; a++, b++) {
            double distance = *a == *b || (isnan(*a) && isnan(*b)) ? 0
                              : isfinite(*a - *b)                  ? fabsf(*a - *b)
                                                                   : 1;
            difference->largest = distance > difference->largest ? distance : difference->largest;
            difference->outliers += distance > tolerance;
        }
    }
}

static weft_status compare_band(weft_context *context, const weft_pixels bands[2],
                                weft_bench_difference *difference, weft_error *error) {
    int channels = weft_order_describe(bands->format.order)->channels;
    weft_pixel_format format = {(weft_order)channels, WEFT_FLOAT, weft_has_alpha(channels)};
    weft_pixels first = {}, second = {};
    weft_status status = weft_pixels_convert(context, &bands[0], format, &first, error);
    if (status == WEFT_OK)
        status = weft_pixels_convert(context, &bands[1], format, &second, error);
    if (status == WEFT_OK)
        compare_floats(&first, &second, get_tolerance(bands->format), difference);
    free(first.data);
    free(second.data);
    return status;
}

weft_status weft_pixels_compare(weft_context *context, const weft_pixels *first,
                                const weft_pixels *second, int count,
                                weft_bench_difference *difference, weft_error *error) {
    *difference = (weft_bench_difference){0};
    double sample_count = 0;
    for (int i = 0; i < count; i++) {
        int height = first[i].height, band_height = weft_max(BAND_PIXEL_COUNT / first[i].width, 1);
        sample_count +=
            (double)first[i].width * height * weft_order_describe(first[i].format.order)->channels;
        for (int top = 0; top < height; top += band_height) {
            weft_pixels bands[2] = {first[i], second[i]};
            for (int k = 0; k < 2; k++) {
                bands[k].data = (char *)bands[k].data + top * weft_pixels_get_stride(&bands[k]);
                bands[k].height = weft_min(band_height, height - top);
            }
            WEFT_TRY(compare_band(context, bands, difference, error));
        }
    }
    difference->outliers /= sample_count;
    difference->agrees = difference->outliers <= 1e-3;
    return WEFT_OK;
}

#include "codecs/row_converter.h"

#include "base/samples.h"
#include "color/profile.h"

#include <math.h>

// Fills the table by runs: level n ends where the sRGB curve reaches n + 0.5.
static uint8_t *create_curve_table(weft_arena *arena) {
    uint8_t *table = WEFT_NEW(arena, uint8_t, UINT16_MAX + 1);
    cmsToneCurve *curve = table ? weft_create_srgb_curve() : nullptr;
    if (!curve) {
        arena->failed = true;
        return nullptr;
    }
    int index = 0;
    for (int level = 0; level <= UINT8_MAX; level++) {
        float limit = cmsEvalToneCurveFloat(curve, (level + 0.5f) / UINT8_MAX) * UINT16_MAX;
        while (index <= UINT16_MAX && (index < limit || level == UINT8_MAX))
            table[index++] = (uint8_t)level;
    }
    cmsFreeToneCurve(curve);
    return table;
}

void weft_row_converter_init(weft_row_converter *converter, weft_arena *arena, int width,
                             weft_pixel_format input_format, weft_pixel_format output_format,
                             weft_color_conversion conversion, weft_bytes profile) {
    *converter = (weft_row_converter){
        .input_format = input_format,
        .output = {.width = width, .height = 1, .format = output_format},
    };
    if (conversion == WEFT_CONVERSION_TO_SRGB) {
        converter->transform =
            weft_profile_create_srgb_transform(profile, input_format, output_format);
        arena->failed |= !converter->transform;
    }
    if (conversion == WEFT_CONVERSION_SRGB_CURVE)
        converter->curve_table = create_curve_table(arena);
    if (conversion || !weft_pixel_format_equal(input_format, output_format))
        converter->output.data = weft_arena_alloc(arena, width, weft_pixel_size(output_format));
}

static uint32_t load_unorm16(const uint8_t *samples, size_t index, weft_sample sample) {
    if (sample != WEFT_FLOAT)
        return sample == WEFT_UNORM8 ? samples[index] * 257u : weft_sample_get(samples, index, 2);
    float value;
    memcpy(&value, samples + index * sizeof value, sizeof value);
    return (uint32_t)lroundf(fminf(fmaxf(value, 0), 1) * UINT16_MAX);
}

void weft_row_converter_convert(const weft_row_converter *converter, const uint8_t *input_row) {
    const weft_pixels output = converter->output;
    if (converter->transform) {
        cmsDoTransform(converter->transform, input_row, output.data, output.width);
        return;
    }
    const weft_pixel_format input = converter->input_format;
    int channel_count = (int)output.format.order;
    int curve_channel_count = converter->curve_table ? weft_get_color_channel_count(input) : 0;
    int sample_size = weft_sample_describe(output.format.sample)->size;
    size_t input_pixel_size = weft_pixel_size(input), pixel_size = weft_pixel_size(output.format);
    uint8_t *pixel = output.data;
    for (int x = 0; x < output.width; x++, input_row += input_pixel_size, pixel += pixel_size) {
        if (input.sample == output.format.sample && !curve_channel_count) {
            memcpy(pixel, input_row, pixel_size);
            continue;
        }
        for (int c = 0; c < channel_count; c++) {
            uint32_t value = load_unorm16(input_row, c, input.sample);
            if (sample_size == 1)
                value =
                    c < curve_channel_count ? converter->curve_table[value] : (value + 128) / 257;
            weft_sample_set(pixel, c, sample_size, value);
        }
    }
}

void weft_row_converter_close(weft_row_converter *converter) {
    if (converter->transform)
        cmsDeleteTransform(converter->transform);
}

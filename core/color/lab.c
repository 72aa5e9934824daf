#include "color/lab.h"

#include "base/samples.h"

constexpr int CHUNK_PIXEL_COUNT = 256;

bool weft_lab_create_transform(weft_lab_converter *converter) {
    cmsHPROFILE lab = cmsCreateLab4Profile(nullptr), srgb = cmsCreate_sRGBProfile();
    uint32_t output_type = COLORSPACE_SH(PT_RGB) | CHANNELS_SH(3) |
                           EXTRA_SH(converter->channel_count - 3) |
                           BYTES_SH(converter->sample_size);
    // Float input selects the exact pipeline; an interpolated table errs by many levels.
    if (lab && srgb)
        converter->transform = cmsCreateTransform(lab, TYPE_Lab_FLT, srgb, output_type,
                                                  INTENT_RELATIVE_COLORIMETRIC, 0);
    if (lab)
        cmsCloseProfile(lab);
    if (srgb)
        cmsCloseProfile(srgb);
    return converter->transform != nullptr;
}

static void decode_pixel(const weft_lab_converter *converter, const uint8_t *pixel, float *lab) {
    int size = converter->sample_size;
    uint32_t max = weft_sample_get_max(size), midpoint = (max + 1) / 2;
    lab[0] = 100.0f * (float)weft_sample_get(pixel, 0, size) / (float)max;
    for (int c = 1; c < 3; c++) {
        uint32_t value =
            weft_sample_get(pixel, c, size) ^ (converter->has_signed_chroma ? midpoint : 0);
        lab[c] = 128.0f * (float)value / (float)midpoint - 128;
    }
}

void weft_lab_convert(const weft_lab_converter *converter, const uint8_t *lab, uint8_t *rgb,
                      int pixel_count) {
    int size = converter->sample_size;
    size_t pixel_size = (size_t)converter->channel_count * size;
    for (int first = 0; first < pixel_count; first += CHUNK_PIXEL_COUNT) {
        float decoded[CHUNK_PIXEL_COUNT][3];
        int count = weft_min(CHUNK_PIXEL_COUNT, pixel_count - first);
        for (int i = 0; i < count; i++)
            decode_pixel(converter, lab + (first + i) * pixel_size, decoded[i]);
        cmsDoTransform(converter->transform, decoded, rgb + first * pixel_size, count);
    }
    for (size_t x = 0; converter->channel_count == 4 && x < (size_t)pixel_count; x++)
        weft_sample_set(rgb, 4 * x + 3, size, weft_sample_get(lab, 4 * x + 3, size));
}

void weft_lab_close(weft_lab_converter *converter) {
    if (converter->transform)
        cmsDeleteTransform(converter->transform);
}

#include "color/cmyk.h"

#include "base/samples.h"

void weft_cmyk_set_profile(weft_cmyk_converter *converter, weft_bytes profile) {
    profile = weft_profile_validate(profile, 4);
    uint32_t input_type = COLORSPACE_SH(PT_CMYK) | CHANNELS_SH(4) |
                          EXTRA_SH(converter->samples_per_pixel - 4) |
                          BYTES_SH(converter->sample_size) | FLAVOR_SH(converter->is_inverted);
    uint32_t output_type = COLORSPACE_SH(PT_RGB) | CHANNELS_SH(3) |
                           EXTRA_SH(converter->output_channel_count - 3) |
                           BYTES_SH(converter->sample_size);
    if (profile.size)
        converter->transform = weft_profile_create_transform(profile, input_type, output_type);
}

void weft_cmyk_convert(const weft_cmyk_converter *converter, const uint8_t *cmyk, uint8_t *rgb,
                       int pixel_count) {
    if (converter->transform) {
        cmsDoTransform(converter->transform, cmyk, rgb, pixel_count);
        return;
    }
    int size = converter->sample_size;
    uint32_t max = weft_sample_get_max(size), polarity_mask = converter->is_inverted ? 0 : max;
    for (int x = 0; x < pixel_count; x++, cmyk += converter->samples_per_pixel * size,
             rgb += converter->output_channel_count * size) {
        uint32_t inverse_black = weft_sample_get(cmyk, 3, size) ^ polarity_mask;
        for (int c = 0; c < 3; c++)
            weft_sample_set(
                rgb, c, size,
                ((weft_sample_get(cmyk, c, size) ^ polarity_mask) * inverse_black + max / 2) / max);
        if (converter->output_channel_count == 4)
            weft_sample_set(rgb, 3, size, weft_sample_get(cmyk, 4, size));
    }
}

void weft_cmyk_close(weft_cmyk_converter *converter) {
    if (converter->transform)
        cmsDeleteTransform(converter->transform);
}

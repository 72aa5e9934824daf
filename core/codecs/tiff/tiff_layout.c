#include "codecs/tiff/tiff_layout.h"

#include "base/error.h"
#include "base/samples.h"

#include <sys/param.h>

// Without the tag, fax data is min-is-white by its own standard, and other samples are as stored.
static int get_photometric(TIFF *tiff) {
    uint16_t photometric = 0;
    if (TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &photometric))
        return photometric;
    int compression = weft_tiff_get_short(tiff, TIFFTAG_COMPRESSION);
    if (compression >= COMPRESSION_CCITTRLE && compression <= COMPRESSION_CCITTFAX4)
        return PHOTOMETRIC_MINISWHITE;
    return weft_tiff_get_short(tiff, TIFFTAG_SAMPLESPERPIXEL) < 3 ? PHOTOMETRIC_MINISBLACK
                                                                  : PHOTOMETRIC_RGB;
}

static weft_tiff_color_model select_color_model(TIFF *tiff, int photometric, bool is_planar) {
    int compression = weft_tiff_get_short(tiff, TIFFTAG_COMPRESSION);
    if (compression == COMPRESSION_OJPEG)
        return WEFT_TIFF_RENDERED;
    switch (photometric) {
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK:
        return WEFT_TIFF_GRAY;
    case PHOTOMETRIC_RGB:
        return WEFT_TIFF_RGB;
    case PHOTOMETRIC_PALETTE:
        return WEFT_TIFF_PALETTE;
    case PHOTOMETRIC_CIELAB:
    case PHOTOMETRIC_ICCLAB:
        return WEFT_TIFF_LAB;
    case PHOTOMETRIC_YCBCR: // libjpeg converts it to RGB
        return compression == COMPRESSION_JPEG && !is_planar &&
                       TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB)
                   ? WEFT_TIFF_RGB
                   : WEFT_TIFF_RENDERED;
    case PHOTOMETRIC_SEPARATED:
        return weft_tiff_get_short(tiff, TIFFTAG_INKSET) == INKSET_CMYK ? WEFT_TIFF_CMYK
                                                                        : WEFT_TIFF_RENDERED;
    default:
        return WEFT_TIFF_RENDERED;
    }
}

static weft_status set_rendered_layout(TIFF *tiff, int photometric, weft_tiff_layout *layout,
                                       weft_loss_list *losses, weft_error *error) {
    char cause[1024] = "";
    int channel_count = photometric <= PHOTOMETRIC_MINISBLACK ? 1 : 3;
    if (!TIFFRGBAImageOK(tiff, cause))
        return weft_fail(error, WEFT_ERROR_IMAGE,
                         "TIFF with PhotometricInterpretation %d is not supported: %s", photometric,
                         cause);
    if (layout->sample_count > channel_count)
        return weft_fail(error, WEFT_ERROR_IMAGE,
                         "TIFF with PhotometricInterpretation %d and %d bands is not supported",
                         photometric, layout->sample_count);
    if (photometric == PHOTOMETRIC_LOGL || photometric == PHOTOMETRIC_LOGLUV)
        weft_loss_list_add(losses, WEFT_LOSS_CONTENT, "the dynamic range of LogLuv samples");
    *layout = (weft_tiff_layout){.model = WEFT_TIFF_RENDERED,
                                 .sample_count = 4,
                                 .color_sample_count = channel_count,
                                 .bits_per_sample = 8,
                                 .format = weft_make_canonical_format(channel_count, WEFT_UNORM8)};
    return WEFT_OK;
}

static weft_status select_sample_type(TIFF *tiff, weft_tiff_layout *layout, weft_error *error) {
    int bits = layout->bits_per_sample, format = weft_tiff_get_short(tiff, TIFFTAG_SAMPLEFORMAT);
    bool is_unsigned = format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID;
    bool is_packed = (bits == 1 || bits == 2 || bits == 4) && layout->sample_count == 1;
    if (is_unsigned && (is_packed || bits == 8 || bits == 16))
        layout->format.sample = bits == 16 ? WEFT_UNORM16 : WEFT_UNORM8;
    else if (format == SAMPLEFORMAT_IEEEFP && bits == 32 && layout->model <= WEFT_TIFF_RGB)
        layout->format.sample = WEFT_FLOAT;
    else
        return weft_fail(error, WEFT_ERROR_IMAGE,
                         "TIFF with %d-bit %s samples is not supported; weft reads 8 and 16 bits "
                         "unsigned, and 32-bit float gray or RGB",
                         bits,
                         is_unsigned                     ? "unsigned"
                         : format == SAMPLEFORMAT_IEEEFP ? "float"
                                                         : "signed");
    return WEFT_OK;
}

// Gives every band a channel. Only the last of 2 or 4 channels can be alpha.
static weft_status assign_channels(TIFF *tiff, bool has_extra_samples_tag, weft_tiff_layout *layout,
                                   weft_loss_list *losses, weft_error *error) {
    int extra_count = layout->sample_count - layout->color_sample_count;
    int channel_count = (layout->model == WEFT_TIFF_GRAY ? 1 : 3) + extra_count;
    if (extra_count < 0 || channel_count < 1)
        return weft_fail(error, WEFT_ERROR_IMAGE,
                         "TIFF SamplesPerPixel is %d; its color model needs %d",
                         layout->sample_count, layout->color_sample_count);
    if (channel_count > 4)
        return weft_fail(error, WEFT_ERROR_IMAGE,
                         "TIFF with %d bands is not supported; weft reads at most %d",
                         layout->sample_count, layout->sample_count - channel_count + 4);
    layout->format.order = (weft_order)channel_count;
    layout->is_multiband = layout->model == WEFT_TIFF_GRAY && channel_count > 2;
    if (layout->is_multiband)
        layout->color_sample_count = 3;

    uint16_t type_count = 0, *types = nullptr;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &type_count, &types);
    int last_type = type_count ? types[type_count - 1] : EXTRASAMPLE_UNSPECIFIED;
    if (weft_has_alpha(channel_count)) {
        // Writers such as OpenCV store alpha without the tag.
        bool is_untagged_alpha =
            !has_extra_samples_tag && !layout->is_multiband && layout->model != WEFT_TIFF_CMYK;
        layout->has_extra_band = last_type == EXTRASAMPLE_UNSPECIFIED && !is_untagged_alpha;
        layout->is_premultiplied =
            last_type == EXTRASAMPLE_ASSOCALPHA && layout->model != WEFT_TIFF_PALETTE;
    }
    for (int i = 0; i < type_count - weft_has_alpha(channel_count); i++)
        if (types[i] != EXTRASAMPLE_UNSPECIFIED)
            weft_loss_list_add(losses, WEFT_LOSS_CONTENT, "the role of band %d as alpha", i + 2);
    return WEFT_OK;
}

static weft_status read_colormap(TIFF *tiff, weft_tiff_layout *layout, weft_error *error) {
    const uint16_t **colormap = layout->colormap;
    if (!TIFFGetField(tiff, TIFFTAG_COLORMAP, &colormap[0], &colormap[1], &colormap[2]))
        return weft_fail(error, WEFT_ERROR_IMAGE, "the palette TIFF has no ColorMap tag");
    // Old writers store 8-bit values in the 16-bit entries.
    for (int i = 0; layout->bits_per_sample <= 8 && i < 1 << layout->bits_per_sample; i++)
        if ((colormap[0][i] | colormap[1][i] | colormap[2][i]) > UINT8_MAX)
            layout->colormap_shift = 8;
    return WEFT_OK;
}

weft_status weft_tiff_layout_read(TIFF *tiff, bool has_extra_samples_tag, weft_tiff_layout *layout,
                                  weft_loss_list *losses, weft_error *error) {
    static const int color_sample_counts[] = {[WEFT_TIFF_GRAY] = 1,
                                              [WEFT_TIFF_RGB] = 3,
                                              [WEFT_TIFF_PALETTE] = 1,
                                              [WEFT_TIFF_CMYK] = 4,
                                              [WEFT_TIFF_LAB] = 3};
    int compression = weft_tiff_get_short(tiff, TIFFTAG_COMPRESSION);
    int photometric = get_photometric(tiff);
    if (!TIFFIsCODECConfigured((uint16_t)compression))
        return weft_fail(error, WEFT_ERROR_IMAGE, "TIFF compression %d is not supported",
                         compression);
    layout->sample_count = weft_tiff_get_short(tiff, TIFFTAG_SAMPLESPERPIXEL);
    layout->bits_per_sample = weft_tiff_get_short(tiff, TIFFTAG_BITSPERSAMPLE);
    layout->is_planar = layout->sample_count > 1 &&
                        weft_tiff_get_short(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    layout->is_min_white = photometric == PHOTOMETRIC_MINISWHITE;
    layout->lab.has_signed_chroma = photometric == PHOTOMETRIC_CIELAB;
    layout->model = select_color_model(tiff, photometric, layout->is_planar);
    if (layout->model == WEFT_TIFF_RENDERED)
        return set_rendered_layout(tiff, photometric, layout, losses, error);

    layout->color_sample_count = color_sample_counts[layout->model];
    WEFT_TRY(assign_channels(tiff, has_extra_samples_tag, layout, losses, error));
    WEFT_TRY(select_sample_type(tiff, layout, error));
    if (layout->model == WEFT_TIFF_CMYK || layout->model == WEFT_TIFF_LAB)
        weft_loss_list_add(losses, WEFT_LOSS_CONTENT, "the %s color model",
                           layout->model == WEFT_TIFF_LAB ? "Lab" : "CMYK");
    if (layout->model != WEFT_TIFF_PALETTE)
        return WEFT_OK;
    weft_loss_list_add(losses, WEFT_LOSS_CONTENT, "the %d-bit palette and its indices",
                       layout->bits_per_sample);
    return read_colormap(tiff, layout, error);
}

bool weft_tiff_layout_preserves_values(const weft_tiff_layout *layout) {
    return layout->model <= WEFT_TIFF_RGB && layout->bits_per_sample >= 8 &&
           !layout->is_min_white && !layout->is_premultiplied;
}

bool weft_tiff_layout_prepare(weft_tiff_layout *layout, weft_bytes profile) {
    int sample_size = layout->bits_per_sample / 8, channel_count = (int)layout->format.order;
    if (layout->model == WEFT_TIFF_CMYK) {
        layout->cmyk = (weft_cmyk_converter){.sample_size = sample_size,
                                             .samples_per_pixel = layout->sample_count,
                                             .output_channel_count = channel_count};
        weft_cmyk_set_profile(&layout->cmyk, profile);
    }
    layout->lab.sample_size = sample_size;
    layout->lab.channel_count = channel_count;
    return layout->model != WEFT_TIFF_LAB || weft_lab_create_transform(&layout->lab);
}

void weft_tiff_layout_close(weft_tiff_layout *layout) {
    weft_cmyk_close(&layout->cmyk);
    weft_lab_close(&layout->lab);
}

// Reverses premultiplication and inversion.
static void normalize_integer_pixel(const weft_tiff_layout *layout, uint8_t *pixel) {
    int size = layout->bits_per_sample / 8, color_count = layout->color_sample_count;
    uint32_t max = weft_sample_get_max(size);
    uint32_t alpha = layout->is_premultiplied ? weft_sample_get(pixel, color_count, size) : 0;
    if (layout->model == WEFT_TIFF_LAB) // a* and b* are not proportional to coverage
        color_count = 1;
    for (int c = 0; c < color_count; c++) {
        uint32_t value = weft_sample_get(pixel, c, size);
        value = alpha ? MIN((value * max + alpha / 2) / alpha, max) : value;
        weft_sample_set(pixel, c, size, layout->is_min_white ? max - value : value);
    }
}

static void normalize_float_pixel(const weft_tiff_layout *layout, uint8_t *pixel) {
    int color_count = layout->color_sample_count;
    float values[4];
    memcpy(values, pixel, layout->sample_count * sizeof(float));
    for (int c = 0; c < color_count; c++) {
        if (layout->is_premultiplied && values[color_count] > 0)
            values[c] /= values[color_count];
        values[c] = layout->is_min_white ? 1 - values[c] : values[c];
    }
    memcpy(pixel, values, color_count * sizeof(float));
}

// One sample of 1, 2, 4, 8 or 16 bits.
static uint32_t get_packed_sample(const uint8_t *row, size_t index, int bits) {
    if (bits >= 8)
        return weft_sample_get(row, index, bits / 8);
    return row[index * bits / 8] >> (8 - bits - index * bits % 8) & ((1 << bits) - 1);
}

static void expand_gray(const weft_tiff_layout *layout, const uint8_t *input, uint8_t *output,
                        int width) {
    int bits = layout->bits_per_sample;
    uint32_t gain = UINT8_MAX / ((1 << bits) - 1), inversion = layout->is_min_white ? UINT8_MAX : 0;
    for (int x = 0; x < width; x++)
        output[x] = (uint8_t)(get_packed_sample(input, x, bits) * gain ^ inversion);
}

static void expand_palette(const weft_tiff_layout *layout, const uint8_t *input, uint8_t *output,
                           int width) {
    int bits = layout->bits_per_sample, size = bits == 16 ? 2 : 1;
    size_t channel_count = layout->format.order;
    for (size_t x = 0; x < (size_t)width; x++) {
        uint32_t index = get_packed_sample(input, x * layout->sample_count, bits);
        for (int c = 0; c < 3; c++)
            weft_sample_set(output, x * channel_count + c, size,
                            layout->colormap[c][index] >> layout->colormap_shift);
        if (channel_count == 4)
            weft_sample_set(output, 4 * x + 3, size, weft_sample_get(input, 2 * x + 1, size));
    }
}

void weft_tiff_convert_row(const weft_tiff_layout *layout, uint8_t *input, uint8_t *output,
                           int width) {
    size_t input_size = (size_t)layout->sample_count * layout->bits_per_sample / 8;
    size_t output_size = weft_pixel_size(layout->format);
    if (input_size && (layout->is_premultiplied || layout->is_min_white))
        for (int x = 0; x < width; x++)
            (layout->format.sample == WEFT_FLOAT ? normalize_float_pixel : normalize_integer_pixel)(
                layout, input + x * input_size);

    if (layout->model == WEFT_TIFF_PALETTE)
        expand_palette(layout, input, output, width);
    else if (layout->model == WEFT_TIFF_CMYK)
        weft_cmyk_convert(&layout->cmyk, input, output, width);
    else if (layout->model == WEFT_TIFF_LAB)
        weft_lab_convert(&layout->lab, input, output, width);
    else if (layout->bits_per_sample < 8)
        expand_gray(layout, input, output, width);
    else if (input_size == output_size)
        memcpy(output, input, width * input_size);
    else
        for (int x = 0; x < width; x++)
            memcpy(output + x * output_size, input + x * input_size, output_size);
}

// What the samples of a TIFF image mean, and their conversion to gray or RGB pixels.
#pragma once

#include "base/content_loss.h"
#include "codecs/tiff/tiff_file.h"
#include "color/cmyk.h"
#include "color/lab.h"

typedef enum weft_tiff_color_model : uint8_t {
    WEFT_TIFF_GRAY,
    WEFT_TIFF_RGB,
    WEFT_TIFF_PALETTE,
    WEFT_TIFF_CMYK,
    WEFT_TIFF_LAB,
    WEFT_TIFF_RENDERED, // libtiff converts it to 8-bit RGBA: YCbCr, LogLuv and old-style JPEG
} weft_tiff_color_model;

typedef struct weft_tiff_layout {
    weft_tiff_color_model model;
    int sample_count;       // in a pixel
    int color_sample_count; // the leading samples, before alpha or an extra band
    int bits_per_sample;
    bool is_planar, is_min_white, is_premultiplied;
    bool is_multiband, has_extra_band; // as in weft_image_info
    weft_pixel_format format;          // after conversion
    const uint16_t *colormap[3];       // owned by libtiff
    int colormap_shift;                // converts an entry to a sample of `format`
    weft_cmyk_converter cmyk;
    weft_lab_converter lab;
} weft_tiff_layout;

// Fails for an image that cannot be read. Records in `losses` what the conversion discards.
// `has_extra_samples_tag` is needed because libtiff fills in a missing ExtraSamples tag.
weft_status weft_tiff_layout_read(TIFF *tiff, bool has_extra_samples_tag, weft_tiff_layout *layout,
                                  weft_loss_list *losses, weft_error *error);

// Whether the converted samples are the stored ones.
bool weft_tiff_layout_preserves_values(const weft_tiff_layout *layout);

// Creates the color transform, if any. Returns false if memory runs out.
bool weft_tiff_layout_prepare(weft_tiff_layout *layout, weft_bytes profile);

// Converts one row of interleaved samples, and may modify `input`.
void weft_tiff_convert_row(const weft_tiff_layout *layout, uint8_t *input, uint8_t *output,
                           int width);

void weft_tiff_layout_close(weft_tiff_layout *layout);

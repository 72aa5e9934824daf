// JPEG files and planes as libjpeg makes and reads them, and the same through weft's kernels. What
// these functions return lives in get_fixture_arena.
#pragma once

#include "jpeg/scan_decoder.h"
#include "jpeg/scan_encoder.h"
#include "support/image_fixtures.h"

typedef struct jpeg_settings {
    int quality;
    int luma_sampling[2];
    int restart_interval; // in MCUs
    bool has_optimized_tables, is_progressive;
} jpeg_settings;

// The planes of a file, one after the other, each padded to whole MCUs.
typedef struct jpeg_planes {
    weft_jpeg_coding coding;
    weft_pixels planes[JPEG_MAX_COMPONENTS];
    size_t size; // of all together
} jpeg_planes;

// `image` is gray or RGB, of 8 bits.
weft_bytes compress_with_libjpeg(weft_pixels image, jpeg_settings settings);

// As libjpeg decodes by default.
weft_pixels decompress_with_libjpeg(weft_bytes file);

// Returns false if libjpeg reports an error or a warning. `planes->coding` has no components if the
// header is unreadable.
bool read_planes_with_libjpeg(weft_bytes file, jpeg_planes *planes);

// The entropy-coded data that libjpeg makes of the planes. It replaces their padding, and sets
// `*coding`.
weft_bytes encode_scan_with_libjpeg(const jpeg_planes *planes, int quality,
                                    weft_jpeg_coding *coding);

// Decodes `band_height` rows of MCUs at a time. `planes` is zeroed but for its `coding`.
weft_status read_planes_with_kernels(weft_scan_decoder *decoder, weft_bytes file, int band_height,
                                     jpeg_planes *planes, weft_error *error);

weft_bytes encode_scan_with_kernels(weft_encode_workspace *workspace, const jpeg_planes *planes,
                                    const weft_jpeg_coding *coding, int band_height);

bool are_planes_equal(const jpeg_planes *a, const jpeg_planes *b);

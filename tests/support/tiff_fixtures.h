// TIFF files written by libtiff for the TIFF tests.
#pragma once

#include "support/file_fixtures.h"
#include "support/files.h"

#include <tiffio.h>

#define TIFF_PATH "test.tif"

constexpr int SEGMENT_HEIGHT = 16;
constexpr int TILE_WIDTH = 32;

typedef struct tiff_options {
    const char *mode;             // as for TIFFOpen; nullptr for "w"
    int compression, photometric; // 0 for none, and for gray or RGB
    int predictor;
    bool is_tiled, is_planar, is_premultiplied, is_min_white, is_bit_reversed;
} tiff_options;

static inline void set_image_fields(TIFF *tiff, weft_pixels image, tiff_options options) {
    int channel_count = (int)image.format.order;
    int photometric = options.is_min_white  ? PHOTOMETRIC_MINISWHITE
                      : options.photometric ? options.photometric
                      : channel_count < 3   ? PHOTOMETRIC_MINISBLACK
                                            : PHOTOMETRIC_RGB;
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, image.width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, image.height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, channel_count);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE,
                 8 * (int)weft_pixel_size(image.format) / channel_count);
    if (image.format.sample == WEFT_FLOAT)
        TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, photometric);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG + options.is_planar);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, weft_max(options.compression, COMPRESSION_NONE));
    if (options.is_bit_reversed)
        TIFFSetField(tiff, TIFFTAG_FILLORDER, FILLORDER_LSB2MSB);
    if (options.predictor)
        TIFFSetField(tiff, TIFFTAG_PREDICTOR, options.predictor);
    if (photometric == PHOTOMETRIC_YCBCR && options.compression == COMPRESSION_JPEG)
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    if (weft_has_alpha(channel_count) && !options.photometric)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1,
                     &(uint16_t){EXTRASAMPLE_UNASSALPHA - options.is_premultiplied});
    TIFFSetField(tiff, options.is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP,
                 SEGMENT_HEIGHT);
    if (options.is_tiled)
        TIFFSetField(tiff, TIFFTAG_TILEWIDTH, TILE_WIDTH);
}

// Writes one plane of the tile or strip at (left, top).
static inline void write_segment(TIFF *tiff, weft_pixels image, tiff_options options, int left,
                                 int top, int plane) {
    size_t pixel_size = weft_pixel_size(image.format);
    size_t step = options.is_planar ? pixel_size / image.format.order : pixel_size;
    int width = options.is_tiled ? TILE_WIDTH : image.width;
    int height = weft_min(SEGMENT_HEIGHT, image.height - top);
    uint8_t *segment = weft_arena_alloc(get_fixture_arena(), (size_t)width * SEGMENT_HEIGHT, step);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width && left + x < image.width; x++)
            memcpy(segment + (y * width + x) * step,
                   weft_pixels_get_row(&image, top + y) + (left + x) * pixel_size + plane * step,
                   step);
    assert_true(0 < (options.is_tiled
                         ? TIFFWriteTile(tiff, segment, left, top, 0, plane)
                         : TIFFWriteEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), segment,
                                                 step * width * height)));
}

// Writes the pixels and the IFD, after set_image_fields.
static inline void write_pixels(TIFF *tiff, weft_pixels image, tiff_options options) {
    for (int plane = 0; plane < (options.is_planar ? (int)image.format.order : 1); plane++)
        for (int top = 0; top < image.height; top += SEGMENT_HEIGHT)
            for (int left = 0; left < (options.is_tiled ? image.width : 1); left += TILE_WIDTH)
                write_segment(tiff, image, options, left, top, plane);
    TIFFWriteDirectory(tiff);
}

static inline void write_image(TIFF *tiff, weft_pixels image, tiff_options options) {
    set_image_fields(tiff, image, options);
    write_pixels(tiff, image, options);
}

static inline weft_bytes close_fixture(TIFF *tiff) {
    TIFFClose(tiff);
    return load_fixture(TIFF_PATH);
}

static inline weft_bytes create_fixture_tiff(weft_pixels image, tiff_options options) {
    TIFF *tiff = TIFFOpen(TIFF_PATH, options.mode ? options.mode : "w");
    write_image(tiff, image, options);
    return close_fixture(tiff);
}

// Sets a tag that libtiff does not know. `values` are in the host's byte order.
static inline void set_custom_tag(TIFF *tiff, int id, TIFFDataType type, size_t count,
                                  const void *values) {
    const TIFFFieldInfo field = {id,           TIFF_VARIABLE2, TIFF_VARIABLE2, type,
                                 FIELD_CUSTOM, true,           true,           "custom"};
    TIFFMergeFieldInfo(tiff, &field, 1);
    const TIFFField *known = TIFFFieldWithTag(tiff, id); // newer versions define some of them
    assert_true(TIFFFieldPassCount(known) ? TIFFSetField(tiff, id, (uint32_t)count, values)
                                          : TIFFSetField(tiff, id, values));
}

// Opens a file that weft wrote, for libtiff to read.
static inline TIFF *open_with_libtiff(weft_bytes file) {
    TIFFSetWarningHandler(nullptr); // for unknown tags
    file_write(TIFF_PATH, file.data, file.size);
    TIFF *tiff = TIFFOpen(TIFF_PATH, "r");
    assert_non_null(tiff);
    return tiff;
}

static inline weft_loss_list get_decoder_losses(weft_bytes file) {
    weft_decoder *decoder = nullptr;
    weft_error error = {};
    const weft_decode_options options = {.first_frame = true};
    assert_ok(weft_decoder_open(make_memory_input(file), &options, &decoder, &error), error);
    weft_loss_list losses = *weft_decoder_get_losses(decoder);
    weft_decoder_close(decoder);
    return losses;
}

static inline void assert_no_loss(weft_loss_list losses) {
    assert_string_equal(losses.count ? losses.losses[0].description : "", "");
}

static inline void assert_has_loss(weft_loss_list losses, weft_loss_kind kind, const char *text) {
    for (int i = 0; i < losses.count; i++)
        if (losses.losses[i].kind == kind && strstr(losses.losses[i].description, text))
            return;
    fail_msg("none of %d losses contains '%s'", losses.count, text);
}

// A `count` of 0 asserts that the tag is absent.
static inline void assert_doubles(weft_bytes file, int id, uint32_t count, const double *expected) {
    TIFF *tiff = open_with_libtiff(file);
    const TIFFField *field = TIFFFindField(tiff, id, TIFF_ANY);
    uint32_t actual_count = 0;
    uint16_t short_count = 0;
    const double *actual = nullptr;
    if (field && TIFFFieldReadCount(field) == TIFF_VARIABLE2)
        TIFFGetField(tiff, id, &actual_count, &actual);
    else if (field)
        TIFFGetField(tiff, id, &short_count, &actual);
    assert_int_equal(actual_count + short_count, count);
    for (uint32_t i = 0; actual && i < count; i++)
        assert_float_equal(actual[i], expected[i], 1e-6);
    TIFFClose(tiff);
}

#define assert_tag_values(file, id, ...)                                                           \
    assert_doubles((file), (id), WEFT_ARRAY_LENGTH(((double[]){__VA_ARGS__})),                     \
                   (double[]){__VA_ARGS__})

#include "base/samples.h"
#include "codecs/decoder_state.h"
#include "codecs/file_type.h"
#include "color/profile.h"
#include "metadata/color_chunks.h"
#include "metadata/exif.h"
#include "metadata/xmp.h"

#include <inttypes.h>
#include <stdlib.h>

weft_status weft_decoder_set_shape(weft_decoder *decoder, uint32_t width, uint32_t height,
                                   weft_pixel_format format, weft_error *error) {
    uint64_t limit = decoder->options.max_pixels;
    if (!width || !height)
        return weft_fail_damaged(decoder, error, "its width or height is 0");
    if ((uint64_t)width * height > limit)
        return weft_fail(error, WEFT_ERROR_LIMIT,
                         "the image is %ux%u, over the limit of %" PRIu64 " pixels ('max_pixels')",
                         width, height, limit);
    if (width > WEFT_MAX_DIMENSION || height > WEFT_MAX_DIMENSION)
        return weft_fail(error, WEFT_ERROR_LIMIT,
                         "the image is %ux%u, over the limit of %d pixels a side", width, height,
                         WEFT_MAX_DIMENSION);
    decoder->info.width = (int)width;
    decoder->info.height = (int)height;
    decoder->info.format = format;
    return WEFT_OK;
}

void weft_decoder_set_block(weft_decoder *decoder, weft_bytes *block, weft_bytes contents,
                            const char *name) {
    if (!block->size)
        *block = contents;
    else if (contents.size && !weft_bytes_equal(*block, contents))
        weft_loss_list_add(&decoder->losses, WEFT_LOSS_METADATA, "a second %s block", name);
}

void weft_decoder_set_exif(weft_decoder *decoder, weft_bytes exif) {
    weft_bytes_consume_prefix(&exif, WEFT_EXIF_PREFIX);
    weft_decoder_set_block(decoder, &decoder->metadata.exif, exif, "EXIF");
}

void weft_decoder_copy_rows(const weft_decoder *decoder, const uint8_t *image,
                            const weft_pixels *rows) {
    size_t row_size = weft_pixels_get_row_size(rows);
    for (int y = 0; y < rows->height; y++)
        memcpy(weft_pixels_get_row(rows, y), image + (decoder->row + y) * row_size, row_size);
}

weft_status weft_decoder_resolve_status(const weft_decoder *decoder, weft_status status,
                                        weft_error *error) {
    if (decoder->reader.error_number)
        return weft_fail(error, WEFT_ERROR_IO, "cannot read: %s",
                         strerror(decoder->reader.error_number));
    return decoder->arena.failed ? weft_fail_memory(error) : status;
}

static weft_status select_codec(weft_decoder *decoder, weft_error *error) {
    uint8_t header[WEFT_SIGNATURE_SIZE];
    size_t size = weft_reader_copy(&decoder->reader, 0, header, sizeof header);
    weft_file_type type = weft_detect_file_type(header, size);
    if (!size)
        return weft_fail(error, WEFT_ERROR_IMAGE, "the file is empty");
    if (!type.name)
        return weft_fail(error, WEFT_ERROR_IMAGE, "not an image: its content is not %s",
                         weft_codec_format_list(WEFT_CODEC_LIST_DISPLAY_NAMES, nullptr).text);
    if (!type.format)
        return weft_fail_unsupported(error, type.name);
    const weft_codec *codec = weft_codec_get(type.format);
    decoder->state = weft_arena_alloc(&decoder->arena, 1, codec->decoding->state_size);
    if (!decoder->state)
        return weft_fail_memory(error);
    decoder->codec = codec;
    decoder->info = (weft_image_info){.file_format = type.format, .metadata = &decoder->metadata};
    return WEFT_OK;
}

static weft_status check_frame_count(weft_decoder *decoder, weft_error *error) {
    bool has_pages = decoder->codec->capabilities.has_pages;
    const char *unit = has_pages ? "pages" : "frames";
    if (decoder->frame_count <= 1)
        return WEFT_OK;
    if (!decoder->options.first_frame)
        return weft_fail(error, WEFT_ERROR_IMAGE,
                         "the %s file %s %d %s, and all but one would be lost; use 'first_frame' "
                         "to read the first",
                         decoder->codec->display_name, has_pages ? "has" : "is animated, with",
                         decoder->frame_count, unit);
    weft_loss_list_add(&decoder->losses, WEFT_LOSS_FRAMES, "%d of %d %s", decoder->frame_count - 1,
                       decoder->frame_count, unit);
    return WEFT_OK;
}

static bool is_valid_resolution(weft_resolution resolution) {
    return resolution.x >= 0.01 && resolution.x < 1e7 && resolution.y >= 0.01 &&
           resolution.y < 1e7 && !(resolution.is_aspect_ratio_only && resolution.x == resolution.y);
}

static void resolve_color_space(weft_decoder *decoder, bool is_adobe_rgb) {
    weft_metadata *metadata = &decoder->metadata;
    bool has_profile = metadata->profile.size;
    if (!has_profile && is_adobe_rgb && decoder->is_camera_format)
        metadata->profile = weft_profile_create_adobe_rgb(&decoder->arena);
    metadata->profile = weft_profile_validate(metadata->profile,
                                              weft_get_color_channel_count(decoder->info.format));
    if (has_profile && !metadata->profile.size)
        weft_loss_list_add(&decoder->losses, WEFT_LOSS_METADATA,
                           "an ICC profile that is damaged or does not match the channels");
    decoder->info.is_linear =
        weft_profile_is_linear(weft_metadata_resolve_profile(&decoder->arena, metadata));
}

// Derives the orientation, resolution and color space from the metadata.
static void interpret_metadata(weft_decoder *decoder) {
    weft_metadata *metadata = &decoder->metadata;
    weft_exif_display_info exif = weft_exif_read_display_info(&decoder->arena, metadata->exif);
    int orientation =
        exif.orientation ? exif.orientation : weft_xmp_get_orientation(&decoder->arena, metadata);
    decoder->info.orientation = orientation ? orientation : 1;
    if (!is_valid_resolution(metadata->resolution))
        metadata->resolution =
            is_valid_resolution(exif.resolution) ? exif.resolution : (weft_resolution){};
    resolve_color_space(decoder, exif.adobe_rgb);
}

static weft_status read_header(weft_decoder *decoder, weft_input input, weft_error *error) {
    WEFT_TRY(weft_reader_open(&decoder->reader, input, error));
    WEFT_TRY(select_codec(decoder, error));
    WEFT_TRY(decoder->codec->decoding->open(decoder, error));
    WEFT_TRY(check_frame_count(decoder, error));
    interpret_metadata(decoder);
    return WEFT_OK;
}

weft_status weft_decoder_open(weft_input input, const weft_decode_options *options,
                              weft_decoder **result, weft_error *error) {
    *result = nullptr;
    weft_decoder *decoder = calloc(1, sizeof *decoder);
    if (!decoder)
        return weft_fail_memory(error);
    if (options)
        decoder->options = *options;
    if (!decoder->options.max_pixels)
        decoder->options.max_pixels = WEFT_DEFAULT_MAX_PIXELS;
    weft_status status =
        weft_decoder_resolve_status(decoder, read_header(decoder, input, error), error);
    if (status == WEFT_OK)
        *result = decoder;
    else
        weft_decoder_close(decoder);
    return status;
}

void weft_decoder_close(weft_decoder *decoder) {
    if (!decoder)
        return;
    if (decoder->codec)
        decoder->codec->decoding->close(decoder);
    weft_reader_close(&decoder->reader);
    weft_arena_free(&decoder->arena);
    free(decoder);
}

const weft_image_info *weft_decoder_get_info(const weft_decoder *decoder) {
    return &decoder->info;
}

const weft_loss_list *weft_decoder_get_losses(const weft_decoder *decoder) {
    return &decoder->losses;
}

// The first read fixes whether rows or planes are read.
static weft_status set_read_mode(weft_decoder *decoder, bool is_planar, weft_error *error) {
    if (decoder->row > 0 && is_planar != decoder->is_planar)
        return weft_fail(error, WEFT_ERROR_USAGE, "expected a read of %s, like the first",
                         decoder->is_planar ? "planes" : "rows");
    decoder->is_planar = is_planar;
    return WEFT_OK;
}

static weft_status complete_read(weft_decoder *decoder, int row_count, weft_status status,
                                 weft_error *error) {
    const weft_decoding_codec *decoding = decoder->codec->decoding;
    decoder->row += row_count;
    if (status == WEFT_OK && decoding->finish && decoder->row == decoder->info.height)
        status = decoding->finish(decoder, error);
    return weft_decoder_resolve_status(decoder, status, error);
}

weft_status weft_decoder_read(weft_decoder *decoder, const weft_pixels *rows, weft_error *error) {
    const weft_image_info *info = &decoder->info;
    WEFT_TRY(set_read_mode(decoder, false, error));
    weft_pixels shape = {.width = info->width, .height = info->height, .format = info->format};
    WEFT_TRY(weft_check_band_rows(&shape, decoder->row, rows, error));
    weft_status status = decoder->codec->decoding->read(decoder, rows, error);
    return complete_read(decoder, rows->height, status, error);
}

weft_status weft_decoder_read_planes(weft_decoder *decoder, const weft_planar_band *band,
                                     weft_error *error) {
    const weft_image_info *info = &decoder->info;
    int row_count;
    WEFT_TRY(weft_planar_format_check_band(&info->planar, info->width, info->height, decoder->row,
                                           band, &row_count, error));
    WEFT_TRY(set_read_mode(decoder, true, error));
    weft_status status = decoder->codec->decoding->read_planes(decoder, band, error);
    return complete_read(decoder, row_count, status, error);
}

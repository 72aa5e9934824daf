#include "base/samples.h"
#include "codecs/encoder_state.h"
#include "codecs/stored_format.h"
#include "color/profile.h"

#include <stdlib.h>

// weft_select_stored_format, for callers that do not need the profile.
static weft_stored_format peek_stored_format(const weft_encode_options *options,
                                             const weft_image_info *source,
                                             weft_pixel_format input_format) {
    weft_arena arena = {};
    weft_stored_format stored = weft_select_stored_format(&arena, options, source, input_format);
    weft_arena_free(&arena);
    return (weft_stored_format){.format = stored.format, .conversion = stored.conversion};
}

size_t weft_encoder_estimate_memory(const weft_encode_options *explicit_options,
                                    const weft_image_info *source, const weft_pixels *shape,
                                    bool to_pipe) {
    weft_encode_options options = weft_encode_options_resolve(explicit_options, source);
    const weft_codec *codec = weft_codec_get(options.format);
    weft_pixels stored = *shape;
    stored.format = peek_stored_format(&options, source, shape->format).format;
    size_t row_count = to_pipe && codec->capabilities.needs_seekable_output ? shape->height : 0;
    return codec->encoding->estimate_memory(&options, &stored) +
           row_count * weft_pixels_get_row_size(&stored);
}

bool weft_encoder_stores_unchanged(const weft_encode_options *options,
                                   const weft_image_info *source, weft_pixel_format format) {
    weft_stored_format stored = peek_stored_format(options, source, format);
    return !stored.conversion && weft_pixel_format_equal(stored.format, format);
}

weft_planar_format weft_select_encoder_planes(const weft_encode_options *explicit_options,
                                              const weft_image_info *source,
                                              const weft_pixels *shape) {
    weft_encode_options options = weft_encode_options_resolve(explicit_options, source);
    const weft_encoding_codec *encoding = weft_codec_get(options.format)->encoding;
    if (!encoding->select_planes || !weft_encoder_stores_unchanged(&options, source, shape->format))
        return (weft_planar_format){};
    return encoding->select_planes(explicit_options, source, shape->format);
}

static weft_status check_shape(const weft_encode_options *options, const weft_image_info *source,
                               const weft_pixels *shape, weft_error *error) {
    const char *name = weft_file_format_name(options->format);
    int max_dimension = weft_codec_get(options->format)->capabilities.max_dimension;
    if (shape->width > max_dimension || shape->height > max_dimension)
        return weft_fail(error, WEFT_ERROR_LIMIT,
                         "the image is %dx%d, but %s holds at most %d pixels a side", shape->width,
                         shape->height, name, max_dimension);
    weft_pixel_format format = shape->format;
    bool is_plain = format.order >= WEFT_ORDER_GRAY && format.order <= WEFT_ORDER_RGBA &&
                    !format.premultiplied &&
                    (format.sample == WEFT_UNORM8 || format.sample == WEFT_UNORM16 ||
                     format.sample == WEFT_FLOAT);
    char format_name[WEFT_FORMAT_NAME_SIZE];
    if (shape->width < 1 || shape->height < 1 || !is_plain ||
        weft_select_encoder_input(options, source, (int)format.order, WEFT_UNORM8).format.order !=
            format.order)
        return weft_fail(error, WEFT_ERROR_USAGE, "%s cannot hold %dx%d pixels of format %s", name,
                         shape->width, shape->height, weft_pixel_format_name(format, format_name));
    return WEFT_OK;
}

weft_status weft_encoder_resolve_status(const weft_encoder *encoder, weft_status status,
                                        weft_error *error) {
    WEFT_TRY(weft_writer_check(&encoder->writer, error));
    return encoder->arena.failed ? weft_fail_memory(error) : status;
}

static weft_metadata select_metadata(weft_encoder *encoder, const weft_stored_format *stored) {
    const weft_image_info *source = &encoder->source;
    const weft_metadata_target target = {
        .options = &encoder->options,
        .capabilities = &weft_codec_get(encoder->options.format)->capabilities.metadata,
        .shape = &encoder->shape,
        .source_format = source->file_format,
        .source_size = {source->width, source->height},
        .source_orientation = source->orientation,
        .geometry = source->geometry,
        .losses = encoder->writer.output.losses,
    };
    const weft_metadata *source_metadata = source->metadata;
    weft_metadata converted;
    if (source_metadata && stored->conversion == WEFT_CONVERSION_SRGB_CURVE) {
        converted = *source_metadata;
        weft_metadata_set_profile(
            &converted, weft_profile_apply_srgb_curve(&encoder->arena, stored->input_profile));
        source_metadata = &converted;
    }
    weft_metadata metadata = weft_metadata_select(&encoder->arena, source_metadata, &target);
    if (encoder->options.metadata == WEFT_METADATA_NONE)
        metadata.profile = (weft_bytes){};
    return metadata;
}

static weft_status start_encoding(weft_encoder *encoder, weft_pixel_format input_format,
                                  weft_error *error) {
    weft_arena *arena = &encoder->arena;
    weft_stored_format stored =
        weft_select_stored_format(arena, &encoder->options, &encoder->source, input_format);
    encoder->shape.format = stored.format;
    weft_row_converter_init(&encoder->converter, arena, encoder->shape.width, input_format,
                            stored.format, stored.conversion, stored.input_profile);
    weft_record_pixel_losses(encoder->writer.output.losses, &encoder->options, &encoder->source,
                             input_format, &stored);
    weft_metadata metadata = select_metadata(encoder, &stored);

    const weft_codec *codec = weft_codec_get(encoder->options.format);
    encoder->state = weft_arena_alloc(arena, 1, codec->encoding->state_size);
    if (arena->failed)
        return weft_fail_memory(error);
    encoder->codec = codec;
    return weft_encoder_resolve_status(encoder, codec->encoding->open(encoder, &metadata, error),
                                       error);
}

static weft_status open_encoder(weft_output output, const weft_encode_options *explicit_options,
                                const weft_image_info *source, const weft_pixels *shape,
                                bool is_planar, const void *coded_image, weft_encoder **result,
                                weft_error *error) {
    *result = nullptr;
    WEFT_TRY(weft_encode_options_check(explicit_options, error));
    weft_encode_options options = weft_encode_options_resolve(explicit_options, source);
    WEFT_TRY(check_shape(&options, source, shape, error));
    weft_planar_format planar = {};
    if (is_planar)
        planar = weft_select_encoder_planes(explicit_options, source, shape);
    if (is_planar && !planar.layout.plane_count)
        return weft_fail(error, WEFT_ERROR_USAGE, "the %s encoder takes no planes for this image",
                         weft_file_format_name(options.format));
    weft_encoder *encoder = malloc(sizeof *encoder);
    if (!encoder)
        return weft_fail_memory(error);
    *encoder = (weft_encoder){
        .options = options,
        .explicit_options = explicit_options ? *explicit_options : (weft_encode_options){},
        .shape = {.width = shape->width, .height = shape->height},
        .planar = planar,
        .coded_image = coded_image,
        .row = coded_image ? shape->height : 0,
        .source = source ? *source : (weft_image_info){},
        .writer = {.output = output},
    };
    weft_status status = start_encoding(encoder, shape->format, error);
    if (status == WEFT_OK)
        *result = encoder;
    else
        weft_encoder_close(encoder);
    return status;
}

weft_status weft_encoder_open(weft_output output, const weft_encode_options *options,
                              const weft_image_info *source, const weft_pixels *shape,
                              weft_encoder **result, weft_error *error) {
    return open_encoder(output, options, source, shape, false, nullptr, result, error);
}

weft_status weft_encoder_open_planar(weft_output output, const weft_encode_options *options,
                                     const weft_image_info *source, const weft_pixels *shape,
                                     weft_encoder **result, weft_error *error) {
    return open_encoder(output, options, source, shape, true, nullptr, result, error);
}

weft_status weft_encoder_open_coded(weft_output output, const weft_encode_options *options,
                                    const weft_image_info *source, const weft_pixels *shape,
                                    const void *coded_image, weft_encoder **result,
                                    weft_error *error) {
    return open_encoder(output, options, source, shape, false, coded_image, result, error);
}

static weft_status write_stored_rows(weft_encoder *encoder, const weft_pixels *rows,
                                     weft_error *error) {
    weft_status status = encoder->codec->encoding->write(encoder, rows, error);
    encoder->row += rows->height;
    return weft_encoder_resolve_status(encoder, status, error);
}

weft_status weft_encoder_write(weft_encoder *encoder, const weft_pixels *rows, weft_error *error) {
    const weft_row_converter *converter = &encoder->converter;
    if (encoder->planar.layout.plane_count)
        return weft_fail(error, WEFT_ERROR_USAGE, "the encoder was opened for planes, not rows");
    weft_pixels shape = encoder->shape;
    shape.format = converter->input_format;
    WEFT_TRY(weft_check_band_rows(&shape, encoder->row, rows, error));
    if (!converter->output.data)
        return write_stored_rows(encoder, rows, error);
    for (int y = 0; y < rows->height; y++) {
        weft_row_converter_convert(converter, weft_pixels_get_row(rows, y));
        WEFT_TRY(write_stored_rows(encoder, &converter->output, error));
    }
    return WEFT_OK;
}

weft_status weft_encoder_write_planes(weft_encoder *encoder, const weft_planar_band *band,
                                      weft_error *error) {
    int row_count;
    WEFT_TRY(weft_planar_format_check_band(&encoder->planar, encoder->shape.width,
                                           encoder->shape.height, encoder->row, band, &row_count,
                                           error));
    weft_status status = encoder->codec->encoding->write_planes(encoder, band, error);
    encoder->row += row_count;
    return weft_encoder_resolve_status(encoder, status, error);
}

weft_status weft_encoder_finish(weft_encoder *encoder, weft_error *error) {
    if (encoder->row < encoder->shape.height)
        return weft_fail(error, WEFT_ERROR_USAGE, "only %d of %d rows were written", encoder->row,
                         encoder->shape.height);
    weft_status status = encoder->codec->encoding->finish(encoder, error);
    weft_writer_flush(&encoder->writer);
    return weft_encoder_resolve_status(encoder, status, error);
}

void weft_encoder_close(weft_encoder *encoder) {
    if (!encoder)
        return;
    if (encoder->codec)
        encoder->codec->encoding->close(encoder);
    weft_row_converter_close(&encoder->converter);
    weft_string_buffer_free(&encoder->writer.pending);
    weft_arena_free(&encoder->arena);
    free(encoder);
}

weft_status weft_encode_pixels(weft_output output, const weft_encode_options *options,
                               const weft_image_info *source, const weft_pixels *pixels,
                               weft_error *error) {
    weft_encoder *encoder = nullptr;
    WEFT_TRY(weft_encoder_open(output, options, source, pixels, &encoder, error));
    weft_status status = weft_encoder_write(encoder, pixels, error);
    if (status == WEFT_OK)
        status = weft_encoder_finish(encoder, error);
    weft_encoder_close(encoder);
    return status;
}

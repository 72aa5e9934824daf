// Writing PNG. Rows are filtered and deflated here, in bands, and libpng writes the chunks.
#include "codecs/deflater.h"
#include "codecs/png/png_chunks.h"
#include "codecs/png/png_errors.h"
#include "codecs/png/png_filter.h"
#include "metadata/color_chunks.h"

#include <math.h>
#include <stdlib.h>

typedef struct png_writer {
    png_structp png;
    png_infop header;
    weft_png_messages messages;
    weft_png_rows rows;
    weft_deflater deflater;
    uint8_t *band; // filtered rows
    size_t band_size, band_capacity;
} png_writer;

static void write_bytes(png_structp png, png_bytep bytes, size_t size) {
    weft_writer_write(png_get_io_ptr(png), bytes, size);
}

static weft_status translate_error(const png_writer *writer, weft_error *error) {
    return weft_fail(error, WEFT_ERROR_IMAGE, "cannot encode as PNG: %s", writer->messages.error);
}

// Writes a keyword (or nullptr), `zero_count` zeros and `payload`, unless that is empty.
static void write_chunk(png_structp png, const char *name, const char *keyword, size_t zero_count,
                        weft_bytes payload) {
    static const uint8_t padding[5];
    weft_bytes prefix = weft_bytes_from_string(keyword);
    if (!payload.size)
        return;
    png_write_chunk_start(png, (png_const_bytep)name,
                          (png_uint_32)(prefix.size + zero_count + payload.size));
    png_write_chunk_data(png, prefix.data, prefix.size);
    png_write_chunk_data(png, padding, zero_count);
    png_write_chunk_data(png, payload.data, payload.size);
    png_write_chunk_end(png);
}

// tEXt is the more widely read, but is not UTF-8; XMP must be in iTXt.
static void write_text(png_structp png, const char *keyword, const char *text) {
    bool is_ascii = strcmp(keyword, WEFT_PNG_XMP_KEYWORD) != 0;
    for (const char *cursor = text; cursor && *cursor; cursor++)
        is_ascii &= (uint8_t)*cursor < 0x80;
    write_chunk(png, is_ascii ? "tEXt" : "iTXt", keyword, is_ascii ? 1 : 5,
                weft_bytes_from_string(text));
}

// PNG has no chunk for IPTC. This is ImageMagick's convention, which other tools read.
static void write_iptc(png_structp png, weft_arena *arena, weft_bytes iptc) {
    weft_string_buffer text = {0};
    weft_string_buffer_printf(&text, "\niptc\n%8zu", iptc.size);
    for (size_t i = 0; i < iptc.size; i++)
        weft_string_buffer_printf(&text, "%s%02x", i % 36 ? "" : "\n", iptc.data[i]);
    weft_string_buffer_append_string(&text, "\n");
    write_chunk(png, "tEXt", WEFT_PNG_RAW_KEYWORD "iptc", 1,
                weft_bytes_from_string_buffer(arena, &text));
}

// The source's name for the profile applies only while the profile is unchanged.
static const char *select_profile_name(const weft_image_info *source, weft_bytes profile) {
    const char *name = (const char *)source->codec_parameters.bytes;
    bool is_unchanged = source->file_format == WEFT_FILE_PNG && source->metadata &&
                        !source->metadata->is_color_converted &&
                        weft_bytes_equal(profile, source->metadata->profile);
    return is_unchanged && name[0] ? name : "ICC profile";
}

static weft_status write_metadata(weft_encoder *encoder, const weft_metadata *metadata,
                                  weft_error *error) {
    png_writer *writer = encoder->state;
    png_structp png = writer->png;
    for (int i = 0; i < WEFT_COLOR_CHUNK_COUNT; i++)
        write_chunk(png, weft_color_chunks[i].name, nullptr, 0, metadata->color_chunks[i]);
    if (metadata->profile.size) {
        weft_bytes compressed = weft_deflate(&writer->deflater, metadata->profile, true);
        if (!compressed.size)
            return weft_fail_memory(error);
        write_chunk(png, "iCCP", select_profile_name(&encoder->source, metadata->profile), 2,
                    compressed);
    }
    write_chunk(png, "eXIf", nullptr, 0, metadata->exif);
    if (metadata->iptc.size)
        write_iptc(png, &encoder->arena, metadata->iptc);
    write_text(png, WEFT_PNG_XMP_KEYWORD, metadata->xmp);
    for (const weft_text_chunk *chunk = metadata->text_chunks; chunk; chunk = chunk->next)
        write_text(png, chunk->keyword, chunk->text);
    for (const weft_unknown_chunk *chunk = metadata->unknown_chunks; chunk; chunk = chunk->next) {
        uint8_t name[4];
        weft_store_uint(name, sizeof name, true, chunk->kind);
        png_write_chunk(png, name, chunk->contents.data, chunk->contents.size);
    }
    return WEFT_OK;
}

static void write_header(png_writer *writer, const weft_pixels *shape, weft_resolution resolution) {
    int channel_count = (int)shape->format.order;
    int color_type = (channel_count < 3 ? 0 : PNG_COLOR_MASK_COLOR) |
                     (weft_has_alpha(channel_count) ? PNG_COLOR_MASK_ALPHA : 0);
    png_set_user_limits(writer->png, WEFT_MAX_DIMENSION, WEFT_MAX_DIMENSION);
    png_set_IHDR(writer->png, writer->header, shape->width, shape->height,
                 writer->rows.is_16_bit ? 16 : 8, color_type, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    double unit = resolution.is_aspect_ratio_only ? 1 : WEFT_METERS_PER_INCH;
    if (resolution.x)
        png_set_pHYs(writer->png, writer->header, (png_uint_32)ceil(resolution.x / unit - 0.5),
                     (png_uint_32)ceil(resolution.y / unit - 0.5),
                     resolution.is_aspect_ratio_only ? PNG_RESOLUTION_UNKNOWN
                                                     : PNG_RESOLUTION_METER);
    png_write_info(writer->png, writer->header);
}

static size_t estimate_memory(const weft_encode_options *options, const weft_pixels *shape) {
    return weft_deflater_estimate_memory(weft_pixels_get_row_size(shape), options->effort) +
           2 * weft_pixels_get_row_size(shape);
}

static weft_status open_png(weft_encoder *encoder, const weft_metadata *metadata,
                            weft_error *error) {
    png_writer *writer = encoder->state;
    size_t stride = weft_pixels_get_row_size(&encoder->shape) + 1;
    writer->deflater.effort = encoder->options.effort;
    writer->band_capacity = stride * weft_deflater_get_band_height(stride, encoder->shape.height);
    writer->band = malloc(writer->band_capacity + WEFT_PNG_ROW_PADDING);
    writer->png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &writer->messages,
                                          weft_png_handle_error, weft_png_handle_warning);
    writer->header = png_create_info_struct(writer->png);
    if (!writer->band || !writer->header ||
        !weft_png_rows_init(&writer->rows, &encoder->arena, &encoder->shape))
        return weft_fail_memory(error);
    if (setjmp(png_jmpbuf(writer->png)))
        return translate_error(writer, error);
    png_set_write_fn(writer->png, &encoder->writer, write_bytes, nullptr);
    write_header(writer, &encoder->shape, metadata->resolution);
    return write_metadata(encoder, metadata, error);
}

static weft_status write_rows(weft_encoder *encoder, const weft_pixels *rows, weft_error *error) {
    png_writer *writer = encoder->state;
    for (int y = 0; y < rows->height && !encoder->writer.error_number; y++) {
        weft_png_filter(&writer->rows, weft_pixels_get_row(rows, y),
                        writer->band + writer->band_size);
        writer->band_size += writer->rows.size + 1;
        bool is_last = encoder->row + y + 1 == encoder->shape.height;
        if (writer->band_size < writer->band_capacity && !is_last)
            continue;
        weft_bytes compressed =
            weft_deflate(&writer->deflater, (weft_bytes){writer->band, writer->band_size}, is_last);
        if (!compressed.size)
            return weft_fail_memory(error);
        write_chunk(writer->png, "IDAT", nullptr, 0, compressed);
        writer->band_size = 0;
    }
    return WEFT_OK;
}

static weft_status write_png(weft_encoder *encoder, const weft_pixels *rows, weft_error *error) {
    png_writer *writer = encoder->state;
    if (setjmp(png_jmpbuf(writer->png)))
        return translate_error(writer, error);
    return write_rows(encoder, rows, error);
}

static weft_status finish_png(weft_encoder *encoder, weft_error *error) {
    png_writer *writer = encoder->state;
    if (setjmp(png_jmpbuf(writer->png)))
        return translate_error(writer, error);
    png_write_chunk(writer->png, (png_const_bytep) "IEND", nullptr, 0);
    return WEFT_OK;
}

static void close_png(weft_encoder *encoder) {
    png_writer *writer = encoder->state;
    png_destroy_write_struct(&writer->png, &writer->header);
    weft_deflater_close(&writer->deflater);
    free(writer->band);
}

const weft_encoding_codec weft_png_encoding = {
    .state_size = sizeof(png_writer),
    .estimate_memory = estimate_memory,
    .open = open_png,
    .write = write_png,
    .finish = finish_png,
    .close = close_png,
};

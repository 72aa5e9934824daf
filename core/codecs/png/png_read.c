// Reading PNG. libpng checks every header, and decodes the kinds of image that need expansion.
#include "codecs/png/png_errors.h"
#include "codecs/png/png_inflate.h"

#include <endian.h>

static constexpr int MAX_DEFLATE_RATIO = 1032;
enum { CICP_FULL_RANGE_INDEX = 3 };

typedef struct png_reader {
    png_structp png;
    png_infop header;
    weft_png_messages messages;
    weft_reader *file;
    uint64_t offset; // of the first byte that libpng has not read
    bool reached_end_of_file;
    bool uses_inflater; // `inflater` reads the pixels, and not libpng
    bool is_narrow_range;
    weft_png_inflater inflater;
    uint8_t *image; // all rows of an interlaced file
} png_reader;

static void read_bytes(png_structp png, png_bytep bytes, size_t size) {
    png_reader *reader = png_get_io_ptr(png);
    reader->reached_end_of_file =
        weft_reader_copy(reader->file, reader->offset, bytes, size) < size;
    reader->offset += size;
    if (reader->reached_end_of_file)
        png_error(png, "");
}

static weft_status translate_error(weft_decoder *decoder, weft_error *error) {
    png_reader *reader = decoder->state;
    const weft_png_messages *messages = &reader->messages;
    if (reader->reached_end_of_file)
        return weft_fail_truncated(decoder, error);
    if (strstr(messages->error, "memory"))
        return weft_fail_memory(error);
    // libpng names an invalid header field in a warning that precedes the error.
    bool is_header_error = strstr(messages->warning, "in IHDR");
    return weft_fail_damaged(decoder, error, is_header_error ? messages->warning : messages->error);
}

// The decoder delivers full-range samples, so the cICP chunk that it passes on must say so.
static void detect_narrow_range(weft_decoder *decoder) {
    png_reader *reader = decoder->state;
    weft_bytes *cicp = &decoder->metadata.color_chunks[WEFT_CICP];
    reader->is_narrow_range = cicp->size && !cicp->data[CICP_FULL_RANGE_INDEX];
    uint8_t *copy = reader->is_narrow_range
                        ? weft_arena_copy(&decoder->arena, cicp->data, cicp->size, 1)
                        : nullptr;
    if (copy) {
        copy[CICP_FULL_RANGE_INDEX] = 1;
        cicp->data = copy;
    }
}

// In ITU-T H.273's narrow range, black is 16 and white is 235, times 256 for 16 bits.
static void expand_narrow_range(weft_decoder *decoder, const weft_pixels *rows) {
    int sample_size = weft_sample_describe(rows->format.sample)->size;
    uint32_t black = sample_size == 1 ? 16 : 16 << 8, range = sample_size == 1 ? 219 : 219 << 8;
    uint32_t max = weft_sample_get_max(sample_size);
    int channel_count = (int)rows->format.order;
    int color_count = weft_get_color_channel_count(rows->format);
    bool is_clipped = false;
    for (int y = 0; y < rows->height; y++) {
        uint8_t *pixel = weft_pixels_get_row(rows, y);
        for (int x = 0; x < rows->width; x++, pixel += channel_count * sample_size)
            for (int c = 0; c < color_count; c++) {
                int value = (int)weft_sample_get(pixel, c, sample_size) - (int)black;
                uint32_t clipped = weft_clamp(value, 0, (int)range);
                is_clipped |= (int)clipped != value;
                weft_sample_set(pixel, c, sample_size, (clipped * max + range / 2) / range);
            }
    }
    if (is_clipped)
        weft_loss_list_add(&decoder->losses, WEFT_LOSS_CONTENT,
                           "narrow-range samples below black or above white");
}

static weft_status read_image_info(weft_decoder *decoder, weft_error *error) {
    png_reader *reader = decoder->state;
    png_uint_32 width, height;
    int depth, color_type, interlace_type;
    png_get_IHDR(reader->png, reader->header, &width, &height, &depth, &color_type, &interlace_type,
                 nullptr, nullptr);
    bool has_trns = png_get_valid(reader->png, reader->header, PNG_INFO_tRNS);
    bool has_palette = color_type == PNG_COLOR_TYPE_PALETTE;
    int channel_count = (color_type & PNG_COLOR_MASK_COLOR ? 3 : 1) +
                        (has_trns || color_type & PNG_COLOR_MASK_ALPHA);
    weft_pixel_format format =
        weft_make_canonical_format(channel_count, depth > 8 ? WEFT_UNORM16 : WEFT_UNORM8);
    WEFT_TRY(weft_decoder_set_shape(decoder, width, height, format, error));
    WEFT_TRY(weft_png_scan_chunks(decoder, has_palette, &reader->inflater.image_data, error));
    uint64_t min_bit_count = (uint64_t)width * height * depth;
    if (min_bit_count / 8 / MAX_DEFLATE_RATIO >= reader->inflater.image_data.size)
        return weft_fail_truncated(decoder, error);
    detect_narrow_range(decoder);

    size_t row_size = width * weft_pixel_size(format);
    reader->uses_inflater = depth >= 8 && !has_palette && !has_trns && !interlace_type;
    decoder->info.is_lossless = true;
    decoder->info.memory_size =
        weft_png_inflater_estimate_memory(row_size) + (interlace_type ? row_size * height : 0);
    return WEFT_OK;
}

static weft_status open_png(weft_decoder *decoder, weft_error *error) {
    png_reader *reader = decoder->state;
    reader->file = &decoder->reader;
    reader->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reader->messages,
                                         weft_png_handle_error, weft_png_handle_warning);
    reader->header = png_create_info_struct(reader->png);
    if (!reader->header)
        return weft_fail_memory(error);
    if (setjmp(png_jmpbuf(reader->png)))
        return translate_error(decoder, error);
    png_set_read_fn(reader->png, reader, read_bytes);
    // weft has limits of its own, and reads the metadata itself.
    png_set_user_limits(reader->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_chunk_malloc_max(reader->png, 0);
    png_set_keep_unknown_chunks(reader->png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(reader->png, reader->header);
    return read_image_info(decoder, error);
}

static weft_status start_libpng_rows(weft_decoder *decoder, size_t row_size, weft_error *error) {
    png_reader *reader = decoder->state;
    reader->messages.warning[0] = '\0';
    int color_type = png_get_color_type(reader->png, reader->header);
    png_set_expand(reader->png);
    if (BYTE_ORDER == LITTLE_ENDIAN)
        png_set_swap(reader->png);
    int pass_count = png_set_interlace_handling(reader->png);
    png_read_update_info(reader->png, reader->header);
    if (png_get_rowbytes(reader->png, reader->header) != row_size)
        return weft_fail(error, WEFT_ERROR_IMAGE,
                         "the PNG file is damaged: its tRNS chunk is invalid for color type %d",
                         color_type);
    if (pass_count == 1)
        return WEFT_OK;
    reader->image = weft_arena_alloc(&decoder->arena, decoder->info.height, row_size);
    if (!reader->image)
        return weft_fail_memory(error);
    for (int pass = 0; pass < pass_count; pass++)
        for (int y = 0; y < decoder->info.height; y++)
            png_read_row(reader->png, reader->image + y * row_size, nullptr);
    return WEFT_OK;
}

static weft_status read_with_libpng(weft_decoder *decoder, const weft_pixels *rows,
                                    weft_error *error) {
    png_reader *reader = decoder->state;
    if (setjmp(png_jmpbuf(reader->png)))
        return translate_error(decoder, error);
    if (decoder->row == 0)
        WEFT_TRY(start_libpng_rows(decoder, weft_pixels_get_row_size(rows), error));
    if (reader->image)
        weft_decoder_copy_rows(decoder, reader->image, rows);
    else
        for (int y = 0; y < rows->height; y++)
            png_read_row(reader->png, weft_pixels_get_row(rows, y), nullptr);
    return WEFT_OK;
}

static weft_status read_png(weft_decoder *decoder, const weft_pixels *rows, weft_error *error) {
    png_reader *reader = decoder->state;
    WEFT_TRY(reader->uses_inflater ? weft_png_inflater_read(&reader->inflater, decoder, rows, error)
                                   : read_with_libpng(decoder, rows, error));
    if (reader->is_narrow_range)
        expand_narrow_range(decoder, rows);
    return WEFT_OK;
}

static weft_status finish_png(weft_decoder *decoder, weft_error *error) {
    png_reader *reader = decoder->state;
    if (reader->uses_inflater)
        return weft_png_inflater_finish(&reader->inflater, decoder, error);
    // libpng ends the zlib stream with the last row, and only warns of what it finds there.
    const char *warning = reader->messages.warning;
    if (strstr(warning, "incorrect data check") || strstr(warning, "ADLER32"))
        return weft_fail_damaged(decoder, error, "IDAT: incorrect Adler-32 checksum");
    if (strstr(warning, "Extra compressed data") || strstr(warning, "Too much image data") ||
        reader->offset < reader->inflater.image_data.end_offset)
        weft_png_record_excess_data(decoder);
    return WEFT_OK;
}

static void close_png(weft_decoder *decoder) {
    png_reader *reader = decoder->state;
    png_destroy_read_struct(&reader->png, &reader->header, nullptr);
    weft_png_inflater_close(&reader->inflater);
}

const weft_decoding_codec weft_png_decoding = {
    .state_size = sizeof(png_reader),
    .open = open_png,
    .read = read_png,
    .finish = finish_png,
    .close = close_png,
};

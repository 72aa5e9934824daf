// Writing TIFF: the header and the IFD, then the strips, whose offsets and sizes are patched in
// last.
#include "codecs/deflater.h"
#include "codecs/tiff/tiff_metadata.h"

#include <stdlib.h>

// Beyond this many bytes of pixels, offsets might not fit in 32 bits.
constexpr uint64_t MAX_CLASSIC_SIZE = 4000000000;
constexpr int UNCOMPRESSED_EFFORT = 1;

typedef struct strip_table {
    uint8_t *entries; // in the file's byte order
    uint64_t file_offset;
} strip_table;

typedef struct tiff_encoder {
    weft_writer *writer;         // the encoder's, or `buffered_writer` if that cannot be patched
    weft_writer buffered_writer; // writes to `buffered_file`
    weft_string_buffer buffered_file;
    uint64_t file_size;
    weft_deflater deflater;
    bool is_big_endian, is_compressed, uses_predictor;
    int offset_size; // 4, or 8 in a BigTIFF
    int strip_height, strip_count;
    strip_table offsets, sizes;
    uint8_t *strip;
} tiff_encoder;

static void set_sample_tags(weft_tiff_tags *tags, weft_pixel_format format,
                            const weft_image_info *source) {
    int channel_count = (int)format.order;
    double bits = 8 * weft_sample_describe(format.sample)->size;
    double type = format.sample == WEFT_FLOAT ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT;
    weft_tiff_set_number(tags, TIFFTAG_SAMPLESPERPIXEL, TIFF_SHORT, channel_count);
    weft_tiff_set_numbers(tags, TIFFTAG_BITSPERSAMPLE, TIFF_SHORT, channel_count,
                          (double[]){bits, bits, bits, bits});
    weft_tiff_set_numbers(tags, TIFFTAG_SAMPLEFORMAT, TIFF_SHORT, channel_count,
                          (double[]){type, type, type, type});

    // A profile for RGB means that a filter has converted the bands to color.
    bool is_rgb = channel_count >= 3 &&
                  (!source->is_multiband || weft_tiff_find_tag(tags, TIFFTAG_ICCPROFILE));
    weft_tiff_set_number(tags, TIFFTAG_PHOTOMETRIC, TIFF_SHORT,
                         is_rgb ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    int extra_count = channel_count - (is_rgb ? 3 : 1);
    double extra_types[3] = {}; // EXTRASAMPLE_UNSPECIFIED
    if (weft_has_alpha(channel_count) && !source->has_extra_band)
        extra_types[extra_count - 1] = EXTRASAMPLE_UNASSALPHA;
    if (extra_count)
        weft_tiff_set_numbers(tags, TIFFTAG_EXTRASAMPLES, TIFF_SHORT, extra_count, extra_types);
}

static void set_layout_tags(weft_tiff_tags *tags, const tiff_encoder *state,
                            const weft_pixels *shape) {
    weft_tiff_set_number(tags, TIFFTAG_IMAGEWIDTH, TIFF_LONG, shape->width);
    weft_tiff_set_number(tags, TIFFTAG_IMAGELENGTH, TIFF_LONG, shape->height);
    weft_tiff_set_number(tags, TIFFTAG_PLANARCONFIG, TIFF_SHORT, PLANARCONFIG_CONTIG);
    weft_tiff_set_number(tags, TIFFTAG_ORIENTATION, TIFF_SHORT, ORIENTATION_TOPLEFT);
    weft_tiff_set_number(tags, TIFFTAG_ROWSPERSTRIP, TIFF_LONG, state->strip_height);
    weft_tiff_set_number(tags, TIFFTAG_COMPRESSION, TIFF_SHORT,
                         state->is_compressed ? COMPRESSION_ADOBE_DEFLATE : COMPRESSION_NONE);
    if (state->uses_predictor)
        weft_tiff_set_number(tags, TIFFTAG_PREDICTOR, TIFF_SHORT, PREDICTOR_HORIZONTAL);
}

static const weft_tiff_tag *add_strip_table(weft_tiff_tags *tags, int id, const tiff_encoder *state,
                                            strip_table *table) {
    table->entries = weft_arena_alloc(tags->arena, state->strip_count, state->offset_size);
    size_t size = table->entries ? (size_t)state->strip_count * state->offset_size : 0;
    return weft_tiff_set_tag(tags, id, state->offset_size == 8 ? TIFF_LONG8 : TIFF_LONG,
                             (weft_bytes){table->entries, size});
}

static weft_status append_bytes(tiff_encoder *state, weft_bytes bytes, weft_error *error) {
    weft_writer_write(state->writer, bytes.data, bytes.size);
    state->file_size += bytes.size;
    return weft_writer_check(state->writer, error);
}

static weft_status write_header(weft_encoder *encoder, const weft_metadata *metadata,
                                weft_error *error) {
    tiff_encoder *state = encoder->state;
    weft_tiff_tags tags = weft_tiff_create_metadata_tags(encoder, metadata);
    set_sample_tags(&tags, encoder->shape.format, &encoder->source);
    set_layout_tags(&tags, state, &encoder->shape);
    const weft_tiff_tag *offsets =
        add_strip_table(&tags, TIFFTAG_STRIPOFFSETS, state, &state->offsets);
    const weft_tiff_tag *sizes =
        add_strip_table(&tags, TIFFTAG_STRIPBYTECOUNTS, state, &state->sizes);
    weft_bytes header = weft_tiff_serialize(&tags, state->is_big_endian, state->offset_size == 8);
    if (!offsets || !sizes || encoder->arena.failed)
        return weft_fail_memory(error);
    state->offsets.file_offset = offsets->value_offset;
    state->sizes.file_offset = sizes->value_offset;
    WEFT_TRY(append_bytes(state, header, error));
    // Aligned samples let readers map an uncompressed file into memory.
    return append_bytes(state, (weft_bytes){(uint8_t[8]){}, -header.size % 8}, error);
}

static size_t estimate_memory(const weft_encode_options *options, const weft_pixels *shape) {
    return weft_deflater_estimate_memory(weft_pixels_get_row_size(shape), options->effort);
}

static weft_status open_encoder(weft_encoder *encoder, const weft_metadata *metadata,
                                weft_error *error) {
    tiff_encoder *state = encoder->state;
    const weft_pixels *shape = &encoder->shape;
    size_t row_size = weft_pixels_get_row_size(shape);
    state->deflater.effort = encoder->options.effort;
    state->is_compressed = encoder->options.effort > UNCOMPRESSED_EFFORT;
    state->uses_predictor = state->is_compressed && shape->format.sample != WEFT_FLOAT;
    // A maker note has the byte order of its EXIF block.
    state->is_big_endian = metadata->exif.size && metadata->exif.data[0] == 'M';
    state->offset_size = (uint64_t)row_size * shape->height > MAX_CLASSIC_SIZE ? 8 : 4;
    state->strip_height = weft_deflater_get_band_height(row_size, shape->height);
    state->strip_count = weft_divide_up(shape->height, state->strip_height);
    state->strip = malloc(state->strip_height * row_size);
    state->buffered_writer.output.memory = &state->buffered_file;
    state->writer =
        weft_output_can_patch(encoder->writer.output) ? &encoder->writer : &state->buffered_writer;
    return state->strip ? write_header(encoder, metadata, error) : weft_fail_memory(error);
}

// The horizontal predictor. Inlined for each constant `size`, the loop is vectorized.
static inline void subtract_previous_pixel(uint8_t *restrict output, const uint8_t *restrict input,
                                           size_t sample_count, size_t channel_count, int size) {
    memcpy(output, input, channel_count * size);
    for (size_t i = channel_count; i < sample_count; i++)
        weft_sample_set(output, i, size,
                        weft_sample_get(input, i, size) -
                            weft_sample_get(input, i - channel_count, size));
}

static void encode_row(const tiff_encoder *state, const weft_pixels *rows, int y, uint8_t *output) {
    size_t channel_count = rows->format.order, sample_count = rows->width * channel_count;
    const uint8_t *input = weft_pixels_get_row(rows, y);
    weft_sample sample = rows->format.sample;
    if (!state->uses_predictor)
        memcpy(output, input, weft_pixels_get_row_size(rows));
    else if (sample == WEFT_UNORM8)
        subtract_previous_pixel(output, input, sample_count, channel_count, 1);
    else
        subtract_previous_pixel(output, input, sample_count, channel_count, 2);
    if (sample != WEFT_UNORM8)
        weft_tiff_convert_byte_order(output, weft_pixels_get_row_size(rows),
                                     sample == WEFT_FLOAT ? TIFF_FLOAT : TIFF_SHORT,
                                     state->is_big_endian);
}

static weft_status write_strip(tiff_encoder *state, int index, size_t size, weft_error *error) {
    weft_bytes strip = {state->strip, size};
    if (state->is_compressed)
        strip = weft_deflate(&state->deflater, strip, true);
    if (!strip.size)
        return weft_fail_memory(error);
    if (state->offset_size == 4 && state->file_size + strip.size > UINT32_MAX)
        return weft_fail(error, WEFT_ERROR_LIMIT, "strip %d ends beyond classic TIFF's 4 GiB",
                         index);
    size_t entry = (size_t)index * state->offset_size;
    weft_store_uint(state->offsets.entries + entry, state->offset_size, state->is_big_endian,
                    state->file_size);
    weft_store_uint(state->sizes.entries + entry, state->offset_size, state->is_big_endian,
                    strip.size);
    return append_bytes(state, strip, error);
}

static weft_status write_rows(weft_encoder *encoder, const weft_pixels *rows, weft_error *error) {
    tiff_encoder *state = encoder->state;
    size_t row_size = weft_pixels_get_row_size(rows);
    for (int y = 0; y < rows->height; y++) {
        int row = encoder->row + y, row_count = row % state->strip_height + 1;
        encode_row(state, rows, y, state->strip + (row_count - 1) * row_size);
        if (row_count == state->strip_height || row + 1 == encoder->shape.height)
            WEFT_TRY(write_strip(state, row / state->strip_height, row_count * row_size, error));
    }
    return WEFT_OK;
}

static void patch_strip_table(const tiff_encoder *state, const strip_table *table) {
    weft_writer_patch(state->writer, state->file_size - table->file_offset, table->entries,
                      (size_t)state->strip_count * state->offset_size);
}

static weft_status finish_file(weft_encoder *encoder, weft_error *error) {
    tiff_encoder *state = encoder->state;
    patch_strip_table(state, &state->offsets);
    patch_strip_table(state, &state->sizes);
    if (state->writer != &encoder->writer)
        weft_writer_write(&encoder->writer, state->buffered_file.data, state->buffered_file.length);
    return weft_writer_check(state->writer, error);
}

static void close_encoder(weft_encoder *encoder) {
    tiff_encoder *state = encoder->state;
    weft_deflater_close(&state->deflater);
    weft_string_buffer_free(&state->buffered_file);
    free(state->strip);
}

const weft_encoding_codec weft_tiff_encoding = {
    .state_size = sizeof(tiff_encoder),
    .estimate_memory = estimate_memory,
    .open = open_encoder,
    .write = write_rows,
    .finish = finish_file,
    .close = close_encoder,
};

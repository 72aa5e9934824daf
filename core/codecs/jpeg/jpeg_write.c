// Writing JPEG with libjpeg-turbo.
#include "codecs/jpeg/jpeg_block_transform.h"
#include "codecs/jpeg/jpeg_planes.h"

#include <stdlib.h>

static constexpr size_t BUFFER_SIZE = 64 << 10;

typedef struct jpeg_writer {
    struct jpeg_compress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf jump; // every error of libjpeg jumps here
    struct jpeg_destination_mgr destination;
    weft_writer *file;
    uint8_t *buffer;
    weft_jpeg_plane_buffers plane_buffers;
    bool has_external_scan; // the caller supplies the entropy-coded data
} jpeg_writer;

static void jump_on_error(j_common_ptr jpeg) {
    longjmp(((jpeg_writer *)jpeg->client_data)->jump, 1);
}

static void ignore_message(j_common_ptr, int) {
}

static void set_error_handler(jpeg_writer *writer) {
    writer->jpeg.err = jpeg_std_error(&writer->errors);
    writer->errors.error_exit = jump_on_error;
    writer->errors.emit_message = ignore_message;
    writer->jpeg.client_data = writer;
}

static void reset_buffer(j_compress_ptr jpeg) {
    jpeg_writer *writer = jpeg->client_data;
    writer->destination.next_output_byte = writer->buffer;
    writer->destination.free_in_buffer = BUFFER_SIZE;
}

static boolean write_full_buffer(j_compress_ptr jpeg) {
    jpeg_writer *writer = jpeg->client_data;
    weft_writer_write(writer->file, writer->buffer, BUFFER_SIZE);
    reset_buffer(jpeg);
    return TRUE;
}

static void write_last_buffer(j_compress_ptr jpeg) {
    jpeg_writer *writer = jpeg->client_data;
    weft_writer_write(writer->file, writer->buffer,
                      BUFFER_SIZE - writer->destination.free_in_buffer);
}

static weft_status translate_error(jpeg_writer *writer, weft_error *error) {
    if (writer->errors.msg_code == JERR_OUT_OF_MEMORY)
        return weft_fail_memory(error);
    char cause[JMSG_LENGTH_MAX];
    writer->errors.format_message((j_common_ptr)&writer->jpeg, cause);
    return weft_fail(error, WEFT_ERROR_IMAGE, "cannot encode as JPEG: %s", cause);
}

// Progressive and optimized files take several passes over all coefficients.
static size_t estimate_memory(const weft_encode_options *options, const weft_pixels *shape) {
    bool is_multipass =
        options->progressive == WEFT_SWITCH_ON || options->optimize == WEFT_SWITCH_ON;
    size_t row_count =
        2 * WEFT_JPEG_BATCH_SIZE + (is_multipass ? shape->height * sizeof(JCOEF) : 0);
    if (shape->format.order == WEFT_ORDER_RGB && options->subsampling == WEFT_SUBSAMPLING_420)
        row_count = row_count / 2 + WEFT_JPEG_BATCH_SIZE;
    return BUFFER_SIZE + row_count * weft_pixels_get_row_size(shape);
}

static weft_planar_format select_planes(const weft_encode_options *explicit_options,
                                        const weft_image_info *source, weft_pixel_format format) {
    weft_jpeg_parameters parameters = weft_jpeg_select_parameters(explicit_options, source);
    return format.order == WEFT_ORDER_RGB ? weft_jpeg_get_planar_format(&parameters)
                                          : (weft_planar_format){};
}

static weft_status open_jpeg(weft_encoder *encoder, const weft_metadata *metadata,
                             weft_error *error) {
    jpeg_writer *writer = encoder->state;
    j_compress_ptr jpeg = &writer->jpeg;
    writer->file = &encoder->writer;
    writer->buffer = malloc(BUFFER_SIZE);
    if (!writer->buffer)
        return weft_fail_memory(error);
    set_error_handler(writer);
    if (setjmp(writer->jump))
        return translate_error(writer, error);
    jpeg_create_compress(jpeg);
    writer->destination = (struct jpeg_destination_mgr){.init_destination = reset_buffer,
                                                        .empty_output_buffer = write_full_buffer,
                                                        .term_destination = write_last_buffer};
    jpeg->dest = &writer->destination;
    weft_jpeg_parameters parameters =
        weft_jpeg_select_parameters(&encoder->explicit_options, &encoder->source);
    weft_jpeg_configure_compressor(jpeg, &parameters, &encoder->shape, metadata->resolution);
    jpeg->raw_data_in = encoder->planar.layout.plane_count > 0;
    if (encoder->coded_image)
        weft_jpeg_start_transformed(jpeg, encoder->coded_image);
    else
        jpeg_start_compress(jpeg, TRUE);
    weft_jpeg_write_metadata(jpeg, &encoder->arena, metadata);
    return WEFT_OK;
}

static weft_status write_jpeg(weft_encoder *encoder, const weft_pixels *rows, weft_error *error) {
    jpeg_writer *writer = encoder->state;
    if (setjmp(writer->jump))
        return translate_error(writer, error);
    JSAMPROW batch[WEFT_JPEG_BATCH_SIZE];
    for (int y = 0; y < rows->height && !writer->file->error_number; y += WEFT_JPEG_BATCH_SIZE)
        jpeg_write_scanlines(&writer->jpeg, batch, weft_jpeg_fill_row_batch(rows, y, batch));
    return WEFT_OK;
}

static weft_status write_jpeg_planes(weft_encoder *encoder, const weft_planar_band *band,
                                     weft_error *error) {
    jpeg_writer *writer = encoder->state;
    if (setjmp(writer->jump))
        return translate_error(writer, error);
    weft_jpeg_write_planes(&writer->jpeg, &writer->plane_buffers, band);
    return WEFT_OK;
}

static bool configure_for_coding(jpeg_writer *writer, const weft_jpeg_parameters *parameters,
                                 const weft_pixels *shape) {
    set_error_handler(writer);
    if (setjmp(writer->jump))
        return false;
    jpeg_create_compress(&writer->jpeg);
    weft_jpeg_configure_compressor(&writer->jpeg, parameters, shape, (weft_resolution){});
    return true;
}

weft_jpeg_coding weft_jpeg_select_coding(const weft_encode_options *explicit_options,
                                         const weft_image_info *source, const weft_pixels *shape) {
    weft_jpeg_coding coding = {};
    weft_encode_options options = weft_encode_options_resolve(explicit_options, source);
    if (options.format != WEFT_FILE_JPEG ||
        !weft_encoder_stores_unchanged(&options, source, shape->format))
        return coding;
    weft_jpeg_parameters parameters = weft_jpeg_select_parameters(explicit_options, source);
    jpeg_writer writer = {};
    if (configure_for_coding(&writer, &parameters, shape))
        coding = weft_jpeg_get_compress_coding(&writer.jpeg);
    jpeg_destroy_compress(&writer.jpeg);
    return coding;
}

// libjpeg writes the frame and scan headers when it is first given rows, even if there are none.
static weft_status write_scan_header(jpeg_writer *writer, weft_error *error) {
    if (setjmp(writer->jump))
        return translate_error(writer, error);
    jpeg_write_scanlines(&writer->jpeg, &(JSAMPROW){}, 0);
    write_last_buffer(&writer->jpeg);
    writer->has_external_scan = true;
    return WEFT_OK;
}

weft_status weft_jpeg_encoder_write_scan(weft_encoder *encoder, weft_bytes data, int row_count,
                                         weft_error *error) {
    jpeg_writer *writer = encoder->state;
    if (!writer->has_external_scan)
        WEFT_TRY(write_scan_header(writer, error));
    weft_writer_write(writer->file, data.data, data.size);
    encoder->row += row_count;
    return weft_encoder_resolve_status(encoder, WEFT_OK, error);
}

static weft_status finish_jpeg(weft_encoder *encoder, weft_error *error) {
    jpeg_writer *writer = encoder->state;
    if (setjmp(writer->jump))
        return translate_error(writer, error);
    if (writer->has_external_scan)
        weft_writer_write(writer->file, (const uint8_t[]){0xFF, JPEG_EOI}, 2);
    else
        jpeg_finish_compress(&writer->jpeg);
    return WEFT_OK;
}

static void close_jpeg(weft_encoder *encoder) {
    jpeg_writer *writer = encoder->state;
    jpeg_destroy_compress(&writer->jpeg);
    free(writer->buffer);
}

const weft_encoding_codec weft_jpeg_encoding = {
    .state_size = sizeof(jpeg_writer),
    .estimate_memory = estimate_memory,
    .select_planes = select_planes,
    .open = open_jpeg,
    .write = write_jpeg,
    .write_planes = write_jpeg_planes,
    .finish = finish_jpeg,
    .close = close_jpeg,
};

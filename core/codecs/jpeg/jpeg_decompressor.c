#include "codecs/jpeg/jpeg_decompressor.h"

// Each scan is a pass over the whole image, so a small file with very many would take hours.
static constexpr int MAX_SCAN_COUNT = 256;
enum { DNL_MARKER = 0xDC };

[[noreturn]] static void jump_on_error(j_common_ptr jpeg) {
    longjmp(((weft_jpeg_decompressor *)jpeg->client_data)->jump, 1);
}

static void limit_scan_count(j_common_ptr jpeg) {
    if (((j_decompress_ptr)jpeg)->input_scan_number > MAX_SCAN_COUNT)
        jump_on_error(jpeg);
}

uint64_t weft_jpeg_get_input_offset(const weft_jpeg_decompressor *decompressor) {
    return decompressor->reached_end_of_file
               ? decompressor->file->size
               : decompressor->window_end - decompressor->source.bytes_in_buffer;
}

// Other users of the reader move its window, so libjpeg must fetch its input again.
static void discard_input_buffer(weft_jpeg_decompressor *decompressor) {
    decompressor->window_end = weft_jpeg_get_input_offset(decompressor);
    decompressor->source.bytes_in_buffer = 0;
}

// Counts the 0x00 and 0xFF bytes that directly precede a marker, or `end`.
static uint64_t count_marker_padding(weft_reader *file, uint64_t offset, uint64_t end) {
    uint64_t total = 0, run_length = 0;
    uint8_t previous = 0;
    for (weft_bytes window; (window = weft_reader_peek(file, offset, end - offset)).size;
         offset += window.size)
        for (size_t i = 0; i < window.size; previous = window.data[i++]) {
            if (window.data[i] == 0x00 || window.data[i] == 0xFF) {
                run_length++;
                continue;
            }
            total += previous == 0xFF ? run_length - 1 : 0;
            run_length = 0;
        }
    return total + run_length;
}

// Entropy-coded data that is left over after the last block means that blocks were decoded from
// the wrong bits, unless it is padding. libjpeg's count may include earlier restart intervals.
static bool are_extraneous_bytes_padding(weft_jpeg_decompressor *decompressor, uint64_t count) {
    // libjpeg holds a pointer into the window of `file`, which must therefore not move.
    const weft_reader *file = decompressor->file;
    weft_reader *lookbehind = &decompressor->lookbehind;
    weft_input input = {file->buffer ? nullptr : file->window.data, file->size, file->fd};
    if (!lookbehind->size && weft_reader_open(lookbehind, input, nullptr) != WEFT_OK)
        ERREXIT1(&decompressor->jpeg, JERR_OUT_OF_MEMORY, 0);
    uint64_t offset = decompressor->checked_offset, end = weft_jpeg_get_input_offset(decompressor);
    decompressor->checked_offset = end;
    return offset <= end && count_marker_padding(lookbehind, offset, end) >= count;
}

static void handle_message(j_common_ptr jpeg, int) {
    weft_jpeg_decompressor *decompressor = jpeg->client_data;
    const int *parameters = jpeg->err->msg_parm.i;
    if (!decompressor->scan_offset) // jpeg_segments.c accounts for the header
        return;
    switch (jpeg->err->msg_code) {
    case JWRN_EXTRANEOUS_DATA:
        if (!are_extraneous_bytes_padding(decompressor, (unsigned)parameters[0]))
            jump_on_error(jpeg);
        break;
    case JWRN_HIT_MARKER: // after these, libjpeg would continue with gray or shifted blocks
    case JWRN_HUFF_BAD_CODE:
    case JWRN_ARITH_BAD_CODE:
    case JWRN_MUST_RESYNC:
        jump_on_error(jpeg);
    case JTRC_MISC_MARKER:
        if (parameters[0] == JPEG_COM)
            weft_loss_list_add(decompressor->losses, WEFT_LOSS_METADATA,
                               "a comment after the first scan");
        if (parameters[0] == JPEG_COM || parameters[0] == DNL_MARKER)
            break;
        [[fallthrough]];
    case JTRC_APP0:
    case JTRC_APP14:
        weft_loss_list_add(decompressor->losses, WEFT_LOSS_CONTENT,
                           "an application segment after the first scan");
        break;
    default:
        break;
    }
}

static void ignore_source_event(j_decompress_ptr) {
}

static boolean fill_input_buffer(j_decompress_ptr jpeg) {
    weft_jpeg_decompressor *decompressor = jpeg->client_data;
    weft_bytes window = weft_reader_peek(decompressor->file, decompressor->window_end, SIZE_MAX);
    decompressor->window_end += window.size;
    if (!window.size) {
        // A single Huffman-coded scan that lacks only the EOI marker is complete, and libjpeg
        // detects missing data in it. In the other kinds of file it cannot.
        bool is_repeated = decompressor->reached_end_of_file;
        decompressor->reached_end_of_file = true;
        if (!(jpeg->output_scan_number || decompressor->reads_single_scan) || jpeg->arith_code ||
            is_repeated)
            ERREXIT(jpeg, JERR_INPUT_EOF);
        static const uint8_t end_marker[] = {0xFF, JPEG_EOI};
        window = (weft_bytes){end_marker, sizeof end_marker};
    }
    decompressor->source.next_input_byte = window.data;
    decompressor->source.bytes_in_buffer = window.size;
    return TRUE;
}

static void skip_input_data(j_decompress_ptr jpeg, long count) {
    weft_jpeg_decompressor *decompressor = jpeg->client_data;
    struct jpeg_source_mgr *source = &decompressor->source;
    if (count > (long)source->bytes_in_buffer) {
        decompressor->window_end += count - source->bytes_in_buffer;
        source->bytes_in_buffer = 0;
    } else if (count > 0) {
        source->next_input_byte += count;
        source->bytes_in_buffer -= count;
    }
}

void weft_jpeg_read_header(weft_jpeg_decompressor *decompressor, weft_reader *file,
                           weft_loss_list *losses) {
    j_decompress_ptr jpeg = &decompressor->jpeg;
    jpeg_destroy_decompress(jpeg);
    jpeg->err = jpeg_std_error(&decompressor->errors);
    jpeg->err->error_exit = jump_on_error;
    jpeg->err->emit_message = handle_message;
    jpeg->client_data = decompressor;
    jpeg_create_decompress(jpeg);
    decompressor->file = file;
    decompressor->losses = losses;
    decompressor->window_end = decompressor->scan_offset = 0;
    decompressor->reached_end_of_file = false;
    decompressor->source = (struct jpeg_source_mgr){.init_source = ignore_source_event,
                                                    .fill_input_buffer = fill_input_buffer,
                                                    .skip_input_data = skip_input_data,
                                                    .resync_to_restart = jpeg_resync_to_restart,
                                                    .term_source = ignore_source_event};
    decompressor->progress.progress_monitor = limit_scan_count;
    jpeg->src = &decompressor->source;
    jpeg->progress = &decompressor->progress;
    jpeg_read_header(jpeg, TRUE);
    discard_input_buffer(decompressor);
    decompressor->checked_offset = decompressor->scan_offset = decompressor->window_end;

    // Without an Adobe marker, YCCK differs from CMYK only in its subsampled chroma.
    if (jpeg->num_components == 4 && !jpeg->saw_Adobe_marker &&
        jpeg->comp_info[1].h_samp_factor < jpeg->comp_info[0].h_samp_factor)
        jpeg->jpeg_color_space = JCS_YCCK;
}

void weft_jpeg_decompressor_close(weft_jpeg_decompressor *decompressor) {
    jpeg_destroy_decompress(&decompressor->jpeg);
    weft_reader_close(&decompressor->lookbehind);
}

weft_status weft_jpeg_translate_error(weft_jpeg_decompressor *decompressor,
                                      const weft_decoder *decoder, weft_error *error) {
    const struct jpeg_error_mgr *errors = &decompressor->errors;
    if (errors->msg_code == JERR_OUT_OF_MEMORY)
        return weft_fail_memory(error);
    if (decompressor->reached_end_of_file && errors->msg_code != JWRN_EXTRANEOUS_DATA)
        return weft_fail_truncated(decoder, error);
    if (decompressor->jpeg.input_scan_number > MAX_SCAN_COUNT)
        return weft_fail(error, WEFT_ERROR_LIMIT, "the JPEG file has too many scans: over %d",
                         MAX_SCAN_COUNT);
    if (errors->msg_code == JERR_BAD_PRECISION)
        return weft_fail(error, WEFT_ERROR_IMAGE, "%d-bit JPEG is not supported by this libjpeg",
                         errors->msg_parm.i[0]);
    if (errors->msg_code == JERR_SOF_UNSUPPORTED)
        return weft_fail(error, WEFT_ERROR_IMAGE, "%s JPEG is not supported by this libjpeg",
                         errors->msg_parm.i[0] & 4 ? "hierarchical" : "lossless");
    if (errors->msg_code == JERR_CONVERSION_NOTIMPL)
        return weft_fail(error, WEFT_ERROR_IMAGE,
                         "lossless JPEG in YCbCr or YCCK is not supported by this libjpeg");
    char cause[JMSG_LENGTH_MAX];
    errors->format_message((j_common_ptr)&decompressor->jpeg, cause);
    return weft_fail_damaged(decoder, error, cause);
}

static int read_scanlines(j_decompress_ptr jpeg, JSAMPARRAY batch, int row_count) {
#if LIBJPEG_TURBO_VERSION_NUMBER >= 3000000
    if (jpeg->data_precision > 12)
        return (int)jpeg16_read_scanlines(jpeg, &(J16SAMPROW){(J16SAMPROW)batch[0]}, 1);
    if (jpeg->data_precision > 8)
        return (int)jpeg12_read_scanlines(jpeg, &(J12SAMPROW){(J12SAMPROW)batch[0]}, 1);
#endif
    return (int)jpeg_read_scanlines(jpeg, batch, row_count);
}

static void expand_precision(const weft_pixels *rows, int precision) {
    int sample_size = precision > 8 ? 2 : 1;
    uint32_t input_max = (1u << precision) - 1, output_max = weft_sample_get_max(sample_size);
    size_t sample_count = weft_pixels_get_row_size(rows) / sample_size;
    for (int y = 0; y < rows->height && input_max != output_max; y++) {
        uint8_t *row = weft_pixels_get_row(rows, y);
        for (size_t i = 0; i < sample_count; i++) {
            uint32_t value = weft_sample_get(row, i, sample_size) & input_max;
            weft_sample_set(row, i, sample_size, (value * output_max + input_max / 2) / input_max);
        }
    }
}

void weft_jpeg_read_rows(weft_jpeg_decompressor *decompressor, const weft_pixels *rows) {
    for (int y = 0; y < rows->height;) {
        JSAMPROW batch[WEFT_JPEG_BATCH_SIZE] = {};
        y += read_scanlines(&decompressor->jpeg, batch, weft_jpeg_fill_row_batch(rows, y, batch));
    }
    expand_precision(rows, decompressor->jpeg.data_precision);
}

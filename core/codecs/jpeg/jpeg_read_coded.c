// Gives a JPEG decoder's scan or coefficients to its caller.
#include "codecs/jpeg/jpeg_coded_data.h"
#include "codecs/jpeg/jpeg_reader.h"

weft_jpeg_coding weft_jpeg_decoder_get_coding(weft_decoder *decoder) {
    if (decoder->info.file_format != WEFT_FILE_JPEG || decoder->info.is_lossless)
        return (weft_jpeg_coding){};
    weft_jpeg_reader *reader = decoder->state;
    weft_jpeg_coding coding = weft_jpeg_get_decompress_coding(&reader->decompressor.jpeg);
    coding.scan_offset = reader->decompressor.scan_offset;
    return coding;
}

weft_reader *weft_jpeg_decoder_get_file(weft_decoder *decoder) {
    return &decoder->reader;
}

weft_status weft_jpeg_decoder_finish_scan(weft_decoder *decoder, uint64_t offset,
                                          weft_error *error) {
    weft_jpeg_reader *reader = decoder->state;
    weft_jpeg_check_trailer(decoder, &reader->header, offset);
    return weft_decoder_resolve_status(decoder, WEFT_OK, error);
}

size_t weft_jpeg_get_coefficients_size(const weft_jpeg_coding *coding) {
    const int *sampling = coding->luma_sampling;
    return sizeof(JBLOCK) * (sampling[0] * sampling[1] + coding->component_count - 1) *
           weft_divide_up(coding->width, DCTSIZE * sampling[0]) *
           weft_divide_up(coding->height, DCTSIZE * sampling[1]);
}

static bool has_all_bits(const struct jpeg_decompress_struct *jpeg) {
    constexpr int INTERPOLATED_COEFFICIENT_COUNT = 10;
    for (int c = 0; jpeg->coef_bits && c < jpeg->num_components; c++)
        for (int i = 1; i < INTERPOLATED_COEFFICIENT_COUNT; i++)
            if (jpeg->coef_bits[c][i] != 0)
                return false;
    return true;
}

static weft_status read_all_scans(weft_decoder *decoder, weft_error *error) {
    weft_jpeg_reader *reader = decoder->state;
    j_decompress_ptr jpeg = &reader->decompressor.jpeg;
    if (setjmp(reader->decompressor.jump))
        return weft_jpeg_translate_error(&reader->decompressor, decoder, error);
    // A single scan may lack its EOI marker, as when its rows are read.
    reader->decompressor.reads_single_scan = !jpeg_has_multiple_scans(jpeg);
    reader->coefficients = jpeg_read_coefficients(jpeg);
    return WEFT_OK;
}

weft_status weft_jpeg_decoder_load_coefficients(weft_decoder *decoder, weft_jpeg_coding *coding,
                                                bool *is_complete, weft_error *error) {
    weft_jpeg_reader *reader = decoder->state;
    WEFT_TRY(weft_decoder_resolve_status(decoder, read_all_scans(decoder, error), error));
    *coding = weft_jpeg_decoder_get_coding(decoder);
    *is_complete = coding->component_count && has_all_bits(&reader->decompressor.jpeg);
    return weft_jpeg_decoder_finish_scan(decoder, weft_jpeg_get_input_offset(&reader->decompressor),
                                         error);
}

void weft_jpeg_decoder_copy_mcu_row(weft_decoder *decoder, int row, short *blocks) {
    weft_jpeg_reader *reader = decoder->state;
    j_decompress_ptr jpeg = &reader->decompressor.jpeg;
    const bool is_color = jpeg->num_components > 1;
    const int width = is_color ? jpeg->max_h_samp_factor : 1;
    const int height = is_color ? jpeg->max_v_samp_factor : 1;
    const int column_count = weft_divide_up((int)jpeg->image_width, DCTSIZE * width);
    const int luma_count = width * height, block_count = luma_count + jpeg->num_components - 1;
    for (int block = 0; block < block_count; block++) {
        const bool is_luma = block < luma_count;
        JBLOCKROW source =
            is_luma
                ? weft_jpeg_get_block_row(reader, 0, row * height + block / width) + block % width
                : weft_jpeg_get_block_row(reader, block - luma_count + 1, row);
        for (int column = 0; column < column_count; column++)
            memcpy(blocks + DCTSIZE2 * (column * block_count + block),
                   source[is_luma ? column * width : column], sizeof(JBLOCK));
    }
}

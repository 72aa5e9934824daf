// Reading JPEG with libjpeg-turbo.
#include "codecs/jpeg/jpeg_reader.h"

// A data unit is a block, or a sample in a lossless file.
static size_t count_data_units(j_decompress_ptr jpeg) {
    size_t count = 0;
    for (int i = 0; i < jpeg->num_components; i++)
        count += (size_t)jpeg->comp_info[i].width_in_blocks * jpeg->comp_info[i].height_in_blocks;
    return count;
}

static void read_metadata(weft_decoder *decoder) {
    weft_jpeg_reader *reader = decoder->state;
    j_decompress_ptr jpeg = &reader->decompressor.jpeg;
    weft_jpeg_read_metadata(decoder, &reader->header);
    decoder->is_camera_format = true;
    if (jpeg->saw_JFIF_marker) {
        double scale = jpeg->density_unit == 2 ? 2.54 : 1;
        decoder->metadata.resolution = (weft_resolution){
            jpeg->X_density * scale, jpeg->Y_density * scale, jpeg->density_unit == 0};
    }
    if (jpeg->num_components == 4) {
        reader->cmyk_profile = decoder->metadata.profile;
        decoder->metadata.profile = (weft_bytes){};
        weft_loss_list_add(&decoder->losses, WEFT_LOSS_CONTENT,
                           "the CMYK channels, converted to RGB");
    }
}

static weft_status open_jpeg(weft_decoder *decoder, weft_error *error) {
    weft_jpeg_reader *reader = decoder->state;
    j_decompress_ptr jpeg = &reader->decompressor.jpeg;
    weft_image_info *info = &decoder->info;
    if (setjmp(reader->decompressor.jump))
        return weft_jpeg_translate_error(&reader->decompressor, decoder, error);
    weft_jpeg_read_header(&reader->decompressor, &decoder->reader, &decoder->losses);
    if (jpeg->out_color_space == JCS_UNKNOWN)
        return weft_fail(error, WEFT_ERROR_IMAGE, "JPEG with %d components is not supported",
                         jpeg->num_components);
    weft_sample sample = jpeg->data_precision > 8 ? WEFT_UNORM16 : WEFT_UNORM8;
    WEFT_TRY(weft_decoder_set_shape(
        decoder, jpeg->image_width, jpeg->image_height,
        weft_make_canonical_format(weft_min(jpeg->num_components, 3), sample), error));
    // Huffman coding takes at least one bit for each data unit.
    if (!jpeg->arith_code && count_data_units(jpeg) / 8 > decoder->reader.size)
        return weft_fail_truncated(decoder, error);

    WEFT_TRY(
        weft_jpeg_load_segments(decoder, reader->decompressor.scan_offset, &reader->header, error));
    read_metadata(decoder);
    info->is_lossless = reader->header.is_lossless;
    if (info->is_lossless && jpeg->arith_code)
        return weft_fail(error, WEFT_ERROR_IMAGE,
                         "lossless JPEG with arithmetic coding is not supported");
    weft_jpeg_describe_source(jpeg, info);
    info->memory_size = (size_t)jpeg->image_width * jpeg->num_components *
                        weft_sample_describe(sample)->size * 3 * WEFT_JPEG_BATCH_SIZE;
    if (jpeg_has_multiple_scans(jpeg))
        info->memory_size +=
            count_data_units(jpeg) * (info->is_lossless ? sizeof(uint16_t) : sizeof(JBLOCK));
    return WEFT_OK;
}

// Adobe's programs store CMYK inverted, and write an Adobe marker. A file without one is either
// plain or one of theirs that lost the marker. With the wrong polarity, blank paper has more ink
// coverage than any press accepts, so a pass over a reduced image tells the two apart.
static bool detect_inverted_cmyk(weft_decoder *decoder) {
    weft_jpeg_reader *reader = decoder->state;
    j_decompress_ptr jpeg = &reader->decompressor.jpeg;
    if (jpeg->saw_Adobe_marker)
        return true;
    jpeg->scale_num = 1;
    jpeg->scale_denom = decoder->info.is_lossless ? 1 : DCTSIZE;
    jpeg_start_decompress(jpeg);
    weft_pixels row = reader->cmyk_row;
    row.width = (int)jpeg->output_width;
    int sample_size = weft_sample_describe(row.format.sample)->size;
    uint32_t max_coverage = 4 * weft_sample_get_max(sample_size), margin = max_coverage / 8;
    int64_t votes = 0;
    while (jpeg->output_scanline < jpeg->output_height) {
        weft_jpeg_read_rows(&reader->decompressor, &row);
        for (int x = 0; x < row.width; x++) {
            uint32_t coverage = 0;
            for (int c = 0; c < 4; c++)
                coverage += weft_sample_get(row.data, 4 * x + c, sample_size);
            votes += (coverage > max_coverage - margin) - (coverage < margin);
        }
    }
    weft_jpeg_read_header(&reader->decompressor, &decoder->reader, &decoder->losses);
    return votes > 0;
}

static weft_status prepare_cmyk_conversion(weft_decoder *decoder, weft_error *error) {
    weft_jpeg_reader *reader = decoder->state;
    weft_pixel_format format = weft_make_canonical_format(4, decoder->info.format.sample);
    void *data = weft_arena_alloc(&decoder->arena, decoder->info.width, weft_pixel_size(format));
    if (!data)
        return weft_fail_memory(error);
    int width = decoder->info.width;
    reader->cmyk_row = (weft_pixels){.data = data, .width = width, .height = 1, .format = format};
    reader->cmyk_converter =
        (weft_cmyk_converter){.sample_size = weft_sample_describe(format.sample)->size,
                              .samples_per_pixel = 4,
                              .output_channel_count = 3,
                              .is_inverted = detect_inverted_cmyk(decoder)};
    weft_cmyk_set_profile(&reader->cmyk_converter, reader->cmyk_profile);
    return WEFT_OK;
}

static weft_status start_rows(weft_decoder *decoder, weft_error *error) {
    weft_jpeg_reader *reader = decoder->state;
    j_decompress_ptr jpeg = &reader->decompressor.jpeg;
    int component_count = jpeg->num_components;
    if (component_count == 4)
        WEFT_TRY(prepare_cmyk_conversion(decoder, error));
    jpeg_start_decompress(jpeg);

    // Any other size would overrun the caller's rows.
    int width = decoder->info.width;
    int height = decoder->info.height;
    if ((int)jpeg->output_width != width || (int)jpeg->output_height != height ||
        jpeg->output_components != component_count)
        return weft_fail(error, WEFT_ERROR_IMAGE,
                         "libjpeg decodes %ux%u pixels of %d components; expected %dx%d of %d",
                         jpeg->output_width, jpeg->output_height, jpeg->output_components, width,
                         height, component_count);
    return WEFT_OK;
}

static void read_cmyk_rows(weft_jpeg_reader *reader, const weft_pixels *rows) {
    for (int y = 0; y < rows->height; y++) {
        weft_jpeg_read_rows(&reader->decompressor, &reader->cmyk_row);
        weft_cmyk_convert(&reader->cmyk_converter, reader->cmyk_row.data,
                          weft_pixels_get_row(rows, y), rows->width);
    }
}

static weft_status read_jpeg(weft_decoder *decoder, const weft_pixels *rows, weft_error *error) {
    weft_jpeg_reader *reader = decoder->state;
    if (setjmp(reader->decompressor.jump))
        return weft_jpeg_translate_error(&reader->decompressor, decoder, error);
    if (decoder->row == 0)
        WEFT_TRY(start_rows(decoder, error));
    if (reader->cmyk_row.data)
        read_cmyk_rows(reader, rows);
    else
        weft_jpeg_read_rows(&reader->decompressor, rows);
    return WEFT_OK;
}

static weft_status read_jpeg_planes(weft_decoder *decoder, const weft_planar_band *band,
                                    weft_error *error) {
    weft_jpeg_reader *reader = decoder->state;
    j_decompress_ptr jpeg = &reader->decompressor.jpeg;
    if (setjmp(reader->decompressor.jump))
        return weft_jpeg_translate_error(&reader->decompressor, decoder, error);
    if (decoder->row == 0) {
        jpeg->raw_data_out = TRUE;
        jpeg_start_decompress(jpeg);
    }
    weft_jpeg_read_planes(jpeg, &reader->plane_buffers, band);
    return WEFT_OK;
}

static weft_status finish_jpeg(weft_decoder *decoder, weft_error *error) {
    weft_jpeg_reader *reader = decoder->state;
    if (setjmp(reader->decompressor.jump))
        return weft_jpeg_translate_error(&reader->decompressor, decoder, error);
    jpeg_finish_decompress(&reader->decompressor.jpeg);
    weft_jpeg_check_trailer(decoder, &reader->header,
                            weft_jpeg_get_input_offset(&reader->decompressor));
    return WEFT_OK;
}

static void close_jpeg(weft_decoder *decoder) {
    weft_jpeg_reader *reader = decoder->state;
    weft_jpeg_decompressor_close(&reader->decompressor);
    weft_cmyk_close(&reader->cmyk_converter);
}

const weft_decoding_codec weft_jpeg_decoding = {
    .state_size = sizeof(weft_jpeg_reader),
    .open = open_jpeg,
    .read = read_jpeg,
    .read_planes = read_jpeg_planes,
    .finish = finish_jpeg,
    .close = close_jpeg,
};

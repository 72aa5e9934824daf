// Reading the main image of a TIFF file, and accounting for the rest of the file.
#include "codecs/tiff/tiff_bands.h"
#include "codecs/tiff/tiff_metadata.h"

typedef struct tiff_decoder {
    weft_tiff_file file;
    weft_tiff_layout layout;
    weft_tiff_band_reader bands;
    weft_bytes stored_profile; // of CMYK or Lab samples
} tiff_decoder;

static weft_status translate_error(weft_decoder *decoder, weft_error *error) {
    const weft_tiff_file *file = &((tiff_decoder *)decoder->state)->file;
    if (file->is_truncated)
        return weft_fail_truncated(decoder, error);
    return weft_fail_damaged(
        decoder, error, file->error_message[0] ? file->error_message : "libtiff cannot read it");
}

// Messages about tags do not concern the pixels.
static void clear_error(weft_tiff_file *file) {
    file->error_message[0] = '\0';
    file->is_truncated = false;
}

static bool is_lossless(TIFF *tiff) {
    int compression = weft_tiff_get_short(tiff, TIFFTAG_COMPRESSION);
    return compression != COMPRESSION_JPEG && compression != COMPRESSION_OJPEG;
}

static weft_status read_image_info(weft_decoder *decoder, weft_ifd ifd, weft_error *error) {
    tiff_decoder *state = decoder->state;
    weft_image_info *info = &decoder->info;
    TIFF *tiff = state->file.tiff;
    uint32_t width = 0, height = 0;
    weft_ifd_entry entry;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    WEFT_TRY(weft_tiff_layout_read(tiff, weft_ifd_find_entry(ifd, TIFFTAG_EXTRASAMPLES, &entry),
                                   &state->layout, &decoder->losses, error));
    WEFT_TRY(weft_decoder_set_shape(decoder, width, height, state->layout.format, error));
    info->has_extra_band = state->layout.has_extra_band;
    info->is_multiband = state->layout.is_multiband;
    info->is_lossless = is_lossless(tiff);
    state->bands = (weft_tiff_band_reader){.file = &state->file,
                                           .layout = &state->layout,
                                           .width = info->width,
                                           .height = info->height};
    clear_error(&state->file);
    return weft_tiff_plan_bands(&state->bands, &info->memory_size)
               ? WEFT_OK
               : translate_error(decoder, error);
}

static weft_status open_decoder(weft_decoder *decoder, weft_error *error) {
    tiff_decoder *state = decoder->state;
    weft_tiff_images images =
        weft_tiff_find_images(&decoder->reader, &decoder->arena, &decoder->losses);
    if (images.is_camera_raw)
        return weft_fail_unsupported(error, "camera raw");
    // Without a readable IFD, libtiff is still asked, since it names the cause.
    uint64_t ifd_offset = images.main != images.first ? images.main->ifd.offset : 0;
    if (!weft_tiff_open(&state->file, &decoder->reader, ifd_offset) || !images.main)
        return translate_error(decoder, error);
    WEFT_TRY(read_image_info(decoder, images.main->ifd, error));
    weft_tiff_read_metadata(decoder, &images, &state->layout);
    // The slices of a stack follow the first without an IFD, and are counted as pages.
    if (decoder->frame_count == images.page_count)
        weft_tiff_find_unreferenced_bytes(&images, &decoder->arena, &decoder->losses);
    if (state->layout.model == WEFT_TIFF_CMYK || state->layout.model == WEFT_TIFF_LAB) {
        state->stored_profile = decoder->metadata.profile;
        decoder->metadata.profile = (weft_bytes){};
    }
    return WEFT_OK;
}

static weft_status start_decoding(weft_decoder *decoder, weft_error *error) {
    tiff_decoder *state = decoder->state;
    clear_error(&state->file);
    if (!weft_tiff_layout_prepare(&state->layout, state->stored_profile))
        return weft_fail_memory(error);
    return weft_tiff_start_bands(&state->bands, &decoder->arena) ? WEFT_OK
                                                                 : translate_error(decoder, error);
}

static weft_status read_rows(weft_decoder *decoder, const weft_pixels *rows, weft_error *error) {
    tiff_decoder *state = decoder->state;
    if (decoder->row == 0)
        WEFT_TRY(start_decoding(decoder, error));
    for (int y = 0; y < rows->height; y++) {
        uint8_t *samples = weft_tiff_read_row(&state->bands, decoder->row + y);
        if (!samples)
            return translate_error(decoder, error);
        weft_tiff_convert_row(&state->layout, samples, weft_pixels_get_row(rows, y), rows->width);
    }
    return WEFT_OK;
}

static void close_decoder(weft_decoder *decoder) {
    tiff_decoder *state = decoder->state;
    weft_tiff_close_bands(&state->bands);
    weft_tiff_layout_close(&state->layout);
    weft_tiff_close(&state->file);
}

const weft_decoding_codec weft_tiff_decoding = {
    .state_size = sizeof(tiff_decoder),
    .open = open_decoder,
    .read = read_rows,
    .close = close_decoder,
};

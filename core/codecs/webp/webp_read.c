// Reading WebP with libwebp, which decodes an image only in one call.
#include "codecs/codecs.h"
#include "codecs/trailer.h"
#include "metadata/xmp.h"

#include <webp/decode.h>
#include <webp/demux.h>

enum { FILE_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8, FRAME_HEADER_SIZE = 16 };
static constexpr size_t CHUNK_OVERHEAD =
    256; // what a chunk counts toward the limit besides its size

typedef struct webp_reader {
    uint64_t size; // of the file, without anything after its last chunk
    size_t metadata_size;
    weft_bytes xmp;
    bool is_animated;
    WebPAnimDecoder *animation;
    uint8_t *image; // all rows, unless they were decoded into the caller's buffer
} webp_reader;

static bool has_type(const uint8_t *header, const char *type) {
    return memcmp(header, type, 4) == 0;
}

static bool is_image_chunk(const uint8_t *header) {
    return has_type(header, "VP8 ") || has_type(header, "VP8L");
}

static weft_status read_metadata_chunk(weft_decoder *decoder, const uint8_t *header,
                                       uint64_t offset, uint64_t size, weft_error *error) {
    webp_reader *reader = decoder->state;
    reader->metadata_size += size + CHUNK_OVERHEAD;
    if (reader->metadata_size > WEFT_MAX_METADATA_SIZE)
        return weft_fail_metadata_size(error);
    weft_bytes contents = weft_reader_load(&decoder->reader, offset, size, &decoder->arena);
    if (has_type(header, "EXIF"))
        weft_decoder_set_exif(decoder, contents);
    else if (has_type(header, "ICCP"))
        weft_decoder_set_block(decoder, &decoder->metadata.profile, contents, "ICC");
    else
        weft_decoder_set_block(decoder, &reader->xmp, contents, "XMP");
    return WEFT_OK;
}

// Accounts for every chunk and trailing byte, without loading the pixels' chunks as libwebp would.
static weft_status scan_chunks(weft_decoder *decoder, weft_error *error) {
    webp_reader *reader = decoder->state;
    weft_reader *file = &decoder->reader;
    uint64_t offset = FILE_HEADER_SIZE;
    int image_count = 0;
    uint8_t header[CHUNK_HEADER_SIZE];
    while (weft_reader_copy(file, offset, header, sizeof header) == sizeof header) {
        uint64_t size = weft_load_uint(header + 4, 4, false);
        if (offset + CHUNK_HEADER_SIZE + size > reader->size)
            break;
        offset += CHUNK_HEADER_SIZE;
        if (has_type(header, "ICCP") || has_type(header, "EXIF") || has_type(header, "XMP ")) {
            WEFT_TRY(read_metadata_chunk(decoder, header, offset, size, error));
        } else if (has_type(header, "ANMF")) { // the frame's chunks follow its header
            decoder->frame_count++;
            size = FRAME_HEADER_SIZE;
        } else if (is_image_chunk(header) && image_count < weft_max(decoder->frame_count, 1)) {
            image_count++;
            decoder->info.is_lossless |= has_type(header, "VP8L");
        } else if (!has_type(header, "VP8X") && !has_type(header, "ALPH") &&
                   !has_type(header, "ANIM")) {
            weft_loss_list_add(&decoder->losses, WEFT_LOSS_CONTENT, "the %s chunk",
                               weft_get_printable_name((weft_bytes){header, 4}).text);
        }
        offset += size + size % 2;
    }
    weft_record_trailer(&decoder->losses, file, offset, file->size, "the last WebP chunk");
    decoder->metadata.xmp = weft_xmp_decode(&decoder->arena, reader->xmp);
    return WEFT_OK;
}

static weft_status translate_status(weft_decoder *decoder, VP8StatusCode status,
                                    weft_error *error) {
    if (status == VP8_STATUS_OK)
        return WEFT_OK;
    if (status == VP8_STATUS_OUT_OF_MEMORY)
        return weft_fail_memory(error);
    if (status == VP8_STATUS_NOT_ENOUGH_DATA)
        return weft_fail_truncated(decoder, error);
    return weft_fail_damaged(decoder, error, "its bitstream is invalid");
}

static weft_status open_webp(weft_decoder *decoder, weft_error *error) {
    webp_reader *reader = decoder->state;
    weft_bytes header = weft_reader_peek(&decoder->reader, 0, SIZE_MAX);
    WebPBitstreamFeatures features;
    WEFT_TRY(
        translate_status(decoder, WebPGetFeatures(header.data, header.size, &features), error));
    reader->size = CHUNK_HEADER_SIZE + weft_load_uint(header.data + 4, 4, false);
    reader->is_animated = features.has_animation;
    int channel_count = features.has_alpha || reader->is_animated ? 4 : 3;
    WEFT_TRY(weft_decoder_set_shape(decoder, features.width, features.height,
                                    weft_make_canonical_format(channel_count, WEFT_UNORM8), error));
    if (reader->size > decoder->reader.size)
        return weft_fail_truncated(decoder, error);
    WEFT_TRY(scan_chunks(decoder, error));
    size_t bytes_per_pixel =
        channel_count + (decoder->info.is_lossless ? 4 : 1) + (reader->is_animated ? 4 : 0);
    decoder->info.memory_size = reader->size + bytes_per_pixel * features.width * features.height;
    return WEFT_OK;
}

static weft_status decode_first_frame(weft_decoder *decoder, weft_bytes file, weft_error *error) {
    webp_reader *reader = decoder->state;
    int timestamp;
    reader->animation = WebPAnimDecoderNew(&(WebPData){file.data, file.size}, nullptr);
    bool is_decoded =
        reader->animation && WebPAnimDecoderGetNext(reader->animation, &reader->image, &timestamp);
    return translate_status(decoder, is_decoded ? VP8_STATUS_OK : VP8_STATUS_BITSTREAM_ERROR,
                            error);
}

static weft_status decode_still(weft_decoder *decoder, weft_bytes file, weft_pixels image,
                                weft_error *error) {
    webp_reader *reader = decoder->state;
    if (image.height < decoder->info.height || image.stride > INT32_MAX) {
        reader->image = weft_arena_alloc(&decoder->arena, decoder->info.height,
                                         weft_pixels_get_row_size(&image));
        image = (weft_pixels){reader->image, 0, image.width, decoder->info.height, image.format};
    }
    WebPDecoderConfig config;
    if (!image.data || !WebPInitDecoderConfig(&config))
        return weft_fail_memory(error);
    size_t stride = weft_pixels_get_stride(&image);
    config.output.colorspace = image.format.order == WEFT_ORDER_RGBA ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = (WebPRGBABuffer){
        image.data, (int)stride, stride * (image.height - 1) + weft_pixels_get_row_size(&image)};
    return translate_status(decoder, WebPDecode(file.data, file.size, &config), error);
}

static weft_status read_webp(weft_decoder *decoder, const weft_pixels *rows, weft_error *error) {
    webp_reader *reader = decoder->state;
    if (decoder->row == 0) {
        weft_bytes file = weft_reader_peek(&decoder->reader, 0, reader->size);
        if (file.size < reader->size)
            file = weft_reader_load(&decoder->reader, 0, reader->size, &decoder->arena);
        if (!file.size)
            return weft_fail_truncated(decoder, error);
        WEFT_TRY(reader->is_animated ? decode_first_frame(decoder, file, error)
                                     : decode_still(decoder, file, *rows, error));
    }
    if (reader->image)
        weft_decoder_copy_rows(decoder, reader->image, rows);
    return WEFT_OK;
}

static void close_webp(weft_decoder *decoder) {
    webp_reader *reader = decoder->state;
    WebPAnimDecoderDelete(reader->animation);
}

const weft_decoding_codec weft_webp_decoding = {
    .state_size = sizeof(webp_reader),
    .open = open_webp,
    .read = read_webp,
    .close = close_webp,
};

// Writing WebP with libwebp, which encodes an image only in one call.
#include "codecs/codecs.h"

#include <webp/encode.h>
#include <webp/mux.h>

typedef struct webp_writer {
    WebPPicture picture;
    WebPMemoryWriter encoded;
    WebPMux *container; // nullptr without metadata
} webp_writer;

// Estimates for photographs, which need the most memory. Alpha goes through the lossless encoder.
static size_t estimate_memory(const weft_encode_options *options, const weft_pixels *shape) {
    bool lossless = options->lossless == WEFT_SWITCH_ON;
    size_t bytes_per_pixel = lossless ? 36 : shape->format.order == WEFT_ORDER_RGBA ? 24 : 10;
    return bytes_per_pixel * shape->width * shape->height;
}

static bool add_chunk(webp_writer *writer, const char *name, weft_bytes bytes) {
    if (!bytes.size)
        return true;
    if (!writer->container)
        writer->container = WebPMuxNew();
    return WebPMuxSetChunk(writer->container, name, &(WebPData){bytes.data, bytes.size}, true) ==
           WEBP_MUX_OK;
}

static int should_continue(int, const WebPPicture *picture) {
    const weft_output *output = picture->user_data;
    return !output->cancelled || !*output->cancelled;
}

static weft_status open_webp(weft_encoder *encoder, const weft_metadata *metadata,
                             weft_error *error) {
    webp_writer *writer = encoder->state;
    WebPPicture *picture = &writer->picture;
    WebPMemoryWriterInit(&writer->encoded);
    bool is_ready = WebPPictureInit(picture);
    picture->use_argb = true;
    picture->width = encoder->shape.width;
    picture->height = encoder->shape.height;
    picture->writer = WebPMemoryWrite;
    picture->custom_ptr = &writer->encoded;
    picture->progress_hook = should_continue;
    picture->user_data = &encoder->writer.output;
    is_ready = is_ready && WebPPictureAlloc(picture) &&
               add_chunk(writer, "ICCP", metadata->profile) &&
               add_chunk(writer, "EXIF", metadata->exif) &&
               add_chunk(writer, "XMP ", weft_bytes_from_string(metadata->xmp));
    return is_ready ? WEFT_OK : weft_fail_memory(error);
}

static weft_status write_webp(weft_encoder *encoder, const weft_pixels *rows, weft_error *) {
    WebPPicture *picture = &((webp_writer *)encoder->state)->picture;
    int channel_count = (int)rows->format.order;
    for (int y = 0; y < rows->height; y++) {
        const uint8_t *input = weft_pixels_get_row(rows, y);
        uint32_t *output = picture->argb + (size_t)(encoder->row + y) * picture->argb_stride;
        for (int x = 0; x < rows->width; x++, input += channel_count)
            output[x] = (channel_count == 4 ? input[3] : 255u) << 24 | input[0] << 16 |
                        input[1] << 8 | input[2];
    }
    return WEFT_OK;
}

static bool init_config(WebPConfig *config, const weft_encode_options *options) {
    static const int methods[WEFT_MAX_EFFORT] = {0, 1, 2, 4, 4, 5, 5, 6, 6};
    if (!WebPConfigPreset(config, WEBP_PRESET_DEFAULT, (float)options->quality))
        return false;
    config->method = methods[options->effort - 1];
    config->use_sharp_yuv = options->effort == WEFT_MAX_EFFORT;
    config->exact = options->lossless == WEFT_SWITCH_ON; // keeps the color under transparency
    return !config->exact || WebPConfigLosslessPreset(config, options->effort);
}

static weft_status finish_webp(weft_encoder *encoder, weft_error *error) {
    webp_writer *writer = encoder->state;
    WebPConfig config;
    if (!init_config(&config, &encoder->options) || !WebPEncode(&config, &writer->picture)) {
        if (!should_continue(0, &writer->picture))
            return weft_fail(error, WEFT_ERROR_CANCELLED, "cancelled");
        if (writer->picture.error_code < VP8_ENC_ERROR_PARTITION0_OVERFLOW)
            return weft_fail_memory(error);
        return weft_fail(
            error, WEFT_ERROR_LIMIT,
            "the image exceeds WebP's partition or file size at quality %d; lower 'quality'",
            encoder->options.quality);
    }
    WebPData file = {writer->encoded.mem, writer->encoded.size};
    if (writer->container && (WebPMuxSetImage(writer->container, &file, false) != WEBP_MUX_OK ||
                              WebPMuxAssemble(writer->container, &file) != WEBP_MUX_OK))
        return weft_fail_memory(error);
    weft_writer_write(&encoder->writer, file.bytes, file.size);
    if (writer->container)
        WebPDataClear(&file);
    return WEFT_OK;
}

static void close_webp(weft_encoder *encoder) {
    webp_writer *writer = encoder->state;
    WebPMuxDelete(writer->container);
    WebPMemoryWriterClear(&writer->encoded);
    WebPPictureFree(&writer->picture);
}

const weft_encoding_codec weft_webp_encoding = {
    .state_size = sizeof(webp_writer),
    .estimate_memory = estimate_memory,
    .open = open_webp,
    .write = write_webp,
    .finish = finish_webp,
    .close = close_webp,
};

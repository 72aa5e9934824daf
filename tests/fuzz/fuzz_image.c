// The input is an image file. Its metadata is written again, in a format and under a
// policy that its size selects, and that file must decode.
#include "codecs/file_type.h"
#include "codecs/png/png_chunks.h"
#include "fuzzing.h"

#include <zlib.h>

enum { MAX_PIXELS = 1 << 16 };

static weft_status read_pixels(weft_decoder *decoder, weft_error *error) {
    const weft_image_info *info = weft_decoder_get_info(decoder);
    weft_pixels rows = {nullptr, 0, info->width, info->height, info->format};
    rows.data = malloc(weft_pixels_get_row_size(&rows) * rows.height);
    fuzz_require(rows.data);
    weft_status status = weft_decoder_read(decoder, &rows, error);
    free(rows.data);
    return status;
}

static void reencode_metadata(const weft_image_info *source, size_t selector) {
    weft_encode_options options = {.format = WEFT_FILE_PNG + selector % 4,
                                   .metadata = WEFT_METADATA_SAFE + selector / 4 % 3,
                                   .effort = 1};
    weft_encoder_input input = weft_select_encoder_input(
        &options, source, 1 + (int)(selector / 12 % 4), source->format.sample);
    float pixel[4] = {0};
    weft_pixels rows = {pixel, 0, 1, 1, input.format};
    weft_string_buffer file = {0};
    weft_encoder *encoder;
    fuzz_require(weft_encoder_open((weft_output){.memory = &file}, &options, source, &rows,
                                   &encoder, nullptr) == WEFT_OK &&
                 weft_encoder_write(encoder, &rows, nullptr) == WEFT_OK &&
                 weft_encoder_finish(encoder, nullptr) == WEFT_OK);
    weft_encoder_close(encoder);

    weft_decoder *decoder;
    fuzz_require(weft_decoder_open((weft_input){.data = file.data, .size = file.length}, nullptr,
                                   &decoder, nullptr) == WEFT_OK &&
                 read_pixels(decoder, nullptr) == WEFT_OK);
    weft_decoder_close(decoder);
    weft_string_buffer_free(&file);
}

// Without valid CRCs, every mutation of a PNG chunk would be rejected at once.
static void repair_checksums(uint8_t *file, size_t size) {
    if (weft_detect_file_type(file, size).format != WEFT_FILE_PNG)
        return;
    weft_reader reader = weft_reader_from_bytes((weft_bytes){file, size});
    weft_png_chunk chunk = {.next_offset = WEFT_PNG_SIGNATURE_SIZE};
    while (weft_png_read_chunk_header(&reader, chunk.next_offset, &chunk))
        weft_store_uint(file + chunk.next_offset - 4, 4, true,
                        crc32(0, file + chunk.offset - 4, (uInt)chunk.size + 4));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *file = malloc(size + !size);
    fuzz_require(file);
    repair_checksums(memcpy(file, data, size), size);
    weft_decode_options options = {.max_pixels = MAX_PIXELS, .first_frame = true};
    weft_decoder *decoder;
    weft_error error = {0};
    weft_status status =
        weft_decoder_open((weft_input){.data = file, .size = size}, &options, &decoder, &error);
    if (status == WEFT_OK) {
        status = read_pixels(decoder, &error);
        reencode_metadata(weft_decoder_get_info(decoder), size);
    }
    fuzz_require(status == WEFT_OK || (error.status == status && *error.message));
    weft_decoder_close(decoder);
    free(file);
    return 0;
}

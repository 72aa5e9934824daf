// The operations that a decoding codec implements, and the state that decoder.c provides.
#pragma once

#include "base/error.h"
#include "codecs/codec.h"
#include "codecs/decoder.h"
#include "metadata/metadata.h"

// A decoder accounts for every byte of its file: it is understood, or carried over into `metadata`,
// or recorded in `losses`.
typedef struct weft_decoding_codec {
    size_t state_size;
    // Calls weft_decoder_set_shape, and fills in the metadata and the rest of the info.
    weft_status (*open)(weft_decoder *decoder, weft_error *error);
    weft_status (*read)(weft_decoder *decoder, const weft_pixels *rows, weft_error *error);
    // Required if `open` sets info.planar.
    weft_status (*read_planes)(weft_decoder *decoder, const weft_planar_band *band,
                               weft_error *error);
    // Checks the rest of the file after the last row. Optional.
    weft_status (*finish)(weft_decoder *decoder, weft_error *error);
    void (*close)(weft_decoder *decoder); // also after `open` has failed
} weft_decoding_codec;

struct weft_decoder {
    const weft_codec *codec;
    void *state; // private to the codec; initially zeroed
    weft_decode_options options;
    weft_reader reader;
    weft_arena arena;
    weft_image_info info;
    weft_metadata metadata;
    weft_loss_list losses;
    bool is_camera_format; // EXIF may declare Adobe RGB in place of a profile, as DCF specifies
    bool is_planar;        // the first read was of planes
    int frame_count;       // or pages; 0 means 1
    int row;               // the next to be read
};

// Fails if the size exceeds a limit.
weft_status weft_decoder_set_shape(weft_decoder *decoder, uint32_t width, uint32_t height,
                                   weft_pixel_format format, weft_error *error);

// Stores `contents` in `block`, a field of the decoder's metadata of which a file has at most one.
// A second, different block is recorded as a loss under `name`.
void weft_decoder_set_block(weft_decoder *decoder, weft_bytes *block, weft_bytes contents,
                            const char *name);

// The same for EXIF, with or without the prefix that JPEG requires and other writers copy.
void weft_decoder_set_exif(weft_decoder *decoder, weft_bytes exif);

// A codec cannot tell a failed read or allocation from a damaged file, so those take precedence
// over `status`.
weft_status weft_decoder_resolve_status(const weft_decoder *decoder, weft_status status,
                                        weft_error *error);

// Copies the next rows from `image`, which holds all of them without gaps.
void weft_decoder_copy_rows(const weft_decoder *decoder, const uint8_t *image,
                            const weft_pixels *rows);

#define weft_fail_truncated(decoder, error)                                                        \
    weft_fail((error), WEFT_ERROR_IMAGE, "the %s file is truncated", (decoder)->codec->display_name)
#define weft_fail_metadata_size(error)                                                             \
    weft_fail((error), WEFT_ERROR_LIMIT, "the file has over %d MB of metadata",                    \
              WEFT_MAX_METADATA_SIZE >> 20)
#define weft_fail_unsupported(error, kind)                                                         \
    weft_fail((error), WEFT_ERROR_IMAGE, "%s files are not supported; expected %s", (kind),        \
              weft_codec_format_list(WEFT_CODEC_LIST_DISPLAY_NAMES, nullptr).text)
#define weft_fail_damaged(decoder, error, cause)                                                   \
    weft_fail((error), WEFT_ERROR_IMAGE, "the %s file is damaged: %s",                             \
              (decoder)->codec->display_name, (cause))

// The operations that an encoding codec implements, and the state that encoder.c provides.
#pragma once

#include "base/error.h"
#include "codecs/codec.h"
#include "codecs/encoder.h"
#include "codecs/row_converter.h"
#include "metadata/metadata.h"

typedef struct weft_encoding_codec {
    size_t state_size;
    // `options` has no defaults left.
    size_t (*estimate_memory)(const weft_encode_options *options, const weft_pixels *shape);
    // The planes in which the file would store pixels of `format`. Optional.
    weft_planar_format (*select_planes)(const weft_encode_options *explicit_options,
                                        const weft_image_info *source, weft_pixel_format format);
    // `metadata` is valid only during the call.
    weft_status (*open)(weft_encoder *encoder, const weft_metadata *metadata, weft_error *error);
    weft_status (*write)(weft_encoder *encoder, const weft_pixels *rows, weft_error *error);
    // Required with `select_planes`.
    weft_status (*write_planes)(weft_encoder *encoder, const weft_planar_band *band,
                                weft_error *error);
    weft_status (*finish)(weft_encoder *encoder, weft_error *error);
    void (*close)(weft_encoder *encoder); // also after `open` has failed
} weft_encoding_codec;

struct weft_encoder {
    const weft_codec *codec;
    void *state;                          // private to the codec; initially zeroed
    weft_encode_options options;          // with no defaults left
    weft_encode_options explicit_options; // as the caller set them
    weft_pixels shape;                    // in the format that the file stores
    weft_planar_format planar;            // has no planes if the caller writes rows
    const void
        *coded_image;       // replaces the rows, in a form that is private to the codec; or nullptr
    weft_image_info source; // zeroed if there is none; its pointers are valid only during `open`
    weft_writer writer;     // encoder.c reports its failures
    weft_arena arena;
    weft_row_converter converter; // from the caller's pixel format to that of `shape`
    int row;                      // the next to be written
};

// A failed write or allocation takes precedence over the `status` that the codec returned.
weft_status weft_encoder_resolve_status(const weft_encoder *encoder, weft_status status,
                                        weft_error *error);

// Whether the file would store pixels of `format` as they are. `options` has no defaults left.
bool weft_encoder_stores_unchanged(const weft_encode_options *options,
                                   const weft_image_info *source, weft_pixel_format format);

// The options with every default replaced by its value. Both arguments may be nullptr.
weft_encode_options weft_encode_options_resolve(const weft_encode_options *explicit_options,
                                                const weft_image_info *source);

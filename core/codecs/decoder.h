// Reading an image file in bands of rows. A decoder serves one thread at a time. Messages do not
// name the file: the caller does.
#pragma once

#include "base/content_loss.h"
#include "base/geometry.h"
#include "base/reader.h"
#include "codecs/planar_format.h"

#include <weft/codec.h>
#include <weft/pixels.h>

// The encoding parameters of a file, such as quantization tables, in a form that is private to
// its codec. They are held by value so that a copy of weft_image_info outlives the decoder.
typedef struct weft_codec_parameters {
    uint8_t bytes[256];
} weft_codec_parameters;

typedef struct weft_image_info {
    weft_file_format file_format;
    int width, height;         // as stored: before `orientation`
    weft_pixel_format format;  // gray, gray and alpha, RGB or RGBA; 8 bits, 16 bits or float
    weft_planar_format planar; // for weft_decoder_read_planes
    int orientation;           // as in EXIF, 1 to 8
    size_t memory_size;        // bytes that the decoder holds while rows are read
    bool is_lossless;          // the file's compression is lossless
    bool is_linear;            // the file declares its samples proportional to light
    bool has_extra_band; // the last of 2 or 4 channels is data, such as infrared, and not alpha
    bool is_multiband;   // the 3 or 4 channels are unrelated bands, and not RGB
    const struct weft_metadata *metadata; // for weft_encoder_open; owned by the decoder
    weft_codec_parameters codec_parameters;

    // The relation to one output. The encoder's caller sets these in its copy of the struct.
    weft_geometry geometry;
    bool is_replaced; // the output replaces this file, whose encoding parameters are the defaults
    bool is_alpha_consumed; // the pipeline removed the alpha channel, which is then not a loss
} weft_image_info;

typedef struct weft_decoder weft_decoder;

// Reads the header and all metadata, but allocates nothing that grows with the image. `input`'s
// bytes or descriptor must outlive the decoder, and `options` may be nullptr. An empty file, one
// that is not an image and one in a format without a decoder each fail with a message that says so.
weft_status weft_decoder_open(weft_input input, const weft_decode_options *options,
                              weft_decoder **result, weft_error *error);
void weft_decoder_close(weft_decoder *decoder);

// Valid, and constant, until the decoder is closed.
const weft_image_info *weft_decoder_get_info(const weft_decoder *decoder);

// The content of the file that neither the pixels nor the metadata hold. The list is complete once
// the last row has been read.
const weft_loss_list *weft_decoder_get_losses(const weft_decoder *decoder);

// Fills `rows`, which has the info's width and format, with the next `rows->height` rows. The call
// that reads the last row also checks the end of the file. After a failure, only close the decoder.
weft_status weft_decoder_read(weft_decoder *decoder, const weft_pixels *rows, weft_error *error);

// Like weft_decoder_read, for the planes that the info's `planar` describes. One
// decoder yields either rows or planes.
weft_status weft_decoder_read_planes(weft_decoder *decoder, const weft_planar_band *band,
                                     weft_error *error);

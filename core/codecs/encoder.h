// Writing an image file in bands of rows. An encoder serves one thread at a time. Throughout,
// `options` may be nullptr, and `source` describes the file that the pixels came from, or is
// nullptr if none.
#pragma once

#include "codecs/decoder.h"
#include "codecs/writer.h"

// The pixels that an encoder takes.
typedef struct weft_encoder_input {
    weft_file_format file_format; // with the default resolved
    weft_pixel_format format;
    bool flatten; // the image has alpha and the file cannot: composite it over `background`
    float background[3];
} weft_encoder_input;

// Fails with WEFT_ERROR_USAGE, saying what is allowed, if an option is out of range or asks the
// chosen format for what it cannot do.
weft_status weft_encode_options_check(const weft_encode_options *options, weft_error *error);

// Replaces each of `options` that is set in `overrides`.
void weft_encode_options_override(weft_encode_options *options,
                                  const weft_encode_options *overrides);

// The pixels to which an image of `channel_count` channels (1 to 4) and `sample` must be converted
// for the encoder. They are wider than the file's where the encoder converts color, and they
// include an extra band that the encoder drops.
weft_encoder_input weft_select_encoder_input(const weft_encode_options *options,
                                             const weft_image_info *source, int channel_count,
                                             weft_sample sample);

// The bytes that an encoder holds while it writes an image of this size and format. `to_pipe` is
// for an output that cannot be patched.
size_t weft_encoder_estimate_memory(const weft_encode_options *options,
                                    const weft_image_info *source, const weft_pixels *shape,
                                    bool to_pipe);

// The planes that an encoder can take in place of rows of `shape`. There are none if the format has
// no planar access, or if the encoder must convert the pixels.
weft_planar_format weft_select_encoder_planes(const weft_encode_options *options,
                                              const weft_image_info *source,
                                              const weft_pixels *shape);

typedef struct weft_encoder weft_encoder;

// Starts a file for an upright image of `shape`'s size and format, which weft_select_encoder_input
// gave. Keeps no pointer to `options`, `source` or `shape`.
weft_status weft_encoder_open(weft_output output, const weft_encode_options *options,
                              const weft_image_info *source, const weft_pixels *shape,
                              weft_encoder **result, weft_error *error);

// Takes the next `rows->height` rows, and leaves them unchanged. After a failure, only close.
weft_status weft_encoder_write(weft_encoder *encoder, const weft_pixels *rows, weft_error *error);

// Like the two functions above, for the planes that weft_select_encoder_planes returned.
weft_status weft_encoder_open_planar(weft_output output, const weft_encode_options *options,
                                     const weft_image_info *source, const weft_pixels *shape,
                                     weft_encoder **result, weft_error *error);
weft_status weft_encoder_write_planes(weft_encoder *encoder, const weft_planar_band *band,
                                      weft_error *error);

// Like weft_encoder_open, for an image that is already coded in a form that the codec defines. No
// rows are written.
weft_status weft_encoder_open_coded(weft_output output, const weft_encode_options *options,
                                    const weft_image_info *source, const weft_pixels *shape,
                                    const void *coded_image, weft_encoder **result,
                                    weft_error *error);

// Completes the file after its last row, and writes every byte to the output.
weft_status weft_encoder_finish(weft_encoder *encoder, weft_error *error);

// Accepts nullptr, and an encoder that is not finished.
void weft_encoder_close(weft_encoder *encoder);

// All of those steps, for a complete image.
weft_status weft_encode_pixels(weft_output output, const weft_encode_options *options,
                               const weft_image_info *source, const weft_pixels *pixels,
                               weft_error *error);

// Access to a JPEG file's scan and coefficients, for callers that do the entropy coding or the
// transforms themselves. libjpeg still reads and writes everything around them.
#pragma once

#include "codecs/encoder.h"
#include "codecs/jpeg/jpeg_coding.h"

// --- Reading. These replace weft_decoder_read, on a decoder that has read no rows.

// It has no components unless the decoder's file is a JPEG of the kind that the struct describes.
weft_jpeg_coding weft_jpeg_decoder_get_coding(weft_decoder *decoder);

weft_reader *weft_jpeg_decoder_get_file(weft_decoder *decoder);

// Accounts for the rest of the file, after a scan whose EOI marker ends at `offset`.
weft_status weft_jpeg_decoder_finish_scan(weft_decoder *decoder, uint64_t offset,
                                          weft_error *error);

// The bytes that a decoder holds once it has loaded the coefficients of such a file.
size_t weft_jpeg_get_coefficients_size(const weft_jpeg_coding *coding);

// Reads all scans and the rest of the file. A later scan may bring tables, so it updates `*coding`.
// `*is_complete` is false if a progressive file lacks bits that libjpeg would interpolate.
weft_status weft_jpeg_decoder_load_coefficients(weft_decoder *decoder, weft_jpeg_coding *coding,
                                                bool *is_complete, weft_error *error);

// Copies the loaded blocks of one row of MCUs, in the order of an interleaved scan.
void weft_jpeg_decoder_copy_mcu_row(weft_decoder *decoder, int row, short *blocks);

// --- Writing

// The coding of the file that an encoder would write from samples as they are. It has no components
// if the format is not JPEG, or if the encoder would convert the pixels.
weft_jpeg_coding weft_jpeg_select_coding(const weft_encode_options *options,
                                         const weft_image_info *source, const weft_pixels *shape);

// In place of weft_encoder_write, for a coding with a single scan: appends entropy-coded data,
// which completes `row_count` more rows.
weft_status weft_jpeg_encoder_write_scan(weft_encoder *encoder, weft_bytes data, int row_count,
                                         weft_error *error);

// An image that consists of the blocks of another, flipped, transposed or cropped. It is the
// coded image of weft_encoder_open_coded. The decoder must stay open until the encoder is finished.
typedef struct weft_jpeg_block_transform {
    weft_decoder *decoder; // which has loaded its coefficients
    weft_jpeg_coding coding;
    bool is_transposed;
    // For each axis of the result: the position in the source where it starts, which is a boundary
    // between MCUs, and whether it runs backward from there.
    int origin[2];
    bool is_reversed[2];
} weft_jpeg_block_transform;

// A libjpeg decompressor that reads from a weft_reader, prints nothing, and treats the warnings
// that imply wrong pixels as errors.
#pragma once

#include "codecs/jpeg/jpeg.h"

// A zeroed one can be closed.
typedef struct weft_jpeg_decompressor {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_source_mgr source;
    struct jpeg_progress_mgr progress;
    jmp_buf jump; // every error jumps here, so set it before any call
    weft_reader *file;
    weft_reader lookbehind;  // a second window on `file`, opened at the first extraneous byte
    weft_loss_list *losses;  // receives the segments after the first scan; may be nullptr
    uint64_t window_end;     // the offset of the first byte that libjpeg has not been given
    uint64_t scan_offset;    // of the first scan's entropy-coded data; 0 until the header is read
    uint64_t checked_offset; // extraneous bytes before this offset have been checked
    bool reached_end_of_file;
    bool reads_single_scan; // is set by a caller that reads its coefficients
} weft_jpeg_decompressor;

// Reads up to the first scan's data. Afterward, `jpeg` holds the tables and the sampling factors.
void weft_jpeg_read_header(weft_jpeg_decompressor *decompressor, weft_reader *file,
                           weft_loss_list *losses);
void weft_jpeg_decompressor_close(weft_jpeg_decompressor *decompressor);

// The offset of the first byte that libjpeg has not consumed.
uint64_t weft_jpeg_get_input_offset(const weft_jpeg_decompressor *decompressor);

// Describes the error that caused the jump.
weft_status weft_jpeg_translate_error(weft_jpeg_decompressor *decompressor,
                                      const weft_decoder *decoder, weft_error *error);

// Reads the next rows: as 8 bits up to a precision of 8, else as 16, scaled to the full range.
void weft_jpeg_read_rows(weft_jpeg_decompressor *decompressor, const weft_pixels *rows);

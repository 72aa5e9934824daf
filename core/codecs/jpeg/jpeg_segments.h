// The parts of a JPEG file other than the coded image: header segments and trailing bytes. Each is
// understood, carried over into the decoder's metadata, or recorded in the decoder's losses.
#pragma once

#include "codecs/jpeg/jpeg.h"

// An application segment or a comment.
typedef struct weft_jpeg_segment {
    struct weft_jpeg_segment *next;
    int marker;
    uint64_t offset; // of `contents` in the file
    weft_bytes contents;
    bool is_accounted;
} weft_jpeg_segment;

typedef struct weft_jpeg_header {
    weft_jpeg_segment *segments;
    bool is_lossless;                     // from the SOF marker
    const weft_jpeg_segment *mpf_segment; // the Multi-Picture Format index, or nullptr
} weft_jpeg_header;

// Loads the segments before `scan_offset` into the decoder's arena.
weft_status weft_jpeg_load_segments(weft_decoder *decoder, uint64_t scan_offset,
                                    weft_jpeg_header *header, weft_error *error);

// Accounts for every segment, and sets header->mpf_segment.
void weft_jpeg_read_metadata(weft_decoder *decoder, weft_jpeg_header *header);

// Accounts for the bytes from `offset`, which follows the EOI marker, to the end of the file.
void weft_jpeg_check_trailer(weft_decoder *decoder, const weft_jpeg_header *header,
                             uint64_t offset);

#define WEFT_JPEG_MPF_PREFIX WEFT_LITERAL("MPF\0")

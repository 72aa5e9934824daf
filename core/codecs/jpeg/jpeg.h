// libjpeg's headers, and the definitions that JPEG reading and writing share.
#pragma once

#include "codecs/codecs.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

constexpr int WEFT_JPEG_BATCH_SIZE = 16; // rows in one call of libjpeg: a 4:2:0 MCU row

// Identifiers at the start of application segments.
#define WEFT_JPEG_XMP_PREFIX WEFT_LITERAL("http://ns.adobe.com/xap/1.0/\0")
#define WEFT_JPEG_EXTENDED_XMP_PREFIX WEFT_LITERAL("http://ns.adobe.com/xmp/extension/\0")
#define WEFT_JPEG_PHOTOSHOP_PREFIX WEFT_LITERAL("Photoshop 3.0\0")

enum { WEFT_JPEG_APP1 = JPEG_APP0 + 1, WEFT_JPEG_APP13 = JPEG_APP0 + 13 };
constexpr size_t WEFT_JPEG_MAX_SEGMENT_SIZE = 65533; // without the marker and the length

// An extended XMP segment starts with the packet's MD5 digest in hexadecimal, the packet's size and
// the segment's offset in the packet.
enum { WEFT_JPEG_XMP_DIGEST_SIZE = 32, WEFT_JPEG_XMP_HEADER_SIZE = WEFT_JPEG_XMP_DIGEST_SIZE + 8 };

// Writes the metadata segments, after jpeg_start_compress. May call libjpeg's error handler.
void weft_jpeg_write_metadata(j_compress_ptr jpeg, weft_arena *arena,
                              const weft_metadata *metadata);

// Points `batch` at the rows from `y` on, and returns their number.
static inline int weft_jpeg_fill_row_batch(const weft_pixels *rows, int y,
                                           JSAMPROW batch[WEFT_JPEG_BATCH_SIZE]) {
    int row_count = weft_min(rows->height - y, WEFT_JPEG_BATCH_SIZE);
    for (int i = 0; i < row_count; i++)
        batch[i] = weft_pixels_get_row(rows, y + i);
    return row_count;
}

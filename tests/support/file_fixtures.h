// Image files made without weft's encoders, and edits to them. They live in get_fixture_arena.
#pragma once

#include "support/image_fixtures.h"

#include <stdio.h>

#include <jpeglib.h>

weft_bytes concatenate_bytes(weft_bytes first, weft_bytes second);

// `file` with `removed_size` bytes at `offset` replaced by `inserted`.
weft_bytes splice_bytes(weft_bytes file, size_t offset, size_t removed_size, weft_bytes inserted);

// The offset of the first occurrence of `pattern`.
size_t find_bytes(weft_bytes file, weft_bytes pattern);

// Big-endian numbers of `size` bytes each.
weft_bytes pack_big_endian(int size, int count, const uint32_t *values);
#define NUMBERS(size, ...)                                                                         \
    pack_big_endian((size), WEFT_ARRAY_LENGTH(((uint32_t[]){__VA_ARGS__})),                        \
                    (uint32_t[]){__VA_ARGS__})

typedef struct jpeg_fixture_options {
    J_COLOR_SPACE color_space; // JCS_UNKNOWN for the default; CMYK is stored as given
    int horizontal_sampling, vertical_sampling; // the first channel's sampling; 0 means 1
    bool progressive, arithmetic, has_restart_markers, omits_adobe_marker;
    weft_bytes profile;
} jpeg_fixture_options;

// At quality 100.
weft_bytes create_fixture_jpeg(weft_pixels image, jpeg_fixture_options fixture_options);
weft_bytes insert_jpeg_segment(weft_bytes file, int marker, weft_bytes prefix, weft_bytes contents);

typedef struct png_fixture_options {
    int width, height, depth, type;
    bool interlaced;
    int filters; // libpng's mask; 0 for its default
    weft_bytes palette;
} png_fixture_options;

// `samples` has a byte for each sample, or two in the host's order.
weft_bytes create_fixture_png(png_fixture_options fixture_options, const void *samples);
png_fixture_options get_png_fixture_options(weft_pixels image);
weft_bytes create_fixture_plain_png(weft_pixels image);

// Adds a chunk just before the first one of type `next_type`.
weft_bytes insert_png_chunk(weft_bytes file, const char *next_type, const char *type,
                            weft_bytes contents);

// As libpng reads it, with palette, transparent color and small depths expanded.
weft_pixels decode_with_libpng(weft_bytes file);

// What the camera's EXIF holds. The first three are safe to keep; the rest are private.
#define EXIF_ARTIST "Ada Example"
#define EXIF_COPYRIGHT "(c) 2020 Ada Example"
#define EXIF_DATE "2020:02:29 12:34:56"
#define EXIF_LOCATION "Secret Garden"
#define EXIF_SERIAL "SN-0042-7781"
#define EXIF_MAKER_NOTE "\xFF\xD8\xFF\xE0, or -40 and -32, in a maker note"
#define EXIF_PREVIEW "the original picture" // in the thumbnail, and in the maker note's preview

// A camera's EXIF block, for 4000x3000 pixels at 300 by 200 per inch.
weft_bytes create_fixture_exif(bool big_endian, int orientation);
weft_bytes insert_jpeg_exif(weft_bytes file, weft_bytes exif);

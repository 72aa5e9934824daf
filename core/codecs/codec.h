// The descriptor of a file format, and the registry of all descriptors.
#pragma once

#include "metadata/metadata.h"

#include <weft/codec.h>

// The registry, in the order of weft_file_format. X(name) refers to `weft_name_codec`, which the
// directory `name` defines.
#define WEFT_FOR_EACH_CODEC(X)                                                                     \
    X(png)                                                                                         \
    X(jpeg)                                                                                        \
    X(webp)                                                                                        \
    X(tiff)

// A pattern for the first bytes of a file, in which '?' matches any byte.
typedef struct weft_signature {
    const char *pattern;
    size_t size;
} weft_signature;

#define WEFT_SIGNATURE(pattern) {(pattern), sizeof(pattern) - 1}

// What a file that weft writes in a format can hold.
typedef struct weft_codec_capabilities {
    int max_dimension;
    int max_depth; // 8; 16 for UNORM16 too; 32 for float too
    bool has_gray;
    bool has_alpha;
    bool has_extra_band;
    bool has_lossless_mode, has_lossy_mode;
    bool has_pages;             // further images are pages, and not frames of an animation
    bool needs_seekable_output; // for a pipe, the encoder holds the whole file in memory
    weft_metadata_capabilities metadata;
} weft_codec_capabilities;

// The fields of weft_encode_options that only some encoders read.
typedef enum weft_codec_option : uint32_t {
    WEFT_CODEC_OPTION_QUALITY = 1 << 0,
    WEFT_CODEC_OPTION_DEPTH = 1 << 1,
    WEFT_CODEC_OPTION_SUBSAMPLING = 1 << 2,
    WEFT_CODEC_OPTION_PROGRESSIVE = 1 << 3,
    WEFT_CODEC_OPTION_OPTIMIZE = 1 << 4,
    WEFT_CODEC_OPTION_LOSSLESS = 1 << 5,
    WEFT_CODEC_OPTION_BACKGROUND = 1 << 6,
} weft_codec_option;

struct weft_image_info;

typedef struct weft_codec {
    const char *display_name;         // for messages, such as "JPEG"
    const char *const *extensions;    // without the dot, the preferred one first; ends with nullptr
    const weft_signature *signatures; // ends with a zeroed one
    weft_codec_capabilities capabilities;
    uint32_t options; // weft_codec_option flags
    // Sets the zeroed options whose defaults depend on `source`, a file of this format. Optional.
    void (*inherit_options)(weft_encode_options *options, const struct weft_image_info *source);
    const struct weft_decoding_codec *decoding;
    const struct weft_encoding_codec *encoding;
} weft_codec;

#define WEFT_DECLARE_CODEC(name) extern const weft_codec weft_##name##_codec;
WEFT_FOR_EACH_CODEC(WEFT_DECLARE_CODEC)
#undef WEFT_DECLARE_CODEC

// The value of weft_file_format_name for each format, from format 1 on; ends with nullptr.
extern const char *const weft_codec_names[];

// Formats are numbered from 1 without gaps. Any other value gives nullptr.
const weft_codec *weft_codec_get(weft_file_format format);

typedef enum weft_codec_list_style : uint8_t {
    WEFT_CODEC_LIST_NAMES,         // "png, jpeg, webp or tiff"
    WEFT_CODEC_LIST_DISPLAY_NAMES, // "PNG, JPEG, WebP or TIFF"
    WEFT_CODEC_LIST_EXTENSIONS,    // ".png, .jpg, .webp or .tif"
} weft_codec_list_style;

typedef struct weft_codec_list {
    char text[256];
} weft_codec_list;

// Lists, for a message, the formats that satisfy `predicate`, or all formats if it is nullptr.
weft_codec_list weft_codec_format_list(weft_codec_list_style style,
                                       bool (*predicate)(const weft_codec *codec));

// Image file formats, and the options for reading and writing them.
#pragma once

#include <weft/status.h>

typedef enum weft_file_format {
    WEFT_FILE_DEFAULT = 0, // the input's format, or PNG for pixels that came from no file
    WEFT_FILE_PNG,
    WEFT_FILE_JPEG,
    WEFT_FILE_WEBP,
    WEFT_FILE_TIFF,
} weft_file_format;

// What an output keeps of its input's metadata. No policy keeps an embedded preview.
typedef enum weft_metadata_policy {
    WEFT_METADATA_DEFAULT = 0, // WEFT_METADATA_SAFE
    WEFT_METADATA_SAFE,        // color profile, resolution, capture date, artist and copyright
    WEFT_METADATA_ALL,         // also the rest of EXIF, XMP, IPTC and text, location included
    WEFT_METADATA_NONE,        // nothing; the pixels are converted to sRGB
} weft_metadata_policy;

// The chroma subsampling of a JPEG.
typedef enum weft_subsampling {
    WEFT_SUBSAMPLING_DEFAULT = 0, // 4:2:0 below quality 90, else 4:4:4
    WEFT_SUBSAMPLING_444,
    WEFT_SUBSAMPLING_422,
    WEFT_SUBSAMPLING_420,
} weft_subsampling;

typedef enum weft_switch { WEFT_SWITCH_DEFAULT = 0, WEFT_SWITCH_ON, WEFT_SWITCH_OFF } weft_switch;

enum { WEFT_DEFAULT_QUALITY = 85, WEFT_MAX_EFFORT = 9, WEFT_DEFAULT_MAX_PIXELS = 1000000000 };

// Zero means the default throughout. A format ignores the options that it has no use for.
typedef struct weft_encode_options {
    size_t struct_size;
    weft_file_format format;
    int quality; // JPEG and lossy WebP: 1 to 100
    int depth;   // PNG and TIFF: 8, 16 or (TIFF only) 32 for float; by default the input's
    int effort;  // 1 (fastest) to WEFT_MAX_EFFORT (smallest file)
    weft_metadata_policy metadata;
    weft_subsampling subsampling; // JPEG
    weft_switch progressive;      // JPEG; off by default
    weft_switch optimize;         // JPEG: Huffman tables computed per image; on from effort 5
    weft_switch lossless;         // WebP; by default on only if the input is a lossless WebP
    bool has_background;          // JPEG: composite transparency over `background` instead of white
    float background[3];          // sRGB red, green and blue, 0 to 1
    uint32_t reserved;            // ignored: it was padding in the first version of this struct
    bool allow_loss;              // weft_image_save: replace the source even if content is lost
} weft_encode_options;

typedef struct weft_decode_options {
    size_t struct_size;
    // Larger images are rejected, and so are larger outputs of a batch or a transcoding.
    uint64_t max_pixels; // 0 means WEFT_DEFAULT_MAX_PIXELS
    bool first_frame;    // read the first frame or page of a file with several, instead of failing
} weft_decode_options;

// "png", "jpeg", "webp" or "tiff"; NULL for any other value.
WEFT_API const char *weft_file_format_name(weft_file_format format);

// "png", "jpg", "webp" or "tif"; NULL for any other value.
WEFT_API const char *weft_file_format_extension(weft_file_format format);

// The format with this name or extension (no dot, any case), or WEFT_FILE_DEFAULT if none has it.
WEFT_API weft_file_format weft_file_format_find(const char *name);

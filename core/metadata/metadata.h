// The metadata of an image, independent of its file format. All of it is allocated in an arena,
// whose `failed` flag is how the functions of this module report a failed allocation.
#pragma once

#include "base/bytes.h"
#include "base/content_loss.h"
#include "base/geometry.h"

#include <weft/codec.h>
#include <weft/pixels.h>

constexpr int WEFT_MAX_METADATA_SIZE = 64 << 20; // bytes in one file

// A PNG text chunk, or a JPEG comment under the keyword "Comment".
typedef struct weft_text_chunk {
    struct weft_text_chunk *next;
    const char *keyword; // Latin-1
    const char *text;    // UTF-8
} weft_text_chunk;

// A JPEG segment, PNG chunk or TIFF tag that this module does not interpret. Only an output in the
// source's format can store it.
typedef struct weft_unknown_chunk {
    struct weft_unknown_chunk *next;
    uint32_t kind; // a JPEG marker, a big-endian chunk name, or a TIFF type << 16 | tag
    weft_bytes contents;
} weft_unknown_chunk;

typedef struct weft_resolution {
    double x, y;               // pixels per inch; 0 if unknown
    bool is_aspect_ratio_only; // x and y have no unit
} weft_resolution;

// The PNG chunks that describe a color space, in order of precedence.
enum { WEFT_CICP, WEFT_SRGB, WEFT_GAMA, WEFT_CHRM, WEFT_COLOR_CHUNK_COUNT };

typedef struct weft_metadata {
    weft_bytes profile; // ICC
    weft_bytes color_chunks[WEFT_COLOR_CHUNK_COUNT];
    bool is_color_converted; // set by weft_metadata_set_profile: other color tags are stale
    weft_resolution resolution;
    weft_bytes exif;                // starts at its TIFF header
    weft_bytes iptc;                // IIM records
    const char *xmp, *extended_xmp; // from weft_xmp_decode; only JPEG has the second packet
    weft_text_chunk *text_chunks, *last_text_chunk;
    weft_unknown_chunk *unknown_chunks, *last_unknown_chunk;
} weft_metadata;

// Does nothing if either string is nullptr. Both must live as long as the arena.
void weft_metadata_add_text_chunk(weft_metadata *metadata, weft_arena *arena, const char *keyword,
                                  const char *text);

// Does nothing if `contents`, which must live as long as the arena, is empty.
void weft_metadata_add_unknown_chunk(weft_metadata *metadata, weft_arena *arena, uint32_t kind,
                                     weft_bytes contents);

// Replaces the color description with `profile`, which must live as long as `metadata`.
void weft_metadata_set_profile(weft_metadata *metadata, weft_bytes profile);

// The metadata that a file format can store, besides an ICC profile, EXIF and XMP.
typedef struct weft_metadata_capabilities {
    const char *media_type; // such as "image/jpeg"
    size_t max_exif_size;   // in bytes; 0 for no limit
    bool has_color_chunks;
    bool has_resolution; // outside EXIF
    bool has_iptc;
    bool has_text_chunks; // with any keyword
    bool has_comments;    // text chunks with the keyword "Comment"
} weft_metadata_capabilities;

// One output file, and its relation to the source file.
typedef struct weft_metadata_target {
    const weft_encode_options *options;             // with no defaults left
    const weft_metadata_capabilities *capabilities; // of options->format
    const weft_pixels *shape;
    weft_file_format source_format;
    int source_size[2];     // as stored, before `source_orientation`
    int source_orientation; // as in EXIF; it has been applied to the pixels
    weft_geometry geometry;
    weft_loss_list *losses; // receives what is dropped; may be nullptr
} weft_metadata_target;

// Returns the metadata that `target` keeps of `source`, which may be nullptr. Under the policy
// `none` that is the profile alone, which the encoder applies instead of writing it. The result
// points into both `arena` and `source`.
weft_metadata weft_metadata_select(weft_arena *arena, const weft_metadata *source,
                                   const weft_metadata_target *target);

// Returns a deep copy, which points only into `arena`.
weft_metadata weft_metadata_copy(weft_arena *arena, const weft_metadata *metadata);

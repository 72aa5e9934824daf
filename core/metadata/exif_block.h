// An EXIF block as editable lists of entries. Unchanged values keep their offsets when the block is
// serialized, because maker notes hold private offsets from the start of the block.
#pragma once

#include "base/content_loss.h"
#include "metadata/ifd.h"

typedef enum weft_exif_directory_index : uint8_t {
    WEFT_EXIF_PRIMARY_IFD,
    WEFT_EXIF_PHOTO_IFD, // the "Exif IFD" of the standard
    WEFT_EXIF_GPS_IFD,
    WEFT_EXIF_INTEROP_IFD,
    WEFT_EXIF_DIRECTORY_COUNT,
} weft_exif_directory_index;

// Each value is the directory's index << 16 | the tag's number.
typedef enum weft_exif_tag : uint32_t {
    WEFT_EXIF_IMAGE_WIDTH = 0x0100,
    WEFT_EXIF_IMAGE_LENGTH = 0x0101,
    WEFT_EXIF_BITS_PER_SAMPLE = 0x0102,
    WEFT_EXIF_PHOTOMETRIC_INTERPRETATION = 0x0106,
    WEFT_EXIF_ORIENTATION = 0x0112,
    WEFT_EXIF_SAMPLES_PER_PIXEL = 0x0115,
    WEFT_EXIF_X_RESOLUTION = 0x011A,
    WEFT_EXIF_Y_RESOLUTION = 0x011B,
    WEFT_EXIF_RESOLUTION_UNIT = 0x0128,
    WEFT_EXIF_TRANSFER_FUNCTION = 0x012D,
    WEFT_EXIF_ARTIST = 0x013B,
    WEFT_EXIF_WHITE_POINT = 0x013E,
    WEFT_EXIF_PRIMARY_CHROMATICITIES = 0x013F,
    WEFT_EXIF_SUB_IFDS = 0x014A,
    WEFT_EXIF_COPYRIGHT = 0x8298,
    WEFT_EXIF_PHOTO_POINTER = 0x8769,
    WEFT_EXIF_GPS_POINTER = 0x8825,
    WEFT_EXIF_VERSION = 0x1'9000,
    WEFT_EXIF_DATE_TIME_ORIGINAL = 0x1'9003,
    WEFT_EXIF_DATE_TIME_DIGITIZED = 0x1'9004,
    WEFT_EXIF_OFFSET_TIME_ORIGINAL = 0x1'9011,
    WEFT_EXIF_OFFSET_TIME_DIGITIZED = 0x1'9012,
    WEFT_EXIF_SUBJECT_AREA = 0x1'9214,
    WEFT_EXIF_MAKER_NOTE = 0x1'927C,
    WEFT_EXIF_COLOR_SPACE = 0x1'A001,
    WEFT_EXIF_PIXEL_X_DIMENSION = 0x1'A002,
    WEFT_EXIF_PIXEL_Y_DIMENSION = 0x1'A003,
    WEFT_EXIF_INTEROP_POINTER = 0x1'A005,
    WEFT_EXIF_FOCAL_PLANE_X_RESOLUTION = 0x1'A20E,
    WEFT_EXIF_FOCAL_PLANE_Y_RESOLUTION = 0x1'A20F,
    WEFT_EXIF_SUBJECT_LOCATION = 0x1'A214,
    WEFT_EXIF_GAMMA = 0x1'A500,
    WEFT_EXIF_INTEROP_INDEX = 0x3'0001,
    WEFT_EXIF_RELATED_IMAGE_WIDTH = 0x3'1001,
    WEFT_EXIF_RELATED_IMAGE_LENGTH = 0x3'1002,
} weft_exif_tag;

typedef struct weft_exif_entry {
    weft_exif_tag tag;
    int type;
    weft_bytes value;    // in the block's byte order
    size_t value_offset; // in the source block; 0 if the value is inline or has no offset yet
} weft_exif_entry;

typedef struct weft_exif_directory {
    weft_exif_entry *entries;
    int count, capacity;
    size_t source_offset;
    int source_count; // the number of entries that fit at `source_offset`
} weft_exif_directory;

// A block that is zeroed except for `arena` is empty.
typedef struct weft_exif_block {
    weft_arena *arena;
    bool big_endian;
    weft_bytes background; // the bytes over which the entries are serialized
    weft_exif_directory directories[WEFT_EXIF_DIRECTORY_COUNT];
} weft_exif_block;

// The result points into `exif`, and has no background. Damaged entries are omitted, and recorded
// in `losses`, which may be nullptr.
weft_exif_block weft_exif_block_parse(weft_arena *arena, weft_bytes exif, weft_loss_list *losses);

// Returns an empty result for a block without entries. If `max_size` is not 0, the largest tags
// other than the artist and the copyright are dropped until the block fits.
weft_bytes weft_exif_block_serialize(weft_exif_block *block, size_t max_size,
                                     weft_loss_list *losses);

// Whether the offsets inside a maker note count from its own start.
bool weft_exif_is_relocatable_maker_note(weft_bytes maker_note);

bool weft_exif_block_is_empty(const weft_exif_block *block);

// Returns nullptr if the tag is absent.
weft_exif_entry *weft_exif_block_find(const weft_exif_block *block, weft_exif_tag tag);

// Returns an empty value if the tag is absent.
weft_bytes weft_exif_block_get_bytes(const weft_exif_block *block, weft_exif_tag tag);

// Reads up to `capacity` integers or rationals, and returns how many the tag has.
size_t weft_exif_block_get_numbers(const weft_exif_block *block, weft_exif_tag tag, double *values,
                                   size_t capacity);

// Returns the tag's first value, or 0.
double weft_exif_block_get_number(const weft_exif_block *block, weft_exif_tag tag);

// Adds or replaces a tag, and copies `value`.
void weft_exif_block_set_bytes(weft_exif_block *block, weft_exif_tag tag, int type,
                               weft_bytes value);

// Adds or replaces a tag with up to four values. WEFT_IFD_SHORT becomes WEFT_IFD_LONG if needed.
void weft_exif_block_set_numbers(weft_exif_block *block, weft_exif_tag tag, int type,
                                 const double *values, size_t count);

// Returns whether the tag was present.
bool weft_exif_block_remove(weft_exif_block *block, weft_exif_tag tag);

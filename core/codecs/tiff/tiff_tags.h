// The tags of a TIFF directory in memory, and their serialization. libtiff can neither write a tag
// that it does not know nor write a maker note at a fixed offset.
#pragma once

#include "base/content_loss.h"
#include "metadata/ifd.h"

#include <tiff.h>

// Tags that some supported versions of libtiff do not name.
enum {
    WEFT_TAG_PIXEL_SCALE = 33550,
    WEFT_TAG_TIEPOINTS = 33922,
    WEFT_TAG_TRANSFORMATION = 34264,
    WEFT_TAG_GEO_KEYS = 34735,
    WEFT_TAG_GEO_DOUBLES = 34736,
    WEFT_TAG_GEO_STRINGS = 34737,
    WEFT_TAG_MAKER_NOTE = 37500,
    WEFT_TAG_PHOTOSHOP_LAYERS = 37724,
    WEFT_TAG_GDAL_METADATA = 42112,
    WEFT_TAG_GDAL_NODATA = 42113,
    WEFT_TAG_RPC_COEFFICIENTS = 50844,
};

// What a tag of an image's IFD describes, which decides when it remains true of an output.
typedef enum weft_tiff_tag_role : uint8_t {
    WEFT_ROLE_UNKNOWN,
    WEFT_ROLE_ENCODING,    // how the pixels are stored; the encoder writes its own
    WEFT_ROLE_BLOCK,       // ICC, XMP, IPTC or Photoshop data
    WEFT_ROLE_RESOLUTION,  // with the next role, what an EXIF block holds
    WEFT_ROLE_DESCRIPTIVE, // true whatever happens to the pixels
    WEFT_ROLE_GEOREFERENCING,
    WEFT_ROLE_SAMPLE_VALUES,
    WEFT_ROLE_COLORIMETRY,
} weft_tiff_tag_role;

weft_tiff_tag_role weft_tiff_get_tag_role(int id);

typedef struct weft_tiff_tag weft_tiff_tag;

// A list of tags in ascending order of id. Set `arena`, whose `failed` flag reports lack of memory.
typedef struct weft_tiff_tags {
    weft_arena *arena;
    weft_tiff_tag *first;
} weft_tiff_tags;

struct weft_tiff_tag {
    weft_tiff_tag *next;
    int id, type;
    weft_bytes value;       // in the host's byte order
    weft_tiff_tags child;   // the directory that the tag points to, if it has tags
    uint64_t pinned_offset; // the file offset that the value must have, or 0
    uint64_t value_offset;  // the file offset of the value; set by weft_tiff_serialize
};

weft_tiff_tag *weft_tiff_find_tag(const weft_tiff_tags *tags, int id);
void weft_tiff_remove_tag(weft_tiff_tags *tags, int id);

// Each of these adds or replaces a tag. `value` and `text` must live as long as the arena.
weft_tiff_tag *weft_tiff_set_tag(weft_tiff_tags *tags, int id, int type, weft_bytes value);
void weft_tiff_set_text(weft_tiff_tags *tags, int id, const char *text);
void weft_tiff_copy_tag(weft_tiff_tags *tags, const weft_tiff_tag *tag);

// `type` is TIFF_SHORT, TIFF_LONG, TIFF_RATIONAL or TIFF_DOUBLE.
void weft_tiff_set_numbers(weft_tiff_tags *tags, int id, int type, int count, const double *values);

static inline void weft_tiff_set_number(weft_tiff_tags *tags, int id, int type, double value) {
    weft_tiff_set_numbers(tags, id, type, 1, &value);
}

// The number of values; 0 if `tag` is nullptr.
size_t weft_tiff_count_values(const weft_tiff_tag *tag);

// One value of a tag of one of the types above; NaN if there is no such value or `tag` is nullptr.
double weft_tiff_get_number(const weft_tiff_tag *tag, size_t index);

// A NUL-terminated copy of the value; empty if there is no such tag.
const char *weft_tiff_get_text(const weft_tiff_tags *tags, int id);

typedef struct weft_tiff_tag_loader {
    weft_loss_list *losses; // receives each tag that cannot be loaded; may be nullptr
    uint64_t loaded_size;   // limited, since the values of many tags may overlap
} weft_tiff_tag_loader;

// Adds `entry` of `ifd` to `tags`, with the EXIF, GPS or interoperability IFD that it points to.
void weft_tiff_load_tag(weft_tiff_tag_loader *loader, weft_tiff_tags *tags, weft_ifd ifd,
                        const weft_ifd_entry *entry);

// The start of a TIFF file: the header, and `tags` as the only image's IFD.
weft_bytes weft_tiff_serialize(weft_tiff_tags *tags, bool is_big_endian, bool is_bigtiff);

// Converts values of a TIFF type between the host's byte order and a file's.
void weft_tiff_convert_byte_order(uint8_t *values, size_t size, int type, bool is_big_endian);

// The image file directories (IFDs) of a TIFF file or an EXIF block, with the offset of each entry
// and value, which libtiff does not expose. Anything out of bounds reads as absent.
#pragma once

#include "base/reader.h"

enum {
    WEFT_IFD_ASCII = 2,
    WEFT_IFD_SHORT = 3,
    WEFT_IFD_LONG = 4,
    WEFT_IFD_RATIONAL = 5,
    WEFT_IFD_UNDEFINED = 7,
    WEFT_IFD_SLONG = 9,
    WEFT_IFD_UTF8 = 129, // EXIF 3.0
};

typedef struct weft_ifd {
    weft_reader *file;
    bool big_endian;
    int offset_size; // 4, or 8 in a BigTIFF
    uint64_t offset;
    int count; // of entries; 0 if there is no such directory
} weft_ifd;

typedef struct weft_ifd_entry {
    int tag, type;
    uint64_t offset;             // of the entry itself
    uint64_t value_offset, size; // its values, in bytes
    int type_size;               // the size of one value
} weft_ifd_entry;

weft_ifd weft_ifd_get_first(weft_reader *file);
weft_ifd weft_ifd_get_next(weft_ifd ifd);
weft_ifd weft_ifd_get_child(weft_ifd ifd, int tag);

// The directory at `offset` in the file of `ifd`.
weft_ifd weft_ifd_get_at(weft_ifd ifd, uint64_t offset);

// The offset of the pointer to the next directory.
uint64_t weft_ifd_get_link_offset(weft_ifd ifd);

// The size of one value in bytes, or 0 for an unknown type.
int weft_ifd_get_type_size(int type);

bool weft_ifd_get_entry(weft_ifd ifd, int index, weft_ifd_entry *entry);
bool weft_ifd_find_entry(weft_ifd ifd, int tag, weft_ifd_entry *entry);

// One value of an integer tag, or 0.
uint64_t weft_ifd_get_uint(weft_ifd ifd, int tag, int index);

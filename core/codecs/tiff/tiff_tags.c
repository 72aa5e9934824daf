#include "codecs/tiff/tiff_tags.h"

#include "metadata/exif_block.h"
#include "metadata/metadata.h"

#include <endian.h>
#include <inttypes.h>
#include <math.h>
#include <tiffio.h>

// A maker note is kept at its file offset up to this one; the gap before it is filled with zeros.
constexpr uint64_t MAX_PINNED_OFFSET = 128 << 10;
constexpr uint64_t BIGTIFF_HEADER_SIZE = 16;

// A larger value that weft does not interpret may hold image data, such as a raw image or layers.
constexpr uint64_t MAX_OPAQUE_SIZE = 64 << 10;

static int get_type_size(int type) {
    return weft_max(TIFFDataWidth(type), 1); // libtiff does not know the UTF-8 type
}

static weft_tiff_tag **find_link(weft_tiff_tags *tags, int id) {
    weft_tiff_tag **link = &tags->first;
    while (*link && (*link)->id < id)
        link = &(*link)->next;
    return link;
}

weft_tiff_tag *weft_tiff_find_tag(const weft_tiff_tags *tags, int id) {
    weft_tiff_tag *tag = tags->first;
    while (tag && tag->id != id)
        tag = tag->next;
    return tag;
}

void weft_tiff_remove_tag(weft_tiff_tags *tags, int id) {
    weft_tiff_tag **link = find_link(tags, id);
    if (*link && (*link)->id == id)
        *link = (*link)->next;
}

weft_tiff_tag *weft_tiff_set_tag(weft_tiff_tags *tags, int id, int type, weft_bytes value) {
    weft_tiff_remove_tag(tags, id);
    weft_tiff_tag **link = find_link(tags, id), *tag = WEFT_NEW(tags->arena, weft_tiff_tag, 1);
    if (!tag)
        return nullptr;
    *tag = (weft_tiff_tag){
        .next = *link, .id = id, .type = type, .value = value, .child.arena = tags->arena};
    return *link = tag;
}

void weft_tiff_set_text(weft_tiff_tags *tags, int id, const char *text) {
    if (text)
        weft_tiff_set_tag(tags, id, TIFF_ASCII, (weft_bytes){(uint8_t *)text, strlen(text) + 1});
}

void weft_tiff_copy_tag(weft_tiff_tags *tags, const weft_tiff_tag *tag) {
    weft_tiff_tag *copy = weft_tiff_set_tag(tags, tag->id, tag->type, tag->value);
    if (copy)
        copy->child = tag->child;
}

static void store_number(uint8_t *bytes, int type, double value) {
    if (type == TIFF_DOUBLE) {
        memcpy(bytes, &value, sizeof value);
    } else if (type == TIFF_RATIONAL) {
        uint32_t denominator = 1;
        while (denominator < 1000000000 && value * denominator < UINT32_MAX / 10.0 &&
               value * denominator != round(value * denominator))
            denominator *= 10;
        uint32_t numerator = (uint32_t)fmin(round(value * denominator), UINT32_MAX);
        memcpy(bytes, (uint32_t[]){numerator, denominator}, 8);
    } else {
        weft_store_uint(bytes, get_type_size(type), BYTE_ORDER == BIG_ENDIAN, (uint64_t)value);
    }
}

void weft_tiff_set_numbers(weft_tiff_tags *tags, int id, int type, int count,
                           const double *values) {
    size_t size = get_type_size(type);
    uint8_t *bytes = weft_arena_alloc(tags->arena, count, size);
    if (!bytes)
        return;
    for (int i = 0; i < count; i++)
        store_number(bytes + i * size, type, values[i]);
    weft_tiff_set_tag(tags, id, type, (weft_bytes){bytes, count * size});
}

size_t weft_tiff_count_values(const weft_tiff_tag *tag) {
    return tag ? tag->value.size / get_type_size(tag->type) : 0;
}

double weft_tiff_get_number(const weft_tiff_tag *tag, size_t index) {
    if (!tag || index >= weft_tiff_count_values(tag))
        return NAN;
    int size = get_type_size(tag->type);
    union {
        double real;
        uint32_t ratio[2];
    } number;
    memcpy(&number, tag->value.data + index * size, size);
    if (tag->type == TIFF_SHORT || tag->type == TIFF_LONG)
        return (double)weft_load_uint((uint8_t *)&number, size, BYTE_ORDER == BIG_ENDIAN);
    if (tag->type == TIFF_RATIONAL && number.ratio[1])
        return (double)number.ratio[0] / number.ratio[1];
    return tag->type == TIFF_DOUBLE ? number.real : NAN;
}

const char *weft_tiff_get_text(const weft_tiff_tags *tags, int id) {
    const weft_tiff_tag *tag = weft_tiff_find_tag(tags, id);
    weft_bytes text =
        tag && tag->value.size ? weft_bytes_copy(tags->arena, tag->value) : (weft_bytes){};
    return text.size ? (const char *)text.data : "";
}

void weft_tiff_convert_byte_order(uint8_t *values, size_t size, int type, bool is_big_endian) {
    size_t unit = type == TIFF_RATIONAL || type == TIFF_SRATIONAL ? 4 : get_type_size(type);
    if (unit == 1 || is_big_endian == (BYTE_ORDER == BIG_ENDIAN))
        return;
    tmsize_t count = (tmsize_t)(size / unit);
    if (unit == 2)
        TIFFSwabArrayOfShort((uint16_t *)values, count);
    else if (unit == 4)
        TIFFSwabArrayOfLong((uint32_t *)values, count);
    else
        TIFFSwabArrayOfLong8((uint64_t *)values, count);
}

static void load_maker_note(weft_tiff_tag_loader *loader, weft_tiff_tags *tags,
                            const weft_ifd_entry *entry, weft_bytes value) {
    // A shorter note can be stored inside its entry, and is too short to hold offsets.
    bool is_pinned = value.size > 8 && !weft_exif_is_relocatable_maker_note(value);
    if (is_pinned &&
        (entry->value_offset < BIGTIFF_HEADER_SIZE || entry->value_offset > MAX_PINNED_OFFSET)) {
        weft_loss_list_add(loader->losses, WEFT_LOSS_METADATA,
                           "a maker note that cannot be moved from offset %" PRIu64,
                           entry->value_offset);
        return;
    }
    weft_tiff_tag *tag = weft_tiff_set_tag(tags, entry->tag, TIFF_UNDEFINED, value);
    if (tag && is_pinned)
        tag->pinned_offset = entry->value_offset;
}

static void load_value(weft_tiff_tag_loader *loader, weft_tiff_tags *tags, weft_ifd ifd,
                       const weft_ifd_entry *entry) {
    bool is_opaque =
        weft_tiff_get_tag_role(entry->tag) == WEFT_ROLE_UNKNOWN && entry->type != TIFF_ASCII;
    bool is_pointer = entry->type == TIFF_IFD || entry->type == TIFF_IFD8;
    if (is_pointer || (is_opaque && entry->size > MAX_OPAQUE_SIZE)) {
        if (entry->tag == WEFT_TAG_MAKER_NOTE)
            weft_loss_list_add(loader->losses, WEFT_LOSS_CONTENT,
                               "a maker note of %" PRIu64 " bytes", entry->size);
        else
            weft_loss_list_add(loader->losses, WEFT_LOSS_CONTENT, "the %s of TIFF tag %d",
                               is_pointer ? "IFD" : "binary data", entry->tag);
        return;
    }
    // Classic TIFF has no 64-bit integers.
    if (!entry->type_size || !entry->value_offset || entry->type == TIFF_LONG8 ||
        entry->type == TIFF_SLONG8 || entry->size > WEFT_MAX_METADATA_SIZE - loader->loaded_size ||
        weft_tiff_find_tag(tags, entry->tag)) {
        weft_loss_list_add(loader->losses, WEFT_LOSS_METADATA,
                           "TIFF tag %d, which is invalid, repeated or too large", entry->tag);
        return;
    }
    loader->loaded_size += entry->size;
    weft_bytes value = weft_reader_load(ifd.file, entry->value_offset, entry->size, tags->arena);
    if (entry->tag == WEFT_TAG_MAKER_NOTE) {
        load_maker_note(loader, tags, entry, value);
        return;
    }
    weft_tiff_convert_byte_order((uint8_t *)value.data, value.size, entry->type, ifd.big_endian);
    weft_tiff_set_tag(tags, entry->tag, entry->type, value);
}

// Loads the IFD that the tag `id` of `parent` points to, once. Returns it, or an empty one.
static weft_ifd load_child(weft_tiff_tag_loader *loader, weft_tiff_tags *tags, weft_ifd parent,
                           int id) {
    weft_ifd ifd = weft_ifd_get_child(parent, id);
    if (!ifd.count || weft_tiff_find_tag(tags, id))
        return (weft_ifd){};
    weft_tiff_tag *pointer = weft_tiff_set_tag(tags, id, TIFF_LONG, (weft_bytes){});
    weft_ifd_entry entry;
    for (int i = 0; pointer && weft_ifd_get_entry(ifd, i, &entry); i++)
        if (entry.tag != TIFFTAG_INTEROPERABILITYIFD)
            load_value(loader, &pointer->child, ifd, &entry);
    return ifd;
}

void weft_tiff_load_tag(weft_tiff_tag_loader *loader, weft_tiff_tags *tags, weft_ifd ifd,
                        const weft_ifd_entry *entry) {
    if (entry->tag != TIFFTAG_EXIFIFD && entry->tag != TIFFTAG_GPSIFD) {
        load_value(loader, tags, ifd, entry);
        return;
    }
    weft_ifd child = load_child(loader, tags, ifd, entry->tag);
    weft_tiff_tag *pointer = weft_tiff_find_tag(tags, entry->tag);
    if (pointer && child.count)
        load_child(loader, &pointer->child, child, TIFFTAG_INTEROPERABILITYIFD);
    if (pointer && !pointer->child.first)
        weft_tiff_remove_tag(tags, entry->tag);
}

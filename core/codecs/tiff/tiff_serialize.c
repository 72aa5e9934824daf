#include "codecs/tiff/tiff_tags.h"

#include <sys/param.h>

typedef struct serializer {
    weft_string_buffer file;
    bool is_big_endian;
    int offset_size;             // 4, or 8 in a BigTIFF
    size_t next_offset;          // where the next allocation is tried
    const weft_tiff_tag *pinned; // the tag whose value has a fixed offset, or nullptr
} serializer;

// Writes at any offset, extending the file with zeros.
static void write_bytes(serializer *output, size_t offset, weft_bytes bytes) {
    static const char zeros[256];
    size_t end = offset + bytes.size;
    while (output->file.length < end && !output->file.failed) {
        weft_string_buffer_append(&output->file, zeros,
                                  MIN(end - output->file.length, sizeof zeros));
    }
    if (!output->file.failed && bytes.size)
        memcpy(output->file.data + offset, bytes.data, bytes.size);
}

static void write_uint(serializer *output, size_t offset, int size, uint64_t value) {
    uint8_t bytes[8];
    weft_store_uint(bytes, size, output->is_big_endian, value);
    write_bytes(output, offset, (weft_bytes){bytes, size});
}

// Returns a word-aligned offset for `size` bytes that do not overlap the pinned value.
static size_t allocate_range(serializer *output, size_t size) {
    const weft_tiff_tag *pinned = output->pinned;
    size_t offset = roundup(output->next_offset, 2);
    size_t pinned_end = pinned ? pinned->pinned_offset + pinned->value.size : 0;
    if (pinned && offset < pinned_end && offset + size > pinned->pinned_offset)
        offset = roundup(pinned_end, 2);
    output->next_offset = offset + size;
    return offset;
}

static void write_value(serializer *output, weft_arena *arena, weft_tiff_tag *tag,
                        size_t field_offset) {
    tag->value_offset = field_offset;
    if (tag->value.size > (size_t)output->offset_size) {
        tag->value_offset =
            tag == output->pinned ? tag->pinned_offset : allocate_range(output, tag->value.size);
        write_uint(output, field_offset, output->offset_size, tag->value_offset);
    }
    weft_bytes value = tag->value.size ? weft_bytes_copy(arena, tag->value) : tag->value;
    weft_tiff_convert_byte_order((uint8_t *)value.data, value.size, tag->type,
                                 output->is_big_endian);
    write_bytes(output, tag->value_offset, value);
}

// Returns the offset of the IFD.
static size_t write_ifd(serializer *output, weft_tiff_tags *tags) {
    int offset_size = output->offset_size, count_size = offset_size == 8 ? 8 : 2;
    size_t entry_size = 4 + 2 * (size_t)offset_size, count = 0;
    for (const weft_tiff_tag *tag = tags->first; tag; tag = tag->next)
        count++;
    size_t offset = allocate_range(output, count_size + count * entry_size + offset_size);
    size_t entry = offset + count_size;
    write_uint(output, offset, count_size, count);
    for (weft_tiff_tag *tag = tags->first; tag; tag = tag->next, entry += entry_size) {
        size_t field = entry + 4 + offset_size;
        bool is_pointer = tag->child.first;
        write_uint(output, entry, 2, tag->id);
        write_uint(output, entry + 2, 2, is_pointer && offset_size == 8 ? TIFF_IFD8 : tag->type);
        write_uint(output, entry + 4, offset_size, is_pointer ? 1 : weft_tiff_count_values(tag));
        if (is_pointer)
            write_uint(output, field, offset_size, write_ifd(output, &tag->child));
        else
            write_value(output, tags->arena, tag, field);
    }
    write_uint(output, entry, offset_size, 0); // there is no next IFD
    return offset;
}

weft_bytes weft_tiff_serialize(weft_tiff_tags *tags, bool is_big_endian, bool is_bigtiff) {
    const weft_tiff_tag *exif = weft_tiff_find_tag(tags, TIFFTAG_EXIFIFD);
    const weft_tiff_tag *note =
        exif ? weft_tiff_find_tag(&exif->child, WEFT_TAG_MAKER_NOTE) : nullptr;
    int offset_size = is_bigtiff ? 8 : 4;
    serializer output = {.is_big_endian = is_big_endian,
                         .offset_size = offset_size,
                         .next_offset = 2 * (size_t)offset_size,
                         .pinned = note && note->pinned_offset ? note : nullptr};
    write_uint(&output, 0, 2, is_big_endian ? TIFF_BIGENDIAN : TIFF_LITTLEENDIAN);
    write_uint(&output, 2, 2, is_bigtiff ? TIFF_VERSION_BIG : TIFF_VERSION_CLASSIC);
    if (is_bigtiff)
        write_uint(&output, 4, 2, offset_size);
    write_uint(&output, offset_size, offset_size, write_ifd(&output, tags));
    return weft_bytes_from_string_buffer(tags->arena, &output.file);
}

#include "metadata/ifd.h"

constexpr int MAX_ENTRIES = 1024;

static uint64_t read_uint(weft_ifd ifd, uint64_t offset, int size) {
    uint8_t bytes[8];
    if (weft_reader_copy(ifd.file, offset, bytes, size) < (size_t)size)
        return 0;
    return weft_load_uint(bytes, size, ifd.big_endian);
}

static int get_count_size(weft_ifd ifd) {
    return ifd.offset_size == 8 ? 8 : 2;
}

static uint64_t get_entry_offset(weft_ifd ifd, int index) {
    return ifd.offset + get_count_size(ifd) + (uint64_t)index * (4 + 2 * ifd.offset_size);
}

weft_ifd weft_ifd_get_at(weft_ifd ifd, uint64_t offset) {
    uint64_t count = offset >= 8 ? read_uint(ifd, offset, get_count_size(ifd)) : 0;
    ifd.offset = offset;
    ifd.count = count <= MAX_ENTRIES ? (int)count : 0;
    if (get_entry_offset(ifd, ifd.count) > ifd.file->size)
        ifd.count = 0;
    return ifd;
}

weft_ifd weft_ifd_get_first(weft_reader *file) {
    weft_ifd ifd = {.file = file};
    ifd.big_endian = read_uint(ifd, 0, 1) == 'M';
    uint64_t version = read_uint(ifd, 2, 2);
    ifd.offset_size = version == 43 ? 8 : 4;
    return version == 42 || version == 43
               ? weft_ifd_get_at(ifd, read_uint(ifd, ifd.offset_size, ifd.offset_size))
               : ifd;
}

uint64_t weft_ifd_get_link_offset(weft_ifd ifd) {
    return get_entry_offset(ifd, ifd.count);
}

weft_ifd weft_ifd_get_next(weft_ifd ifd) {
    return weft_ifd_get_at(
        ifd, ifd.count ? read_uint(ifd, weft_ifd_get_link_offset(ifd), ifd.offset_size) : 0);
}

weft_ifd weft_ifd_get_child(weft_ifd ifd, int tag) {
    return weft_ifd_get_at(ifd, weft_ifd_get_uint(ifd, tag, 0));
}

int weft_ifd_get_type_size(int type) {
    static const uint8_t sizes[] = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
    return type < WEFT_ARRAY_LENGTH(sizes) ? sizes[type] : type == WEFT_IFD_UTF8;
}

bool weft_ifd_get_entry(weft_ifd ifd, int index, weft_ifd_entry *entry) {
    if (index >= ifd.count)
        return false;
    entry->offset = get_entry_offset(ifd, index);
    entry->tag = (int)read_uint(ifd, entry->offset, 2);
    entry->type = (int)read_uint(ifd, entry->offset + 2, 2);
    entry->type_size = weft_ifd_get_type_size(entry->type);
    entry->size =
        (uint64_t)entry->type_size * (uint32_t)read_uint(ifd, entry->offset + 4, ifd.offset_size);
    entry->value_offset = entry->offset + 4 + ifd.offset_size;
    if (entry->size > (uint64_t)ifd.offset_size)
        entry->value_offset = read_uint(ifd, entry->value_offset, ifd.offset_size);
    if (entry->value_offset > ifd.file->size || entry->size > ifd.file->size - entry->value_offset)
        entry->value_offset = entry->size = 0;
    return true;
}

bool weft_ifd_find_entry(weft_ifd ifd, int tag, weft_ifd_entry *entry) {
    for (int i = 0; i < ifd.count; i++)
        if (read_uint(ifd, get_entry_offset(ifd, i), 2) == (uint64_t)tag)
            return weft_ifd_get_entry(ifd, i, entry);
    return false;
}

uint64_t weft_ifd_get_uint(weft_ifd ifd, int tag, int index) {
    weft_ifd_entry entry;
    if (!weft_ifd_find_entry(ifd, tag, &entry) || (uint64_t)index * entry.type_size >= entry.size)
        return 0;
    return read_uint(ifd, entry.value_offset + (uint64_t)index * entry.type_size, entry.type_size);
}

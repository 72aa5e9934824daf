// Parsing and editing of EXIF blocks.
#include "metadata/exif_block.h"

#include <math.h>

static weft_exif_directory *get_directory(const weft_exif_block *block, weft_exif_tag tag) {
    return (weft_exif_directory *)&block->directories[tag >> 16];
}

static void insert_entry(weft_exif_block *block, int index, weft_exif_entry entry) {
    weft_exif_directory *directory = get_directory(block, entry.tag);
    if (directory->count == directory->capacity) {
        int capacity = 2 * directory->capacity + 16;
        weft_exif_entry *entries = WEFT_NEW(block->arena, weft_exif_entry, capacity);
        if (!entries)
            return;
        if (directory->count)
            memcpy(entries, directory->entries, directory->count * sizeof entry);
        directory->entries = entries;
        directory->capacity = capacity;
    }
    memmove(directory->entries + index + 1, directory->entries + index,
            (directory->count++ - index) * sizeof entry);
    directory->entries[index] = entry;
}

// `size_budget` bounds the total size of values, which a damaged block may overlap many times.
static void parse_directory(weft_exif_block *block, uint32_t index, weft_ifd ifd,
                            size_t *size_budget, weft_loss_list *losses) {
    weft_exif_directory *directory = &block->directories[index];
    weft_bytes exif = ifd.file->window;
    if (!ifd.count && ifd.offset && ifd.offset + 2 <= exif.size &&
        weft_load_big_endian(exif.data + ifd.offset, 2))
        weft_loss_list_add(losses, WEFT_LOSS_METADATA, "a damaged EXIF directory at offset %zu",
                           (size_t)ifd.offset);
    directory->source_offset = ifd.offset;
    directory->source_count = ifd.count;
    weft_ifd_entry source;
    for (int i = 0; weft_ifd_get_entry(ifd, i, &source); i++) {
        if (!source.type_size || !source.value_offset || source.size > *size_budget) {
            if (source.tag || source.type) // zeroed entries are padding
                weft_loss_list_add(losses, WEFT_LOSS_METADATA, "the damaged EXIF tag 0x%04X",
                                   source.tag);
            continue;
        }
        *size_budget -= source.size;
        insert_entry(block, directory->count,
                     (weft_exif_entry){.tag = index << 16 | source.tag,
                                       .type = source.type,
                                       .value = {exif.data + source.value_offset, source.size},
                                       .value_offset = source.size > 4 ? source.value_offset : 0});
    }
}

weft_exif_block weft_exif_block_parse(weft_arena *arena, weft_bytes exif, weft_loss_list *losses) {
    weft_exif_block block = {.arena = arena};
    if (!exif.size)
        return block;
    weft_reader reader = weft_reader_from_bytes(exif);
    weft_ifd primary = weft_ifd_get_first(&reader);
    if (!primary.offset || primary.offset_size != 4) {
        weft_loss_list_add(losses, WEFT_LOSS_METADATA, "a damaged EXIF block of %zu bytes",
                           exif.size);
        return block;
    }
    weft_ifd photo = weft_ifd_get_child(primary, WEFT_EXIF_PHOTO_POINTER);
    const weft_ifd ifds[] = {primary, photo, weft_ifd_get_child(primary, WEFT_EXIF_GPS_POINTER),
                             weft_ifd_get_child(photo, (uint16_t)WEFT_EXIF_INTEROP_POINTER)};
    block.big_endian = primary.big_endian;
    size_t size_budget = 4 * exif.size;
    for (int i = 0; i < WEFT_EXIF_DIRECTORY_COUNT; i++)
        parse_directory(&block, i, ifds[i], &size_budget, losses);
    return block;
}

bool weft_exif_block_is_empty(const weft_exif_block *block) {
    for (int i = 0; i < WEFT_EXIF_DIRECTORY_COUNT; i++)
        if (block->directories[i].count)
            return false;
    return true;
}

weft_exif_entry *weft_exif_block_find(const weft_exif_block *block, weft_exif_tag tag) {
    const weft_exif_directory *directory = get_directory(block, tag);
    for (int i = 0; i < directory->count; i++)
        if (directory->entries[i].tag == tag)
            return &directory->entries[i];
    return nullptr;
}

weft_bytes weft_exif_block_get_bytes(const weft_exif_block *block, weft_exif_tag tag) {
    const weft_exif_entry *entry = weft_exif_block_find(block, tag);
    return entry ? entry->value : (weft_bytes){};
}

size_t weft_exif_block_get_numbers(const weft_exif_block *block, weft_exif_tag tag, double *values,
                                   size_t capacity) {
    const weft_exif_entry *entry = weft_exif_block_find(block, tag);
    if (!entry || (entry->type != WEFT_IFD_SHORT && entry->type != WEFT_IFD_LONG &&
                   entry->type != WEFT_IFD_SLONG && entry->type != WEFT_IFD_RATIONAL))
        return 0;
    int size = weft_ifd_get_type_size(entry->type);
    size_t count = entry->value.size / size;
    for (size_t i = 0; i < count && i < capacity; i++) {
        const uint8_t *bytes = entry->value.data + i * size;
        double denominator = size == 8 ? weft_load_uint(bytes + 4, 4, block->big_endian) : 1;
        values[i] = denominator
                        ? weft_load_uint(bytes, weft_min(size, 4), block->big_endian) / denominator
                        : 0;
    }
    return count;
}

double weft_exif_block_get_number(const weft_exif_block *block, weft_exif_tag tag) {
    double value = 0;
    weft_exif_block_get_numbers(block, tag, &value, 1);
    return value;
}

void weft_exif_block_set_bytes(weft_exif_block *block, weft_exif_tag tag, int type,
                               weft_bytes value) {
    weft_exif_entry entry = {tag, type, weft_bytes_copy(block->arena, value), 0};
    weft_exif_block_remove(block, tag);
    const weft_exif_directory *directory = get_directory(block, tag);
    int index = 0;
    while (index < directory->count && directory->entries[index].tag < tag)
        index++;
    insert_entry(block, index, entry);
}

void weft_exif_block_set_numbers(weft_exif_block *block, weft_exif_tag tag, int type,
                                 const double *values, size_t count) {
    constexpr size_t MAX_COUNT = 4;
    constexpr double MAX_DENOMINATOR = 1e6;
    double current[MAX_COUNT] = {};
    bool is_unchanged = weft_exif_block_get_numbers(block, tag, current, MAX_COUNT) == count;
    for (size_t i = 0; i < count; i++) {
        is_unchanged &= current[i] == values[i];
        if (type == WEFT_IFD_SHORT && values[i] > UINT16_MAX)
            type = WEFT_IFD_LONG;
    }
    if (is_unchanged)
        return;
    uint8_t bytes[MAX_COUNT * 8];
    int size = weft_ifd_get_type_size(type);
    for (size_t i = 0; i < count; i++) {
        double value = fmin(fmax(values[i], 0), UINT32_MAX), denominator = 1;
        if (type == WEFT_IFD_RATIONAL) {
            while (denominator < MAX_DENOMINATOR && value * denominator * 10 < UINT32_MAX &&
                   fabs(remainder(value * denominator, 1)) > 1e-6)
                denominator *= 10;
            weft_store_uint(bytes + i * size + 4, 4, block->big_endian, (uint32_t)denominator);
        }
        weft_store_uint(bytes + i * size, weft_min(size, 4), block->big_endian,
                        llround(value * denominator));
    }
    weft_exif_block_set_bytes(block, tag, type, (weft_bytes){bytes, count * size});
}

bool weft_exif_block_remove(weft_exif_block *block, weft_exif_tag tag) {
    weft_exif_directory *directory = get_directory(block, tag);
    int source_count = directory->count;
    directory->count = 0;
    for (int i = 0; i < source_count; i++)
        if (directory->entries[i].tag != tag)
            directory->entries[directory->count++] = directory->entries[i];
    return directory->count < source_count;
}

// Serialization of EXIF blocks.
#include "metadata/exif_block.h"

#include <sys/param.h>

constexpr size_t HEADER_SIZE = 8;
constexpr size_t ENTRY_SIZE = 12;
constexpr size_t INLINE_SIZE = 4;

static const uint32_t pointer_tags[WEFT_EXIF_DIRECTORY_COUNT] = {
    [WEFT_EXIF_PHOTO_IFD] = WEFT_EXIF_PHOTO_POINTER,
    [WEFT_EXIF_GPS_IFD] = WEFT_EXIF_GPS_POINTER,
    [WEFT_EXIF_INTEROP_IFD] = WEFT_EXIF_INTEROP_POINTER,
};

typedef struct serializer {
    weft_exif_block *block;
    uint8_t *output;           // nullptr while the size is measured
    size_t gap_start, gap_end; // unused bytes before the first retained offset
    size_t size;
    size_t directory_offsets[WEFT_EXIF_DIRECTORY_COUNT];
} serializer;

static size_t get_directory_size(int entry_count) {
    return 2 + entry_count * ENTRY_SIZE + 4;
}

static bool keeps_offset(const weft_exif_directory *directory) {
    return directory->count && directory->count <= directory->source_count;
}

// Sets the size and the gap from everything that keeps its offset.
static void reserve_retained_ranges(serializer *self) {
    self->size = MAX(self->block->background.size, HEADER_SIZE);
    self->gap_start = HEADER_SIZE;
    self->gap_end = self->block->background.size ? 0 : SIZE_MAX;
    for (int i = 0; i < WEFT_EXIF_DIRECTORY_COUNT; i++) {
        const weft_exif_directory *directory = &self->block->directories[i];
        for (int j = -1; j < directory->count; j++) {
            size_t offset = j >= 0                    ? directory->entries[j].value_offset
                            : keeps_offset(directory) ? directory->source_offset
                                                      : 0;
            size_t size =
                j >= 0 ? directory->entries[j].value.size : get_directory_size(directory->count);
            if (offset) {
                self->size = MAX(self->size, offset + size);
                self->gap_end = MIN(self->gap_end, offset);
            }
        }
    }
    self->gap_end = MIN(self->gap_end, self->size);
}

// Returns the even offset of `size` unused bytes.
static size_t allocate_range(serializer *self, size_t size) {
    size_t *cursor = self->gap_start + size + 1 <= self->gap_end ? &self->gap_start : &self->size;
    size_t offset = *cursor + *cursor % 2;
    *cursor = offset + size;
    return offset;
}

static void write_uint(const serializer *self, size_t offset, int size, size_t value) {
    if (self->output)
        weft_store_uint(self->output + offset, size, self->block->big_endian, value);
}

static void write_entry(serializer *self, size_t offset, const weft_exif_entry *entry) {
    size_t size = entry->value.size, value_offset = offset + 8;
    if (size > INLINE_SIZE)
        value_offset = entry->value_offset ? entry->value_offset : allocate_range(self, size);
    write_uint(self, offset, 2, entry->tag);
    write_uint(self, offset + 2, 2, entry->type);
    write_uint(self, offset + 4, 4, size / weft_ifd_get_type_size(entry->type));
    write_uint(self, offset + 8, 4, size > INLINE_SIZE ? value_offset : 0);
    if (self->output && size)
        memcpy(self->output + value_offset, entry->value.data, size);
    for (int i = WEFT_EXIF_PHOTO_IFD; i < WEFT_EXIF_DIRECTORY_COUNT; i++)
        if (entry->tag == pointer_tags[i])
            write_uint(self, offset + 8, 4, self->directory_offsets[i]);
}

// Returns the size of the block, and writes it unless `output` is nullptr.
static size_t write_block(weft_exif_block *block, uint8_t *output) {
    serializer self = {.block = block, .output = output};
    reserve_retained_ranges(&self);
    if (output && block->background.size)
        memcpy(output, block->background.data, block->background.size);
    for (int i = 0; i < WEFT_EXIF_DIRECTORY_COUNT; i++) {
        const weft_exif_directory *directory = &block->directories[i];
        if (directory->count)
            self.directory_offsets[i] =
                keeps_offset(directory)
                    ? directory->source_offset
                    : allocate_range(&self, get_directory_size(directory->count));
    }
    // The pointers to next directories come first: a source that omits them has values there.
    for (int i = 0; i < WEFT_EXIF_DIRECTORY_COUNT; i++)
        if (block->directories[i].count)
            write_uint(&self,
                       self.directory_offsets[i] + 2 + block->directories[i].count * ENTRY_SIZE, 4,
                       0);
    for (int i = 0; i < WEFT_EXIF_DIRECTORY_COUNT; i++) {
        const weft_exif_directory *directory = &block->directories[i];
        if (directory->count)
            write_uint(&self, self.directory_offsets[i], 2, directory->count);
        for (int j = 0; j < directory->count; j++)
            write_entry(&self, self.directory_offsets[i] + 2 + j * ENTRY_SIZE,
                        &directory->entries[j]);
    }
    write_uint(&self, 0, 2, block->big_endian ? 0x4D4D : 0x4949);
    write_uint(&self, 2, 2, 42);
    write_uint(&self, 4, 4, self.directory_offsets[WEFT_EXIF_PRIMARY_IFD]);
    return self.size;
}

// Gives each directory that has entries a pointer entry, whose value write_entry fills in.
static void update_pointer_entries(weft_exif_block *block) {
    for (int i = WEFT_EXIF_DIRECTORY_COUNT - 1; i >= WEFT_EXIF_PHOTO_IFD; i--) {
        if (block->directories[i].count)
            weft_exif_block_set_bytes(block, pointer_tags[i], WEFT_IFD_LONG,
                                      WEFT_LITERAL("\0\0\0\0"));
        else
            weft_exif_block_remove(block, pointer_tags[i]);
    }
}

bool weft_exif_is_relocatable_maker_note(weft_bytes maker_note) {
    return weft_bytes_consume_prefix(&maker_note, WEFT_LITERAL("Nikon\0\2")) ||
           weft_bytes_consume_prefix(&maker_note, WEFT_LITERAL("Apple iOS\0")) ||
           weft_bytes_consume_prefix(&maker_note, WEFT_LITERAL("FUJIFILM")) ||
           weft_bytes_consume_prefix(&maker_note, WEFT_LITERAL("PENTAX \0")) ||
           weft_bytes_consume_prefix(&maker_note, WEFT_LITERAL("OLYMPUS\0")) ||
           weft_bytes_consume_prefix(&maker_note, WEFT_LITERAL("OM SYSTEM\0"));
}

static void drop_tag(weft_exif_block *block, weft_exif_tag tag, size_t max_size,
                     weft_loss_list *losses) {
    weft_loss_list_add(losses, WEFT_LOSS_METADATA,
                       "%s 0x%04X of %zu bytes, past the format's limit of %zu bytes of EXIF",
                       tag == WEFT_EXIF_MAKER_NOTE ? "the maker note, tag" : "the EXIF tag",
                       tag & 0xFFFF, weft_exif_block_get_bytes(block, tag).size, max_size);
    weft_exif_block_remove(block, tag);
}

// Discards the background and every source offset, except that of a maker note that needs it.
static void compact_block(weft_exif_block *block, size_t max_size, weft_loss_list *losses) {
    block->background = (weft_bytes){};
    for (int i = 0; i < WEFT_EXIF_DIRECTORY_COUNT; i++) {
        weft_exif_directory *directory = &block->directories[i];
        directory->source_count = 0;
        for (int j = 0; j < directory->count; j++) {
            weft_exif_entry *entry = &directory->entries[j];
            if (entry->tag != WEFT_EXIF_MAKER_NOTE ||
                weft_exif_is_relocatable_maker_note(entry->value))
                entry->value_offset = 0;
        }
    }
    const weft_exif_entry *maker_note = weft_exif_block_find(block, WEFT_EXIF_MAKER_NOTE);
    if (maker_note && maker_note->value_offset + maker_note->value.size > max_size)
        drop_tag(block, WEFT_EXIF_MAKER_NOTE, max_size, losses);
    if (weft_exif_block_find(block, WEFT_EXIF_SUB_IFDS)) // it points into the background
        drop_tag(block, WEFT_EXIF_SUB_IFDS, max_size, losses);
}

// Attribution ranks below every other value that has an offset, so that it is dropped last.
static const weft_exif_entry *find_largest_entry(const weft_exif_block *block) {
    const weft_exif_entry *largest = nullptr;
    size_t max_rank = 0;
    for (int i = 0; i < WEFT_EXIF_DIRECTORY_COUNT; i++) {
        for (int j = 0; j < block->directories[i].count; j++) {
            const weft_exif_entry *entry = &block->directories[i].entries[j];
            bool is_attribution =
                entry->tag == WEFT_EXIF_ARTIST || entry->tag == WEFT_EXIF_COPYRIGHT;
            size_t rank = is_attribution ? INLINE_SIZE + 1 : entry->value.size;
            if (!largest || rank > max_rank) {
                largest = entry;
                max_rank = rank;
            }
        }
    }
    return largest;
}

weft_bytes weft_exif_block_serialize(weft_exif_block *block, size_t max_size,
                                     weft_loss_list *losses) {
    update_pointer_entries(block);
    if (max_size && write_block(block, nullptr) > max_size) {
        compact_block(block, max_size, losses);
        const weft_exif_entry *largest;
        while (write_block(block, nullptr) > max_size && (largest = find_largest_entry(block)))
            drop_tag(block, largest->tag, max_size, losses);
        update_pointer_entries(block);
    }
    if (weft_exif_block_is_empty(block))
        return (weft_bytes){};
    uint8_t *output = WEFT_NEW(block->arena, uint8_t, write_block(block, nullptr));
    return (weft_bytes){output, output ? write_block(block, output) : 0};
}

// Finds the bytes of a TIFF file that nothing refers to.
#include "codecs/tiff/tiff_images.h"
#include "codecs/tiff/tiff_tags.h"
#include "codecs/trailer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

// Alignment, or the leader and trailer that GDAL puts around each tile.
constexpr uint64_t MAX_PADDING_SIZE = 16;
constexpr size_t MAX_RANGE_COUNT = 1 << 20;

typedef struct byte_range {
    uint64_t start, end;
} byte_range;

typedef struct coverage {
    weft_reader *file;
    weft_string_buffer ranges; // an array of byte_range
    // Each range takes at least 4 bytes of a valid file. In others, tables may be shared.
    uint64_t remaining_budget;
} coverage;

static void add_range(coverage *covered, uint64_t start, uint64_t size) {
    if (!covered->remaining_budget)
        return;
    covered->remaining_budget--;
    if (start >= covered->file->size)
        return;
    byte_range range = {start, start + MIN(size, covered->file->size - start)};
    size_t count = covered->ranges.length / sizeof range;
    byte_range *last = count ? (byte_range *)covered->ranges.data + count - 1 : nullptr;
    if (last && start >= last->start && start <= last->end + MAX_PADDING_SIZE)
        last->end = MAX(last->end, range.end);
    else if (count < MAX_RANGE_COUNT)
        weft_string_buffer_append(&covered->ranges, &range, sizeof range);
}

static void add_ifd(coverage *covered, weft_ifd ifd) {
    if (ifd.count)
        add_range(covered, ifd.offset,
                  weft_ifd_get_link_offset(ifd) + ifd.offset_size - ifd.offset);
    weft_ifd_entry entry;
    for (int i = 0; covered->remaining_budget && weft_ifd_get_entry(ifd, i, &entry); i++)
        add_range(covered, entry.value_offset, entry.size);
}

// Adds the ranges that two parallel arrays give, each cut to `max_size` bytes.
static void add_segments(coverage *covered, weft_ifd ifd, int offset_tag, int size_tag,
                         uint64_t max_size) {
    constexpr size_t CHUNK_LENGTH = 1024;
    weft_ifd_entry offsets, sizes;
    if (!weft_ifd_find_entry(ifd, offset_tag, &offsets) || !offsets.size ||
        !weft_ifd_find_entry(ifd, size_tag, &sizes) || !sizes.size)
        return;
    uint64_t count = MIN(offsets.size / offsets.type_size, sizes.size / sizes.type_size);
    for (uint64_t first = 0; first < count && covered->remaining_budget; first += CHUNK_LENGTH) {
        uint8_t offset_bytes[CHUNK_LENGTH * 8] = {}, size_bytes[CHUNK_LENGTH * 8] = {};
        size_t length = MIN(CHUNK_LENGTH, count - first);
        weft_reader_copy(ifd.file, offsets.value_offset + first * offsets.type_size, offset_bytes,
                         length * offsets.type_size);
        weft_reader_copy(ifd.file, sizes.value_offset + first * sizes.type_size, size_bytes,
                         length * sizes.type_size);
        for (size_t i = 0; i < length; i++) {
            uint64_t size =
                weft_load_uint(size_bytes + i * sizes.type_size, sizes.type_size, ifd.big_endian);
            add_range(covered,
                      weft_load_uint(offset_bytes + i * offsets.type_size, offsets.type_size,
                                     ifd.big_endian),
                      MIN(size, max_size));
        }
    }
}

// An upper bound of what the rows of one strip occupy, if the image is uncompressed.
static uint64_t get_max_strip_size(const weft_tiff_image *image) {
    weft_ifd ifd = image->ifd;
    if (weft_ifd_get_uint(ifd, TIFFTAG_COMPRESSION, 0) > COMPRESSION_NONE ||
        MAX(image->width, image->height) > WEFT_MAX_DIMENSION)
        return UINT64_MAX;
    uint64_t bits = (uint8_t)weft_ifd_get_uint(ifd, TIFFTAG_BITSPERSAMPLE, 0);
    uint64_t samples = (uint16_t)weft_ifd_get_uint(ifd, TIFFTAG_SAMPLESPERPIXEL, 0);
    return howmany(image->width * MAX(bits, 1) * MAX(samples, 1), 8) * image->height;
}

static void add_image(coverage *covered, const weft_tiff_image *image) {
    weft_ifd ifd = image->ifd, exif = weft_ifd_get_child(ifd, TIFFTAG_EXIFIFD);
    add_ifd(covered, ifd);
    add_ifd(covered, exif);
    add_ifd(covered, weft_ifd_get_child(exif, TIFFTAG_INTEROPERABILITYIFD));
    add_ifd(covered, weft_ifd_get_child(ifd, TIFFTAG_GPSIFD));
    add_segments(covered, ifd, TIFFTAG_STRIPOFFSETS, TIFFTAG_STRIPBYTECOUNTS,
                 get_max_strip_size(image));
    add_segments(covered, ifd, TIFFTAG_TILEOFFSETS, TIFFTAG_TILEBYTECOUNTS, UINT64_MAX);
    add_segments(covered, ifd, TIFFTAG_JPEGIFOFFSET, TIFFTAG_JPEGIFBYTECOUNT, UINT64_MAX);
    add_segments(covered, ifd, TIFFTAG_FREEOFFSETS, TIFFTAG_FREEBYTECOUNTS, UINT64_MAX);
}

// In a cloud-optimized GeoTIFF, a text after the header describes the order of the file's parts.
static void add_header(coverage *covered, uint64_t header_size) {
    char line[sizeof "GDAL_STRUCTURAL_METADATA_SIZE=000000 bytes\n"] = {};
    weft_bytes text = {(uint8_t *)line,
                       weft_reader_copy(covered->file, header_size, line, sizeof line - 1)};
    if (weft_bytes_consume_prefix(&text, WEFT_LITERAL("GDAL_STRUCTURAL_METADATA_SIZE=")) &&
        text.size)
        header_size += sizeof line - 1 + strtoul((const char *)text.data, nullptr, 10) % 4096;
    add_range(covered, 0, header_size);
}

static int compare_starts(const void *left, const void *right) {
    const byte_range *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

void weft_tiff_find_unreferenced_bytes(const weft_tiff_images *images, weft_arena *arena,
                                       weft_loss_list *losses) {
    weft_reader *file = images->main->ifd.file;
    coverage covered = {.file = file, .remaining_budget = file->size / 4 + 16};
    add_header(&covered, 2 * (uint64_t)images->main->ifd.offset_size);
    for (const weft_tiff_image *image = images->first; image; image = image->next)
        add_image(&covered, image);
    weft_string_buffer_append(&covered.ranges, &(byte_range){file->size, file->size},
                              sizeof(byte_range));
    arena->failed |= covered.ranges.failed;

    byte_range *ranges = (byte_range *)covered.ranges.data;
    size_t count = covered.ranges.failed ? 0 : covered.ranges.length / sizeof *ranges;
    uint64_t covered_end = 0, unreferenced_size = 0, first_offset = 0;
    if (count)
        qsort(ranges, count, sizeof *ranges, compare_starts);
    for (size_t i = 0; i < count; i++) {
        byte_range gap = {covered_end, MAX(covered_end, ranges[i].start)};
        if (gap.end - gap.start > MAX_PADDING_SIZE && !weft_is_padding(file, gap.start, gap.end)) {
            first_offset = unreferenced_size ? first_offset : gap.start;
            unreferenced_size += gap.end - gap.start;
        }
        covered_end = MAX(covered_end, ranges[i].end);
    }
    weft_string_buffer_free(&covered.ranges);
    if (unreferenced_size)
        weft_loss_list_add(losses, WEFT_LOSS_CONTENT,
                           "%" PRIu64 " bytes that no TIFF tag refers to, from offset %" PRIu64,
                           unreferenced_size, first_offset);
}

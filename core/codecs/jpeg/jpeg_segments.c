// libjpeg's own list of saved segments has no file offsets, which the MPF index needs, and takes
// quadratic time to build.
#include "codecs/jpeg/jpeg_segments.h"

#include "codecs/trailer.h"
#include "metadata/ifd.h"

#include <inttypes.h>
#include <stdlib.h>

static constexpr int MAX_SEGMENT_COUNT = 4096;
enum { TEM = 0x01, SOF3 = 0xC3, SOF11 = 0xCB, SOI = 0xD8, APP15 = JPEG_APP0 + 15 };

// Moves `offset` past the next marker and returns it, or 0 if there is none before `end`.
static int find_marker(weft_decoder *decoder, uint64_t *offset, uint64_t end) {
    for (uint64_t start = *offset; *offset < end; ++*offset) {
        uint8_t bytes[2];
        if (weft_reader_copy(&decoder->reader, *offset, bytes, 2) < 2)
            break;
        if (bytes[0] != 0xFF || bytes[1] == 0x00 || bytes[1] == 0xFF)
            continue;
        if (!weft_is_padding(&decoder->reader, start, *offset))
            weft_loss_list_add(&decoder->losses, WEFT_LOSS_CONTENT,
                               "%" PRIu64 " bytes between segments", *offset - start);
        *offset += 2;
        return bytes[1];
    }
    return 0;
}

weft_status weft_jpeg_load_segments(weft_decoder *decoder, uint64_t scan_offset,
                                    weft_jpeg_header *header, weft_error *error) {
    weft_jpeg_segment **link = &header->segments;
    int segment_count = 0, marker;
    size_t total_size = 0;
    for (uint64_t offset = 0; (marker = find_marker(decoder, &offset, scan_offset));) {
        if (marker == TEM || (marker >= JPEG_RST0 && marker <= SOI)) // these have no length
            continue;
        uint8_t length[2] = {};
        weft_reader_copy(&decoder->reader, offset, length, sizeof length);
        size_t size = weft_max((int)weft_load_big_endian(length, 2), 2) - 2;
        uint64_t contents_offset = offset + sizeof length;
        offset = contents_offset + size;
        header->is_lossless |= marker == SOF3 || marker == SOF11;
        if (marker != JPEG_COM && (marker < JPEG_APP0 || marker > APP15))
            continue;
        if (++segment_count > MAX_SEGMENT_COUNT)
            return weft_fail(error, WEFT_ERROR_LIMIT,
                             "the JPEG file has too many metadata segments: over %d",
                             MAX_SEGMENT_COUNT);
        total_size += size;
        if (total_size > WEFT_MAX_METADATA_SIZE)
            return weft_fail_metadata_size(error);
        weft_jpeg_segment *segment = WEFT_NEW(&decoder->arena, weft_jpeg_segment, 1);
        if (!segment)
            return weft_fail_memory(error);
        *segment = (weft_jpeg_segment){
            .marker = marker,
            .offset = contents_offset,
            .contents = weft_reader_load(&decoder->reader, contents_offset, size, &decoder->arena)};
        *link = segment;
        link = &segment->next;
    }
    return WEFT_OK;
}

// An entry of the MPF index, as CIPA DC-007 defines it.
typedef struct mpf_image {
    uint64_t offset, size;
    uint32_t type;
} mpf_image;

enum { MPF_ENTRY_TAG = 0xB002, MPF_ENTRY_SIZE = 16, MPF_LARGE_THUMBNAIL_CLASS = 0x01 };

static int compare_offsets(const void *a, const void *b) {
    uint64_t first = ((const mpf_image *)a)->offset, second = ((const mpf_image *)b)->offset;
    return (first > second) - (first < second);
}

// Returns the number of entries, and stores them in `images` in file order.
static size_t read_mpf_index(weft_arena *arena, const weft_jpeg_segment *segment,
                             mpf_image **images) {
    weft_bytes index = weft_bytes_drop_front(segment->contents, WEFT_JPEG_MPF_PREFIX.size);
    weft_reader reader = weft_reader_from_bytes(index);
    weft_ifd ifd = weft_ifd_get_first(&reader);
    weft_ifd_entry entry;
    if (!weft_ifd_find_entry(ifd, MPF_ENTRY_TAG, &entry))
        return 0;
    weft_bytes entries = weft_reader_peek(&reader, entry.value_offset, entry.size);
    size_t count = entries.size / MPF_ENTRY_SIZE;
    *images = count ? WEFT_NEW(arena, mpf_image, count) : nullptr;
    if (!*images)
        return 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *fields = entries.data + i * MPF_ENTRY_SIZE;
        (*images)[i] = (mpf_image){
            .type = weft_load_uint(fields, 4, ifd.big_endian) & 0xFFFFFF,
            .size = weft_load_uint(fields + 4, 4, ifd.big_endian),
            .offset = segment->offset + WEFT_JPEG_MPF_PREFIX.size +
                      weft_load_uint(fields + 8, 4, ifd.big_endian),
        };
    }
    qsort(*images, count, sizeof **images, compare_offsets);
    return count;
}

static bool is_jpeg_image(weft_reader *file, const mpf_image *image) {
    uint8_t marker[2];
    return image->offset + image->size <= file->size &&
           weft_reader_copy(file, image->offset, marker, 2) == 2 && marker[0] == 0xFF &&
           marker[1] == SOI;
}

void weft_jpeg_check_trailer(weft_decoder *decoder, const weft_jpeg_header *header,
                             uint64_t offset) {
    weft_reader *file = &decoder->reader;
    mpf_image *images = nullptr;
    size_t image_count =
        header->mpf_segment ? read_mpf_index(&decoder->arena, header->mpf_segment, &images) : 0;
    for (size_t i = 0; i < image_count; i++) {
        // This skips the primary image, and the stale entries that editors leave.
        if (images[i].offset < offset || !is_jpeg_image(file, &images[i]))
            continue;
        weft_record_trailer(&decoder->losses, file, offset, images[i].offset, "the EOI marker");
        offset = images[i].offset + images[i].size;
        if (images[i].type >> 16 != MPF_LARGE_THUMBNAIL_CLASS)
            weft_loss_list_add(&decoder->losses, WEFT_LOSS_CONTENT,
                               "an additional MPF image of %" PRIu64
                               " bytes, such as a gain map, depth map or second view",
                               images[i].size);
    }
    weft_record_trailer(&decoder->losses, file, offset, file->size, "the EOI marker");
}

// Interprets the application segments and comments of a JPEG file.
#include "codecs/jpeg/jpeg_segments.h"
#include "codecs/photoshop_resources.h"
#include "codecs/trailer.h"
#include "metadata/exif.h"
#include "metadata/text.h"
#include "metadata/xmp.h"

#define ICC_PREFIX WEFT_LITERAL("ICC_PROFILE\0")
#define GAIN_MAP_PREFIX WEFT_LITERAL("urn:iso:std:iso:ts:21496:")

enum {
    APP2 = JPEG_APP0 + 2,
    APP11 = JPEG_APP0 + 11,
    APP14 = JPEG_APP0 + 14,
    APP_MARKER_COUNT = 16
};

// More uninterpreted data than this under one marker is taken to be another rendering of the
// image, such as a depth or heat map, which would no longer match the pixels.
static constexpr size_t MAX_UNKNOWN_DATA_SIZE = 32 << 10;

// If `segment` has this marker and identifier, marks it as accounted for and stores what follows
// the identifier in `payload`.
static bool claim_segment(weft_jpeg_segment *segment, int marker, weft_bytes prefix,
                          weft_bytes *payload) {
    *payload = segment->contents;
    if (segment->marker != marker || !weft_bytes_consume_prefix(payload, prefix))
        return false;
    segment->is_accounted = true;
    return true;
}

// Returns the payload of an APP1 segment of which a file has at most one.
static weft_bytes read_single_segment(weft_decoder *decoder, weft_jpeg_segment *segments,
                                      weft_bytes prefix, const char *name) {
    weft_bytes first = {}, payload;
    for (weft_jpeg_segment *segment = segments; segment; segment = segment->next)
        if (claim_segment(segment, WEFT_JPEG_APP1, prefix, &payload))
            weft_decoder_set_block(decoder, &first, payload, name);
    return first;
}

// Each segment starts with its sequence number, from 1, and the number of segments.
static weft_bytes read_profile(weft_decoder *decoder, weft_jpeg_segment *segments) {
    weft_bytes parts[UINT8_MAX + 1] = {}, payload;
    int part_count = 0;
    bool is_valid = true;
    for (weft_jpeg_segment *segment = segments; segment; segment = segment->next) {
        if (!claim_segment(segment, APP2, ICC_PREFIX, &payload) || payload.size < 2)
            continue;
        int number = payload.data[0];
        part_count = part_count ? part_count : payload.data[1];
        is_valid &= payload.data[1] == part_count && number >= 1 && number <= part_count &&
                    (!parts[number].size || weft_bytes_equal(parts[number], payload));
        parts[number] = payload;
    }
    weft_string_buffer profile = {};
    for (int number = 1; number <= part_count; number++) {
        is_valid &= parts[number].size > 0;
        if (is_valid)
            weft_string_buffer_append(&profile, parts[number].data + 2, parts[number].size - 2);
    }
    if (!is_valid) {
        weft_loss_list_add(&decoder->losses, WEFT_LOSS_METADATA,
                           "an ICC profile with missing or misnumbered segments");
        profile.length = 0;
    }
    return weft_bytes_from_string_buffer(&decoder->arena, &profile);
}

// Claims `segment` if it is a part of an extended XMP packet.
static bool claim_xmp_part(weft_jpeg_segment *segment, weft_bytes *payload) {
    return claim_segment(segment, WEFT_JPEG_APP1, WEFT_JPEG_EXTENDED_XMP_PREFIX, payload) &&
           payload->size > WEFT_JPEG_XMP_HEADER_SIZE;
}

// Reassembles the packet whose digest `standard_packet` names, or else the first one.
static weft_bytes read_extended_xmp(weft_decoder *decoder, weft_jpeg_segment *segments,
                                    weft_bytes standard_packet) {
    const uint8_t *header = nullptr;
    size_t available_size = 0;
    weft_bytes payload;
    for (weft_jpeg_segment *segment = segments; segment; segment = segment->next) {
        if (!claim_xmp_part(segment, &payload))
            continue;
        available_size += payload.size - WEFT_JPEG_XMP_HEADER_SIZE;
        if (!header || (standard_packet.size && memmem(standard_packet.data, standard_packet.size,
                                                       payload.data, WEFT_JPEG_XMP_DIGEST_SIZE)))
            header = payload.data;
    }
    if (!header)
        return (weft_bytes){};
    size_t size = weft_load_big_endian(header + WEFT_JPEG_XMP_DIGEST_SIZE, 4), copied_size = 0;
    uint8_t *packet =
        size <= available_size ? WEFT_NEW(&decoder->arena, uint8_t, size + 1) : nullptr;
    for (weft_jpeg_segment *segment = segments; segment && packet; segment = segment->next) {
        if (!claim_xmp_part(segment, &payload) ||
            memcmp(payload.data, header, WEFT_JPEG_XMP_DIGEST_SIZE) != 0)
            continue;
        size_t offset = weft_load_big_endian(payload.data + WEFT_JPEG_XMP_DIGEST_SIZE + 4, 4);
        size_t part_size = payload.size - WEFT_JPEG_XMP_HEADER_SIZE;
        if (offset <= size && part_size <= size - offset) {
            memcpy(packet + offset, payload.data + WEFT_JPEG_XMP_HEADER_SIZE, part_size);
            copied_size += part_size;
        }
    }
    if (copied_size != size || size != available_size)
        weft_loss_list_add(&decoder->losses, WEFT_LOSS_METADATA,
                           "extended XMP segments that are incomplete or unreferenced");
    return copied_size == size ? (weft_bytes){packet, size} : (weft_bytes){};
}

static void read_photoshop_resources(weft_decoder *decoder, weft_jpeg_segment *segments) {
    weft_string_buffer buffer = {};
    weft_bytes payload;
    for (weft_jpeg_segment *segment = segments; segment; segment = segment->next)
        if (claim_segment(segment, WEFT_JPEG_APP13, WEFT_JPEG_PHOTOSHOP_PREFIX, &payload) &&
            payload.size)
            weft_string_buffer_append(&buffer, payload.data, payload.size);
    weft_photoshop_resources resources = weft_photoshop_parse_resources(
        weft_bytes_from_string_buffer(&decoder->arena, &buffer), &decoder->losses);
    decoder->metadata.iptc = resources.iptc;

    // Phones write the digest, so it is carried over, as a segment that directly follows the IPTC.
    weft_bytes prefix = WEFT_JPEG_PHOTOSHOP_PREFIX, digest = resources.digest_resource;
    if (!digest.size || digest.size >= MAX_UNKNOWN_DATA_SIZE)
        return;
    weft_string_buffer_append(&buffer, prefix.data, prefix.size);
    weft_string_buffer_append(&buffer, digest.data, digest.size);
    weft_metadata_add_unknown_chunk(&decoder->metadata, &decoder->arena, WEFT_JPEG_APP13,
                                    weft_bytes_from_string_buffer(&decoder->arena, &buffer));
}

// Some cameras store binary data in a comment, which is carried over unchanged.
static void read_comment(weft_decoder *decoder, weft_bytes contents) {
    weft_bytes rest = contents;
    weft_bytes text = weft_bytes_split(&rest, '\0');
    if (weft_bytes_are_padding(rest))
        weft_metadata_add_text_chunk(&decoder->metadata, &decoder->arena, "Comment",
                                     weft_text_decode(&decoder->arena, text));
    else
        weft_metadata_add_unknown_chunk(&decoder->metadata, &decoder->arena, JPEG_COM, contents);
}

// Handles the segments that need no others.
static void read_simple_segment(weft_decoder *decoder, weft_jpeg_header *header,
                                weft_jpeg_segment *segment) {
    weft_bytes payload;
    // libjpeg interprets these, which hold only a thumbnail besides.
    claim_segment(segment, JPEG_APP0, WEFT_LITERAL("JFIF\0"), &payload);
    claim_segment(segment, JPEG_APP0, WEFT_LITERAL("JFXX\0"), &payload);
    claim_segment(segment, APP14, WEFT_LITERAL("Adobe"), &payload);
    if (claim_segment(segment, APP2, WEFT_JPEG_MPF_PREFIX, &payload) && !header->mpf_segment)
        header->mpf_segment = segment;
    if (claim_segment(segment, APP2, GAIN_MAP_PREFIX, &payload))
        weft_loss_list_add(&decoder->losses, WEFT_LOSS_CONTENT, "an ISO 21496 HDR gain map");
    if (claim_segment(segment, APP11, WEFT_LITERAL("JP"), &payload))
        weft_loss_list_add(&decoder->losses, WEFT_LOSS_CONTENT,
                           "JUMBF or JPEG XT boxes, such as a content credential or an HDR layer");
    if (claim_segment(segment, JPEG_COM, WEFT_LITERAL(""), &payload))
        read_comment(decoder, payload);
    segment->is_accounted = segment->is_accounted || weft_bytes_are_padding(segment->contents);
}

static void read_unknown_segments(weft_decoder *decoder, const weft_jpeg_segment *segments) {
    size_t total_sizes[APP_MARKER_COUNT] = {};
    bool is_recorded[APP_MARKER_COUNT] = {};
    for (const weft_jpeg_segment *segment = segments; segment; segment = segment->next)
        if (!segment->is_accounted)
            total_sizes[segment->marker - JPEG_APP0] += segment->contents.size;
    for (const weft_jpeg_segment *segment = segments; segment; segment = segment->next) {
        int index = segment->marker - JPEG_APP0;
        if (segment->is_accounted || is_recorded[index])
            continue;
        // APP11 holds extension layers, which are coded against the pixels.
        is_recorded[index] =
            total_sizes[index] >= MAX_UNKNOWN_DATA_SIZE || segment->marker == APP11;
        if (is_recorded[index])
            weft_loss_list_add(&decoder->losses, WEFT_LOSS_CONTENT,
                               "%zu bytes in APP%d segments (\"%s\")", total_sizes[index], index,
                               weft_get_printable_name(segment->contents).text);
        else
            weft_metadata_add_unknown_chunk(&decoder->metadata, &decoder->arena, segment->marker,
                                            segment->contents);
    }
}

void weft_jpeg_read_metadata(weft_decoder *decoder, weft_jpeg_header *header) {
    weft_metadata *metadata = &decoder->metadata;
    weft_jpeg_segment *segments = header->segments;
    weft_bytes xmp = read_single_segment(decoder, segments, WEFT_JPEG_XMP_PREFIX, "XMP");
    metadata->xmp = weft_xmp_decode(&decoder->arena, xmp);
    metadata->extended_xmp =
        weft_xmp_decode(&decoder->arena, read_extended_xmp(decoder, segments, xmp));
    weft_decoder_set_exif(decoder,
                          read_single_segment(decoder, segments, WEFT_EXIF_PREFIX, "EXIF"));
    metadata->profile = read_profile(decoder, segments);
    read_photoshop_resources(decoder, segments);
    for (weft_jpeg_segment *segment = segments; segment; segment = segment->next)
        read_simple_segment(decoder, header, segment);
    read_unknown_segments(decoder, segments);
}

// Writes metadata as JPEG application segments and comments.
#include "codecs/jpeg/jpeg.h"
#include "metadata/exif.h"
#include "metadata/iptc.h"
#include "metadata/xmp_split.h"

#include <sys/param.h>

static constexpr size_t MAX_PROFILE_SIZE = 255 * 65519;

// Writes one segment with as much of `payload` as fits after `prefix`, and returns the remainder.
static weft_bytes write_segment(j_compress_ptr jpeg, int marker, weft_bytes prefix,
                                weft_bytes payload) {
    size_t size = MIN(payload.size, WEFT_JPEG_MAX_SEGMENT_SIZE - prefix.size);
    if (!size)
        return payload;
    jpeg_write_m_header(jpeg, marker, (unsigned)(prefix.size + size));
    for (size_t i = 0; i < prefix.size + size; i++)
        jpeg_write_m_byte(jpeg, i < prefix.size ? prefix.data[i] : payload.data[i - prefix.size]);
    return weft_bytes_drop_front(payload, size);
}

static void write_segments(j_compress_ptr jpeg, int marker, weft_bytes prefix, weft_bytes payload) {
    while (payload.size)
        payload = write_segment(jpeg, marker, prefix, payload);
}

// Properties that exceed the standard segment go into an extended packet, which spans segments.
static void write_xmp(j_compress_ptr jpeg, weft_arena *arena, const char *xmp) {
    weft_xmp_packets packets =
        weft_xmp_split(arena, xmp, WEFT_JPEG_MAX_SEGMENT_SIZE - WEFT_JPEG_XMP_PREFIX.size);
    write_segment(jpeg, WEFT_JPEG_APP1, WEFT_JPEG_XMP_PREFIX,
                  weft_bytes_from_string(packets.standard));

    weft_bytes identifier = WEFT_JPEG_EXTENDED_XMP_PREFIX;
    weft_bytes extension = weft_bytes_from_string(packets.extension);
    uint8_t buffer[128], *header = buffer + identifier.size;
    weft_bytes prefix = {buffer, identifier.size + WEFT_JPEG_XMP_HEADER_SIZE};
    memcpy(buffer, identifier.data, identifier.size);
    memcpy(header, packets.digest, WEFT_JPEG_XMP_DIGEST_SIZE);
    weft_store_uint(header + WEFT_JPEG_XMP_DIGEST_SIZE, 4, true, extension.size);
    for (weft_bytes rest = extension; rest.size;) {
        weft_store_uint(header + WEFT_JPEG_XMP_DIGEST_SIZE + 4, 4, true,
                        extension.size - rest.size);
        rest = write_segment(jpeg, WEFT_JPEG_APP1, prefix, rest);
    }
}

void weft_jpeg_write_metadata(j_compress_ptr jpeg, weft_arena *arena,
                              const weft_metadata *metadata) {
    write_segment(jpeg, WEFT_JPEG_APP1, WEFT_EXIF_PREFIX, metadata->exif);
    write_xmp(jpeg, arena, metadata->xmp);

    if (metadata->profile.size > MAX_PROFILE_SIZE)
        ERREXIT(jpeg, JERR_BAD_LENGTH);
    if (metadata->profile.size)
        jpeg_write_icc_profile(jpeg, metadata->profile.data, (unsigned)metadata->profile.size);

    weft_string_buffer resources = {};
    if (metadata->iptc.size)
        weft_iptc_to_resources(&resources, metadata->iptc);
    write_segments(jpeg, WEFT_JPEG_APP13, WEFT_JPEG_PHOTOSHOP_PREFIX,
                   weft_bytes_from_string_buffer(arena, &resources));

    for (const weft_unknown_chunk *chunk = metadata->unknown_chunks; chunk; chunk = chunk->next)
        write_segment(jpeg, (int)chunk->kind, WEFT_LITERAL(""), chunk->contents);
    for (const weft_text_chunk *chunk = metadata->text_chunks; chunk; chunk = chunk->next)
        if (strcmp(chunk->keyword, "Comment") == 0)
            write_segments(jpeg, JPEG_COM, WEFT_LITERAL(""), weft_bytes_from_string(chunk->text));
}

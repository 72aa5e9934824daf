#include "codecs/png/png_chunks.h"

#include "codecs/png/png_text.h"
#include "codecs/trailer.h"
#include "metadata/color_chunks.h"

#include <libdeflate.h>
#include <sys/param.h>

static constexpr size_t CHUNK_OVERHEAD =
    256; // what a chunk counts toward the limit besides its size
static constexpr size_t MAX_UNKNOWN_CHUNK_SIZE = 16 << 20;

// Registered chunks that describe the old pixels. The offsets and page sizes among them are marked
// safe to copy, but count in pixels.
#define STALE_CHUNK_TYPES "PLTE bKGD cLLI caNv hIST mDCV oFFs pCAL sBIT sCAL sPLT tIME vpAg"
// Chunks that are valid only before the pixels.
#define HEADER_CHUNK_TYPES "acTL cHRM cICP gAMA iCCP pHYs sRGB tRNS"

bool weft_png_read_chunk_header(weft_reader *file, uint64_t offset, weft_png_chunk *chunk) {
    uint8_t header[8];
    if (weft_reader_copy(file, offset, header, sizeof header) < sizeof header)
        return false;
    *chunk = (weft_png_chunk){.offset = offset + 8, .size = weft_load_big_endian(header, 4)};
    memcpy(chunk->type, header + 4, 4);
    chunk->next_offset = chunk->offset + chunk->size + 4;
    return chunk->next_offset <= file->size;
}

static bool has_valid_crc(weft_reader *file, const weft_png_chunk *chunk) {
    uint32_t crc = libdeflate_crc32(0, chunk->type, 4);
    uint64_t offset = chunk->offset, end = offset + chunk->size;
    for (weft_bytes window; (window = weft_reader_peek(file, offset, end - offset)).size;
         offset += window.size)
        crc = libdeflate_crc32(crc, window.data, window.size);
    uint8_t stored[4];
    return weft_reader_copy(file, end, stored, 4) == 4 && weft_load_big_endian(stored, 4) == crc;
}

static bool has_valid_type(const weft_png_chunk *chunk) {
    return strspn(chunk->type, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ") == 4;
}

// `types` is separated by spaces, and the chunk's type is valid.
static bool has_type(const weft_png_chunk *chunk, const char *types) {
    return strstr(types, chunk->type);
}

// A lowercase first and last letter mark a chunk as ancillary, and as safe to copy after editing.
static bool is_safe_to_copy(const weft_png_chunk *chunk) {
    return chunk->type[0] >= 'a' && chunk->type[2] < 'a' && chunk->type[3] >= 'a';
}

// A damaged chunk is recorded, and gives no bytes. An `expected_size` of 0 allows any size.
static weft_bytes load_chunk(weft_png_metadata_reader *reader, const weft_png_chunk *chunk,
                             size_t expected_size) {
    weft_decoder *decoder = reader->decoder;
    reader->total_size += chunk->size + CHUNK_OVERHEAD;
    if (reader->total_size <= WEFT_MAX_METADATA_SIZE &&
        (!expected_size || chunk->size == expected_size) && has_valid_crc(&decoder->reader, chunk))
        return weft_reader_load(&decoder->reader, chunk->offset, chunk->size, &decoder->arena);
    weft_loss_list_add(&decoder->losses, WEFT_LOSS_METADATA, "a damaged %s chunk", chunk->type);
    return (weft_bytes){};
}

static void read_header_chunk(weft_png_metadata_reader *reader, const weft_png_chunk *chunk) {
    weft_decoder *decoder = reader->decoder;
    weft_metadata *metadata = &decoder->metadata;
    for (int i = 0; i < WEFT_COLOR_CHUNK_COUNT; i++)
        if (has_type(chunk, weft_color_chunks[i].name))
            weft_decoder_set_block(decoder, &metadata->color_chunks[i],
                                   load_chunk(reader, chunk, weft_color_chunks[i].size),
                                   chunk->type);
    if (has_type(chunk, "iCCP")) {
        weft_bytes contents = load_chunk(reader, chunk, 0);
        weft_bytes name = weft_bytes_split(&contents, '\0'); // the compression method follows
        if (!metadata->profile.size && name.size && name.size <= WEFT_PNG_MAX_KEYWORD_LENGTH)
            memcpy(decoder->info.codec_parameters.bytes, name.data, name.size + 1);
        weft_decoder_set_block(
            decoder, &metadata->profile,
            weft_png_inflate_chunk(reader, chunk->type, weft_bytes_drop_front(contents, 1)), "ICC");
    } else if (has_type(chunk, "acTL")) {
        const uint8_t *data = load_chunk(reader, chunk, 8).data;
        if (data)
            decoder->frame_count = (int)MIN(weft_load_big_endian(data, 4), INT32_MAX);
    } else if (has_type(chunk, "pHYs")) {
        const uint8_t *data = load_chunk(reader, chunk, 9).data;
        double scale = data && data[8] ? WEFT_METERS_PER_INCH : 1;
        if (data)
            metadata->resolution =
                (weft_resolution){weft_load_big_endian(data, 4) * scale,
                                  weft_load_big_endian(data + 4, 4) * scale, !data[8]};
    }
}

static void read_ancillary_chunk(weft_png_metadata_reader *reader, const weft_png_chunk *chunk,
                                 bool follows_pixels) {
    weft_decoder *decoder = reader->decoder;
    weft_loss_list *losses = &decoder->losses;
    if (has_type(chunk, "tEXt zTXt iTXt")) {
        weft_png_read_text_chunk(reader, chunk->type, load_chunk(reader, chunk, 0));
    } else if (has_type(chunk, "eXIf")) {
        weft_decoder_set_exif(decoder, load_chunk(reader, chunk, 0));
    } else if (has_type(chunk, HEADER_CHUNK_TYPES) && !follows_pixels) {
        read_header_chunk(reader, chunk); // libpng reads tRNS
    } else if (has_type(chunk, "fcTL fdAT") && decoder->frame_count) {
        // The IDAT image counts as a frame even where it is not part of the animation.
        if (has_type(chunk, "fdAT"))
            decoder->frame_count = weft_max(decoder->frame_count, 2);
    } else if (has_type(chunk, HEADER_CHUNK_TYPES " " STALE_CHUNK_TYPES)) {
        weft_loss_list_add(losses, WEFT_LOSS_METADATA, "the %s chunk", chunk->type);
    } else if (is_safe_to_copy(chunk) && chunk->size && chunk->size <= MAX_UNKNOWN_CHUNK_SIZE) {
        weft_metadata_add_unknown_chunk(&decoder->metadata, &decoder->arena,
                                        weft_load_big_endian((const uint8_t *)chunk->type, 4),
                                        load_chunk(reader, chunk, 0));
    } else if (!has_type(chunk, "iDOT")) { // Apple's index of the IDAT chunks holds no content
        weft_loss_list_add(losses, WEFT_LOSS_CONTENT, "the %s chunk", chunk->type);
    }
}

weft_status weft_png_scan_chunks(weft_decoder *decoder, bool has_palette,
                                 weft_png_image_data *image_data, weft_error *error) {
    weft_png_metadata_reader reader = {.decoder = decoder};
    weft_reader *file = &decoder->reader;
    weft_png_chunk chunk;
    uint64_t offset = WEFT_PNG_SIGNATURE_SIZE;
    for (; weft_png_read_chunk_header(file, offset, &chunk) && has_valid_type(&chunk);
         offset = chunk.next_offset) {
        bool follows_pixels = image_data->first_chunk_offset;
        if (has_type(&chunk, "IEND")) {
            // Its contents, which must be empty, count as trailing bytes.
            offset = chunk.size ? chunk.offset : chunk.next_offset;
            break;
        }
        if (has_type(&chunk, "IDAT")) {
            if (!has_valid_crc(file, &chunk))
                return weft_fail_damaged(decoder, error, "IDAT: CRC error");
            if (!follows_pixels)
                image_data->first_chunk_offset = offset;
            if (chunk.size)
                image_data->end_offset = chunk.offset + chunk.size;
            image_data->size += chunk.size;
        } else if (follows_pixels || !has_type(&chunk, has_palette ? "IHDR PLTE" : "IHDR")) {
            read_ancillary_chunk(&reader, &chunk, follows_pixels);
        }
        if (reader.total_size > WEFT_MAX_METADATA_SIZE)
            return weft_fail_metadata_size(error);
    }
    weft_record_trailer(&decoder->losses, file, offset, file->size, "the last PNG chunk");
    return WEFT_OK;
}

void weft_png_record_excess_data(weft_decoder *decoder) {
    weft_loss_list_add(&decoder->losses, WEFT_LOSS_CONTENT, "IDAT data after the last row");
}

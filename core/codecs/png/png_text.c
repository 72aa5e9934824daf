#include "codecs/png/png_text.h"

#include "codecs/png/png_constants.h"

#include "codecs/photoshop_resources.h"
#include "codecs/trailer.h"
#include "metadata/text.h"
#include "metadata/xmp.h"

#include <strings.h>
#include <zlib.h>

weft_bytes weft_png_inflate_chunk(weft_png_metadata_reader *reader, const char *type,
                                  weft_bytes stream) {
    z_stream inflater = {.next_in = (Bytef *)stream.data, .avail_in = (uInt)stream.size};
    weft_string_buffer output = {};
    int result = inflateInit(&inflater);
    while (result == Z_OK && reader->total_size <= WEFT_MAX_METADATA_SIZE) {
        uint8_t buffer[4096];
        inflater.next_out = buffer;
        inflater.avail_out = sizeof buffer;
        result = inflate(&inflater, Z_NO_FLUSH);
        weft_string_buffer_append(&output, buffer, sizeof buffer - inflater.avail_out);
        reader->total_size += sizeof buffer;
    }
    inflateEnd(&inflater);
    output.failed |= result == Z_MEM_ERROR;
    if (result != Z_STREAM_END) {
        output.length = 0;
        weft_loss_list_add(&reader->decoder->losses, WEFT_LOSS_METADATA, "a damaged %s chunk",
                           type);
    }
    return weft_bytes_from_string_buffer(&reader->decoder->arena, &output);
}

// ImageMagick and Exiv2 store other formats' blocks as text: an empty line, a name, a size, and
// lines of hexadecimal digits.
static weft_bytes decode_raw_profile(weft_arena *arena, weft_bytes text) {
    static const char digits[] = "0123456789abcdef";
    for (int line = 0; line < 3; line++)
        weft_bytes_split(&text, '\n');
    uint8_t *data = WEFT_NEW(arena, uint8_t, text.size / 2 + 1);
    size_t digit_count = 0;
    for (size_t i = 0; data && i < text.size; i++) {
        const char *digit = text.data[i] > ' ' ? strchr(digits, text.data[i] | 0x20) : nullptr;
        if (digit) {
            data[digit_count / 2] = (uint8_t)(data[digit_count / 2] << 4 | (digit - digits));
            digit_count++;
        }
    }
    return (weft_bytes){data, digit_count / 2};
}

static void read_xmp(weft_decoder *decoder, weft_bytes packet) {
    const char *xmp = weft_xmp_decode(&decoder->arena, packet);
    if (!decoder->metadata.xmp)
        decoder->metadata.xmp = xmp;
    else if (xmp && strcmp(xmp, decoder->metadata.xmp) != 0)
        weft_loss_list_add(&decoder->losses, WEFT_LOSS_METADATA, "a second XMP packet");
}

static void read_raw_profile(weft_decoder *decoder, weft_bytes name, weft_bytes text) {
    weft_printable_name kind = weft_get_printable_name(name);
    weft_metadata *metadata = &decoder->metadata;
    weft_bytes block = decode_raw_profile(&decoder->arena, text), resources = block;
    if (strcasecmp(kind.text, "exif") == 0 || strcasecmp(kind.text, "APP1") == 0) {
        weft_decoder_set_exif(decoder, block);
    } else if (strcasecmp(kind.text, "xmp") == 0) {
        read_xmp(decoder, block);
    } else if (weft_bytes_consume_prefix(&resources, WEFT_LITERAL("8BIM"))) {
        weft_bytes iptc = weft_photoshop_parse_resources(block, &decoder->losses).iptc;
        weft_decoder_set_block(decoder, &metadata->iptc, iptc, "IPTC");
    } else if (strcasecmp(kind.text, "iptc") == 0) {
        weft_decoder_set_block(decoder, &metadata->iptc, block, "IPTC");
    } else {
        weft_loss_list_add(&decoder->losses, WEFT_LOSS_METADATA, "a raw profile of type \"%s\"",
                           kind.text);
    }
}

void weft_png_read_text_chunk(weft_png_metadata_reader *reader, const char *type,
                              weft_bytes contents) {
    weft_decoder *decoder = reader->decoder;
    weft_bytes name = weft_bytes_split(&contents, '\0');
    if (!contents.size)
        return;
    if (!name.size || name.size > WEFT_PNG_MAX_KEYWORD_LENGTH) {
        weft_loss_list_add(&decoder->losses, WEFT_LOSS_METADATA,
                           "a %s chunk with a keyword of %zu bytes", type, name.size);
        return;
    }
    const char *keyword = (const char *)name.data;
    bool is_international = type[0] == 'i', has_language = false;
    bool is_compressed = type[0] == 'z' || (is_international && contents.data[0]);
    contents = weft_bytes_drop_front(contents, is_international ? 2 : is_compressed);
    if (is_international) {
        has_language = weft_bytes_split(&contents, '\0').size;
        has_language |= weft_bytes_split(&contents, '\0').size > 0; // the translated keyword
    }
    weft_bytes text = is_compressed ? weft_png_inflate_chunk(reader, type, contents) : contents;
    if (weft_bytes_consume_prefix(&name, WEFT_LITERAL(WEFT_PNG_RAW_KEYWORD))) {
        read_raw_profile(decoder, name, text);
    } else if (strcmp(keyword, WEFT_PNG_XMP_KEYWORD) == 0) {
        read_xmp(decoder, text);
    } else {
        weft_metadata_add_text_chunk(&decoder->metadata, &decoder->arena, keyword,
                                     weft_text_decode(&decoder->arena, text));
        weft_bytes_split(&text, '\0');
        bool has_binary_data = !weft_bytes_are_padding(text);
        if (has_language || has_binary_data)
            weft_loss_list_add(&decoder->losses, WEFT_LOSS_METADATA, "%s of the text chunk \"%s\"",
                               has_binary_data ? "the binary data" : "the language tag",
                               weft_get_printable_name(name).text);
    }
}

#include "codecs/file_type.h"

#include "codecs/codec.h"

// Image formats without a codec, which are recognized so that an error can name them.
static const struct {
    weft_signature signature;
    const char *name;
} unsupported_formats[] = {
    {WEFT_SIGNATURE("II*\0????CR\2"), "camera raw"},
    {WEFT_SIGNATURE("????ftypavi"), "AVIF"},
    {WEFT_SIGNATURE("????ftyphei"), "HEIC"},
    {WEFT_SIGNATURE("????ftyphev"), "HEIC"},
    {WEFT_SIGNATURE("????ftypmif1"), "HEIF"},
    {WEFT_SIGNATURE("????ftypmsf1"), "HEIF"},
    {WEFT_SIGNATURE("????ftypcrx "), "camera raw"},
    {WEFT_SIGNATURE("II\x1A\0\0\0HEAPCCDR"), "camera raw"},
    {WEFT_SIGNATURE("IIRO\x08\0"), "camera raw"},
    {WEFT_SIGNATURE("IIRS\x08\0"), "camera raw"},
    {WEFT_SIGNATURE("MMOR\0\0"), "camera raw"},
    {WEFT_SIGNATURE("IIU\0"), "camera raw"},
    {WEFT_SIGNATURE("\0MRM"), "camera raw"},
    {WEFT_SIGNATURE("FOVb"), "camera raw"},
    {WEFT_SIGNATURE("FUJIFILMCCD-RAW"), "camera raw"},
    {WEFT_SIGNATURE("GIF87a"), "GIF"},
    {WEFT_SIGNATURE("GIF89a"), "GIF"},
    {WEFT_SIGNATURE("BM??????????\0\0?\0\0\0"), "BMP"},
    {WEFT_SIGNATURE("\xFF\x0A"), "JPEG XL"},
    {WEFT_SIGNATURE("\0\0\0\x0CJXL "), "JPEG XL"},
    {WEFT_SIGNATURE("\0\0\0\x0CjP  "), "JPEG 2000"},
    {WEFT_SIGNATURE("\xFF\x4F\xFF\x51"), "JPEG 2000"},
    {WEFT_SIGNATURE("II\xBC"), "JPEG XR"},
    {WEFT_SIGNATURE("8BPS\0"), "Photoshop"},
    {WEFT_SIGNATURE("gimp xcf "), "GIMP"},
    {WEFT_SIGNATURE("v/1\x01"), "OpenEXR"},
    {WEFT_SIGNATURE("#?RADIANCE"), "Radiance HDR"},
    {WEFT_SIGNATURE("qoif\0"), "QOI"},
    {WEFT_SIGNATURE("DDS |\0"), "DDS"},
    {WEFT_SIGNATURE("\0\0\1\0?\0???\0"), "ICO"},
    {WEFT_SIGNATURE("icns\0"), "ICNS"},
};

static bool matches_signature(weft_signature signature, weft_bytes header) {
    if (header.size < signature.size)
        return false;
    for (size_t i = 0; i < signature.size; i++)
        if (signature.pattern[i] != '?' && (uint8_t)signature.pattern[i] != header.data[i])
            return false;
    return true;
}

// "P1" to "P7" on a line of its own, then a size or a comment.
static bool is_netpbm(weft_bytes header) {
    const uint8_t *text = header.data;
    return header.size > 3 && text[0] == 'P' && text[1] >= '1' && text[1] <= '7' &&
           text[2] == '\n' && text[3] && strchr("123456789#W", text[3]);
}

// The longest matching signature wins, since some formats extend the signature of another. Among
// equally long ones, a codec wins.
weft_file_type weft_detect_file_type(const void *data, size_t size) {
    weft_bytes header = {data, size};
    weft_file_type type = {.name = is_netpbm(header) ? "Netpbm" : nullptr};
    size_t match_size = 0;
    const weft_codec *codec;
    for (weft_file_format format = 1; (codec = weft_codec_get(format)); format++)
        for (const weft_signature *signature = codec->signatures; signature->size; signature++)
            if (signature->size > match_size && matches_signature(*signature, header)) {
                type = (weft_file_type){format, codec->display_name};
                match_size = signature->size;
            }
    for (int i = 0; i < WEFT_ARRAY_LENGTH(unsupported_formats); i++) {
        weft_signature signature = unsupported_formats[i].signature;
        if (signature.size > match_size && matches_signature(signature, header)) {
            type = (weft_file_type){.name = unsupported_formats[i].name};
            match_size = signature.size;
        }
    }
    return type;
}

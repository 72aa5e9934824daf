#include "codecs/codec.h"

#include <stdio.h>
#include <strings.h>

#define CODEC_ADDRESS(name) &weft_##name##_codec,
#define CODEC_NAME(name) #name,

static const weft_codec *const codecs[] = {WEFT_FOR_EACH_CODEC(CODEC_ADDRESS)};
const char *const weft_codec_names[] = {WEFT_FOR_EACH_CODEC(CODEC_NAME) nullptr};

const weft_codec *weft_codec_get(weft_file_format format) {
    return (unsigned)format - 1 < WEFT_ARRAY_LENGTH(codecs) ? codecs[format - 1] : nullptr;
}

const char *weft_file_format_name(weft_file_format format) {
    return weft_codec_get(format) ? weft_codec_names[format - 1] : nullptr;
}

const char *weft_file_format_extension(weft_file_format format) {
    const weft_codec *codec = weft_codec_get(format);
    return codec ? codec->extensions[0] : nullptr;
}

weft_file_format weft_file_format_find(const char *name) {
    for (int i = 0; i < WEFT_ARRAY_LENGTH(codecs); i++) {
        bool is_match = strcasecmp(name, weft_codec_names[i]) == 0;
        for (const char *const *extension = codecs[i]->extensions; *extension; extension++)
            is_match |= strcasecmp(name, *extension) == 0;
        if (is_match)
            return (weft_file_format)(i + 1);
    }
    return WEFT_FILE_DEFAULT;
}

weft_codec_list weft_codec_format_list(weft_codec_list_style style,
                                       bool (*predicate)(const weft_codec *codec)) {
    const char *items[WEFT_ARRAY_LENGTH(codecs)];
    int item_count = 0;
    for (int i = 0; i < WEFT_ARRAY_LENGTH(codecs); i++)
        if (!predicate || predicate(codecs[i]))
            items[item_count++] = style == WEFT_CODEC_LIST_NAMES        ? weft_codec_names[i]
                                  : style == WEFT_CODEC_LIST_EXTENSIONS ? codecs[i]->extensions[0]
                                                                        : codecs[i]->display_name;
    weft_codec_list list = {};
    for (int i = 0; i < item_count; i++) {
        size_t length = strlen(list.text);
        const char *separator = i == 0 ? "" : i + 1 < item_count ? ", " : " or ";
        snprintf(list.text + length, sizeof list.text - length, "%s%s%s", separator,
                 style == WEFT_CODEC_LIST_EXTENSIONS ? "." : "", items[i]);
    }
    return list;
}

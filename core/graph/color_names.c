#include "graph/names.h"

#include <stdlib.h>
#include <string.h>
#include <weft/colour.h>

static const struct {
    const char *name, *hex;
} named_colors[] = {
    {"black", "#000"},     {"white", "#fff"},     {"transparent", "#0000"}, {"gray", "#808080"},
    {"grey", "#808080"},   {"silver", "#c0c0c0"}, {"red", "#f00"},          {"green", "#008000"},
    {"blue", "#00f"},      {"yellow", "#ff0"},    {"cyan", "#0ff"},         {"magenta", "#f0f"},
    {"lime", "#0f0"},      {"orange", "#ffa500"}, {"purple", "#800080"},    {"navy", "#000080"},
    {"maroon", "#800000"}, {"olive", "#808000"},  {"teal", "#008080"},
};

static bool parse_hex_color(const char *digits, double rgba[4]) {
    size_t length = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[length] || !(length == 3 || length == 4 || length == 6 || length == 8))
        return false;
    size_t digits_per_channel = length > 4 ? 2 : 1;
    rgba[3] = 1;
    for (size_t i = 0; i < length / digits_per_channel; i++) {
        char pair[] = {digits[i * digits_per_channel],
                       digits[i * digits_per_channel + digits_per_channel - 1], '\0'};
        rgba[i] = strtol(pair, nullptr, 16) / 255.0;
    }
    return true;
}

weft_status weft_colour_parse(const char *text, double rgba[4], weft_error *error) {
    weft_candidates candidates = {.word = text};
    weft_candidates_add(&candidates, "#rrggbb");
    for (int i = 0; i < WEFT_ARRAY_LENGTH(named_colors); i++) {
        weft_candidates_add(&candidates, named_colors[i].name);
        if (strcmp(named_colors[i].name, text) == 0)
            text = named_colors[i].hex;
    }
    if (*text == '#' && parse_hex_color(text + 1, rgba))
        return WEFT_OK;
    return weft_fail_unknown(&candidates, "color", error);
}

#include "metadata/attribution.h"

#include <stdio.h>
#include <string.h>

#define DIGITS "0123456789"

// Consumes an optional separator and `digit_count` digits. Returns their value, or -1.
static int parse_field(const char **text, const char *separators, int digit_count) {
    const char *digits = *text + (**text && strchr(separators, **text));
    int value = 0;
    for (int i = 0; i < digit_count; i++) {
        if (digits[i] < '0' || digits[i] > '9')
            return -1;
        value = value * 10 + digits[i] - '0';
    }
    *text = digits + digit_count;
    return value;
}

static void parse_utc_offset(const char *text, weft_date *date) {
    char sign = *text;
    if (sign == 'Z')
        memcpy(date->utc_offset, "+00:00", sizeof date->utc_offset);
    if (sign != '+' && sign != '-')
        return;
    int hours = parse_field(&text, "+-", 2), minutes = parse_field(&text, ":", 2);
    if (hours >= 0 && hours < 24 && minutes < 60)
        snprintf(date->utc_offset, sizeof date->utc_offset, "%c%02d:%02d", sign, hours,
                 minutes < 0 ? 0 : minutes);
}

weft_date weft_date_parse(const char *text) {
    static const struct {
        const char *separators;
        int digit_count, min, max;
    } fields[] = {{"", 4, 1, 9999}, {":-/.", 2, 1, 12}, {":-/.", 2, 1, 31},
                  {" T", 2, 0, 24}, {":", 2, 0, 59},    {":", 2, 0, 60}};
    constexpr int DATE_FIELD_COUNT = 3;
    constexpr int FIELD_COUNT = 6;
    unsigned values[FIELD_COUNT] = {};
    int count = 0;
    for (; text && count < FIELD_COUNT; count++) {
        int value = parse_field(&text, fields[count].separators, fields[count].digit_count);
        if (value < fields[count].min || value > fields[count].max)
            break;
        values[count] = value;
    }
    weft_date date = {};
    if (!text || count < DATE_FIELD_COUNT)
        return date;
    snprintf(date.local_time, sizeof date.local_time, "%04u:%02u:%02u %02u:%02u:%02u",
             values[0] % 10000, values[1] % 100, values[2] % 100, values[3] % 100, values[4] % 100,
             values[5] % 100);
    if (*text == '.') // a fraction of a second
        text += 1 + strspn(text + 1, DIGITS);
    parse_utc_offset(text + strspn(text, " "), &date);
    return date;
}

static weft_date merge_dates(weft_date preferred, weft_date fallback) {
    bool is_same_time = strcmp(preferred.local_time, fallback.local_time) == 0;
    return !*preferred.local_time || (is_same_time && !*preferred.utc_offset) ? fallback
                                                                              : preferred;
}

weft_attribution weft_attribution_merge(weft_attribution preferred, weft_attribution fallback) {
    return (weft_attribution){
        .artist = preferred.artist ? preferred.artist : fallback.artist,
        .copyright = preferred.copyright ? preferred.copyright : fallback.copyright,
        .capture_date = merge_dates(preferred.capture_date, fallback.capture_date),
        .creation_date = merge_dates(preferred.creation_date, fallback.creation_date),
    };
}

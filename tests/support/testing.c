#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

void testing_assert_ok(weft_status status, const weft_error *error, const char *file, int line) {
    if (status != WEFT_OK) {
        print_error("unexpected failure: %s\n", error->message);
        _fail(file, line);
    }
}

void testing_assert_contains(const char *text, const char *part, const char *file, int line) {
    if (!text || !strstr(text, part)) {
        print_error("expected \"%s\" in:\n%s\n", part, text ? text : "(null)");
        _fail(file, line);
    }
}

uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 32);
}

weft_pixel_format parse_pixel_format(const char *name) {
    weft_pixel_format format;
    weft_error error;
    assert_ok(weft_pixel_format_parse(name, &format, &error), error);
    return format;
}

int parse_integer(const char *text) {
    char *end;
    long value = strtol(text, &end, 10);
    if (end == text || *end || value != (int)value)
        fail_msg("'%s' is not an integer", text);
    return (int)value;
}

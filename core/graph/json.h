// From text to a cJSON tree, more strictly than cJSON alone. Call these in the C locale.
#pragma once

#include "base/error.h"

#include <cjson/cJSON.h>

enum { WEFT_MAX_JSON_DEPTH = 32 };

// A NUL must follow the `length` bytes of `text`. Failures give the line and the column.
weft_status weft_json_parse(const char *text, size_t length, cJSON **json, weft_error *error);

// A value typed on a command line: JSON, or else a string. nullptr if memory ran out.
cJSON *weft_json_parse_or_string(const char *text);

// Looks for errors that cJSON lets through or cannot name (json_lint.c). Returns the cause of the
// first and sets `*position`, or returns nullptr.
const char *weft_json_lint(const char *text, const char **position);

// The length of the quoted string that starts `text`, quotes included; 0 if it is never closed.
size_t weft_json_get_string_length(const char *text);

// A value for a message, truncated if it is long.
typedef struct weft_json_excerpt {
    char text[64];
} weft_json_excerpt;
weft_json_excerpt weft_json_format_excerpt(const cJSON *json);

static inline cJSON *weft_json_get_member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

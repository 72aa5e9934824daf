#include "graph/json.h"

#include <errno.h>
#include <iconv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static weft_status report_error_at(const char *text, const char *position, const char *cause,
                                   weft_error *error) {
    int line = 1, column = 1;
    for (const char *cursor = text; cursor < position; cursor++) {
        if (*cursor == '\n' || (*cursor == '\r' && cursor[1] != '\n'))
            line++, column = 1;
        else
            column += (*cursor & 0xc0) != 0x80;
    }
    return weft_fail(error, WEFT_ERROR_PIPELINE, "line %d, column %d: %s", line, column, cause);
}

static weft_status check_utf8(const char *text, size_t length, weft_error *error) {
    if (strlen(text) < length)
        return weft_fail(error, WEFT_ERROR_PIPELINE,
                         "the file is UTF-16, UTF-32 or not text; a pipeline is JSON in UTF-8");
    iconv_t converter = iconv_open("WCHAR_T", "UTF-8");
    if ((intptr_t)converter == -1)
        return weft_fail_memory(error);
    char *cursor = (char *)text;
    for (bool more = true; more;) {
        wchar_t decoded[256];
        more = iconv(converter, &cursor, &length, &(char *){(char *)decoded},
                     &(size_t){sizeof decoded}) &&
               errno == E2BIG;
    }
    iconv_close(converter);
    return length
               ? report_error_at(text, cursor, "this is not UTF-8; save the file as UTF-8", error)
               : WEFT_OK;
}

weft_status weft_json_parse(const char *text, size_t length, cJSON **json, weft_error *error) {
    *json = nullptr;
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0)
        text += 3, length -= 3;
    WEFT_TRY(check_utf8(text, length, error));
    const char *position;
    const char *cause = weft_json_lint(text, &position);
    if (cause)
        return report_error_at(text, position, cause, error);
    errno = 0;
    *json = cJSON_ParseWithLengthOpts(text, length + 1, &position, true);
    if (*json)
        return WEFT_OK;
    // Only errno tells cJSON's two kinds of failure apart.
    return errno == ENOMEM ? weft_fail_memory(error)
                           : report_error_at(text, position, "this is not valid JSON", error);
}

cJSON *weft_json_parse_or_string(const char *text) {
    char *end;
    double number = strtod(text, &end);
    // People type .5 and +2, which JSON lacks.
    if (*text && !*end && isfinite(number) && !text[strspn(text, "0123456789+-.eE")])
        return cJSON_CreateNumber(number);
    cJSON *json;
    weft_status status = weft_json_parse(text, strlen(text), &json, nullptr);
    return status == WEFT_ERROR_PIPELINE ? cJSON_CreateString(text) : json;
}

weft_json_excerpt weft_json_format_excerpt(const cJSON *json) {
    weft_json_excerpt excerpt;
    char *text = cJSON_PrintUnformatted(json);
    int capacity = sizeof excerpt.text;
    if (snprintf(excerpt.text, capacity, "%s", text ? text : "that") >= capacity)
        snprintf(excerpt.text + capacity - 4, 4, "...");
    cJSON_free(text);
    return excerpt;
}

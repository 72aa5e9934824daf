#include "graph/names.h"

#include "graph/graph.h"

#include <stdio.h>
#include <string.h>

void weft_candidates_add(weft_candidates *candidates, const char *name) {
    candidates->nearest = weft_nearer_name(candidates->word, candidates->nearest, name);
    size_t length = strlen(candidates->list), capacity = sizeof candidates->list - length;
    candidates->is_truncated = candidates->is_truncated || strlen(name) + strlen(", ") >= capacity;
    if (!candidates->is_truncated)
        snprintf(candidates->list + length, capacity, "%s%s", length ? ", " : "", name);
}

void weft_candidates_format_error(const weft_candidates *candidates, const char *kind,
                                  weft_error *error) {
    const char *nearest = candidates->nearest;
    weft_error_set(error, WEFT_ERROR_PIPELINE, "unknown %s '%.*s'%s%s%s %s%s%s", kind,
                   WEFT_MAX_ID_LENGTH, candidates->word, nearest ? "; did you mean '" : ".",
                   nearest ? nearest : "", nearest ? "'?" : "",
                   *candidates->list ? "Allowed: " : "There are none", candidates->list,
                   candidates->is_truncated ? ", ..." : "");
}

size_t weft_get_identifier_length(const char *text) {
    if (*text >= '0' && *text <= '9')
        return 0;
    return strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
}

bool weft_is_identifier(const char *name) {
    size_t length = weft_get_identifier_length(name);
    return length && length <= WEFT_MAX_ID_LENGTH && !name[length];
}

weft_status weft_check_id(const char *id, weft_error *error) {
    size_t length = 0;
    while ((unsigned char)id[length] >= ' ')
        length++;
    if (length == 0 || length > WEFT_MAX_ID_LENGTH || id[length])
        return weft_fail(error, WEFT_ERROR_PIPELINE,
                         "id '%.*s' is invalid: an id is 1 to %d bytes of text on one line",
                         weft_min((int)length, 40), id, WEFT_MAX_ID_LENGTH);
    return WEFT_OK;
}

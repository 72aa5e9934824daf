// Checking names, and listing the valid ones when one is unknown.
#pragma once

#include "base/error.h"

// Collects the valid names. Zero it, and set `word` to the unknown name.
typedef struct weft_candidates {
    const char *word;
    const char *nearest;
    char list[1024]; // as many as fit
    bool is_truncated;
} weft_candidates;

void weft_candidates_add(weft_candidates *candidates, const char *name);

// Fails with "unknown KIND 'word'; did you mean 'nearest'? Allowed: ...".
void weft_candidates_format_error(const weft_candidates *candidates, const char *kind,
                                  weft_error *error);

static inline weft_status weft_fail_unknown(const weft_candidates *candidates, const char *kind,
                                            weft_error *error) {
    weft_candidates_format_error(candidates, kind, error);
    return WEFT_ERROR_PIPELINE;
}

// Letters, digits and underscores, not starting with a digit.
bool weft_is_identifier(const char *name);

// The length of the identifier that starts `text`; 0 if there is none.
size_t weft_get_identifier_length(const char *text);

// Fails unless `id` can name a node, an input or an output.
weft_status weft_check_id(const char *id, weft_error *error);

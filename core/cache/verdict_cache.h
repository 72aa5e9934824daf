// The verdicts of the known-answer test, one for each device and driver. They are entries in the
// subdirectory "devices" of the program cache or, if that cannot be written, in a private temporary
// directory. A process also remembers the devices that passed.
#pragma once

#include "cache/program_cache.h"

typedef struct weft_verdict {
    char failure[200]; // what was wrong; empty if the device passed
} weft_verdict;

// False if there is no verdict for `key`.
bool weft_verdict_cache_load(const weft_program_cache *programs, weft_cache_key key,
                             weft_verdict *verdict);
// A verdict that cannot be saved is computed again by the next process.
void weft_verdict_cache_save(const weft_program_cache *programs, weft_cache_key key,
                             const weft_verdict *verdict);
// Removes the verdicts in the program cache's directory.
weft_status weft_verdict_cache_clear(const weft_program_cache *programs, weft_error *error);

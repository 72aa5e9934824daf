// The cache directory: one file for each program's binary. Threads and processes may share it, with
// no locks, because each file is created by an atomic rename.
#pragma once

#include "cache/entry.h"

#include <limits.h>

typedef struct weft_program_cache {
    char directory[PATH_MAX]; // empty if there is none: every look-up then misses
    uint64_t max_size;
} weft_program_cache;

// nullptr and 0 give the defaults of weft_context_options. Touches no file.
weft_status weft_program_cache_init(weft_program_cache *cache, const char *directory,
                                    uint64_t max_size, weft_error *error);

typedef enum weft_cache_lookup {
    WEFT_LOOKUP_MISS,
    WEFT_LOOKUP_HIT,
    WEFT_LOOKUP_REJECTED
} weft_cache_lookup;

// On a hit, gives a verified binary, which the caller frees, and marks the entry as recently used.
weft_cache_lookup weft_program_cache_load(const weft_program_cache *cache, weft_cache_key key,
                                          unsigned char **binary, size_t *length);

// Creates the directory if needed, replaces any entry for `key`, and evicts down to `max_size`.
weft_status weft_program_cache_save(const weft_program_cache *cache, weft_cache_key key,
                                    const void *binary, size_t length, weft_error *error);

// Whether weft_program_cache_save can succeed, for callers to whom a binary is costly to get.
weft_status weft_program_cache_ensure_writable(const weft_program_cache *cache, weft_error *error);

void weft_program_cache_remove(const weft_program_cache *cache, weft_cache_key key);

typedef struct weft_program_cache_usage {
    int entries;
    uint64_t size;
} weft_program_cache_usage;

// Removes the least recently used entries until at most `max_size` bytes are left, all of them if
// that is 0, and says what is left. Files that are not entries are never touched.
weft_status weft_program_cache_trim(const weft_program_cache *cache, uint64_t max_size,
                                    weft_program_cache_usage *remaining, weft_error *error);

// The directory of compiled programs. Nothing here needs a device.
#pragma once

#include <weft/context.h>

typedef struct weft_cache_info {
    char folder[4096]; // empty if there is none, as with no home directory
    int entries;
    uint64_t size, max_size; // in bytes
} weft_cache_info;

// Describes the cache that a context made with `options` would use. `options` may be NULL.
WEFT_API weft_status weft_cache_describe(const weft_context_options *options, weft_cache_info *info,
                                         weft_error *error);

// Removes every entry and known-answer verdict, and no other file. Safe while other processes use
// the cache.
WEFT_API weft_status weft_cache_clear(const weft_context_options *options, weft_error *error);

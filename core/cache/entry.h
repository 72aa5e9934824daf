// A cache entry: a header, then a program's binary. Drivers crash on a damaged binary instead of
// rejecting it, so the header holds what is needed to reject it first.
#pragma once

#include "base/common.h"

typedef struct weft_cache_key {
    unsigned char bytes[16];
} weft_cache_key;

typedef struct weft_cache_entry_header {
    char magic[8];
    weft_cache_key key;
    uint64_t length, checksum; // of the binary
} weft_cache_entry_header;

// A digest of `parts`, in which their order and their boundaries count.
weft_cache_key weft_cache_key_compute(const char *const *parts, int count);

weft_cache_entry_header weft_cache_entry_create_header(weft_cache_key key, const void *binary,
                                                       size_t length);

// Whether these bytes are a complete, undamaged entry for `key`.
bool weft_cache_entry_is_valid(const void *entry, size_t size, weft_cache_key key);

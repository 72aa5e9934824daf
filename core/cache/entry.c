#include "cache/entry.h"

#include <string.h>
#include <xxhash.h>

_Static_assert(sizeof(weft_cache_entry_header) == 40, "headers are compared as bytes: no padding");

weft_cache_key weft_cache_key_compute(const char *const *parts, int count) {
    XXH128_hash_t chain[2] = {{0}};
    for (int i = 0; i < count; i++) {
        chain[1] = XXH3_128bits(parts[i], strlen(parts[i]));
        chain[0] = XXH3_128bits(chain, sizeof chain);
    }
    weft_cache_key key;
    memcpy(key.bytes, &chain[0], sizeof key.bytes);
    return key;
}

weft_cache_entry_header weft_cache_entry_create_header(weft_cache_key key, const void *binary,
                                                       size_t length) {
    return (weft_cache_entry_header){"weftcl1", key, length, XXH3_64bits(binary, length)};
}

bool weft_cache_entry_is_valid(const void *entry, size_t size, weft_cache_key key) {
    weft_cache_entry_header expected;
    if (size <= sizeof expected)
        return false;
    expected = weft_cache_entry_create_header(key, (const char *)entry + sizeof expected,
                                              size - sizeof expected);
    return memcmp(entry, &expected, sizeof expected) == 0;
}

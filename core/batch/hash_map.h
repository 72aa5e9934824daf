// A map from 64-bit hashes to nonzero integers. A zeroed map is empty.
#pragma once

#include "base/common.h"

typedef struct weft_hash_map {
    struct weft_hash_slot *slots;
    size_t count, capacity;
} weft_hash_map;

// Returns 0 if `key` is absent.
uint64_t weft_hash_map_get(const weft_hash_map *map, uint64_t key);

weft_status weft_hash_map_set(weft_hash_map *map, uint64_t key, uint64_t value, weft_error *error);

void weft_hash_map_free(weft_hash_map *map);

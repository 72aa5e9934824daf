#include "batch/hash_map.h"

#include "base/error.h"

#include <stdlib.h>

typedef struct weft_hash_slot {
    uint64_t key;
    uint64_t value; // 0 in an empty slot
} hash_slot;

static hash_slot *find_slot(const weft_hash_map *map, uint64_t key) {
    size_t mask = map->capacity - 1, index = key & mask;
    while (map->slots[index].value && map->slots[index].key != key)
        index = (index + 1) & mask;
    return &map->slots[index];
}

static weft_status grow_map(weft_hash_map *map, weft_error *error) {
    weft_hash_map grown = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 64};
    grown.slots = calloc(grown.capacity, sizeof(hash_slot));
    if (!grown.slots)
        return weft_fail_memory(error);
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].value)
            *find_slot(&grown, map->slots[i].key) = map->slots[i];
    free(map->slots);
    *map = grown;
    return WEFT_OK;
}

uint64_t weft_hash_map_get(const weft_hash_map *map, uint64_t key) {
    return map->count ? find_slot(map, key)->value : 0;
}

weft_status weft_hash_map_set(weft_hash_map *map, uint64_t key, uint64_t value, weft_error *error) {
    if (5 * map->count >= 4 * map->capacity)
        WEFT_TRY(grow_map(map, error));
    hash_slot *slot = find_slot(map, key);
    map->count += !slot->value;
    *slot = (hash_slot){key, value};
    return WEFT_OK;
}

void weft_hash_map_free(weft_hash_map *map) {
    free(map->slots);
    *map = (weft_hash_map){};
}

// An allocator whose allocations are all freed together. A zeroed arena is empty.
#pragma once

#include "base/common.h"

typedef struct weft_arena {
    struct weft_arena_block *blocks;
    bool failed; // an allocation has failed
} weft_arena;

// Returns zeroed memory for `count` objects of `size` bytes, or nullptr.
void *weft_arena_alloc(weft_arena *arena, size_t count, size_t size);
void *weft_arena_copy(weft_arena *arena, const void *objects, size_t count, size_t size);
char *weft_arena_printf(weft_arena *arena, const char *format, ...) WEFT_PRINTF(2);

// Registers `release(object)` for weft_arena_free to call. Returns false if allocation fails.
bool weft_arena_defer(weft_arena *arena, void (*release)(void *object), void *object);

// Frees every allocation, and leaves the arena empty and reusable.
void weft_arena_free(weft_arena *arena);

#define WEFT_NEW(arena, type, count) ((type *)weft_arena_alloc((arena), (count), sizeof(type)))

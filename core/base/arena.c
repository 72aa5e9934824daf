#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// One heap block per allocation lets the sanitizers detect every overflow.
struct weft_arena_block {
    struct weft_arena_block *next;
    void (*release)(void *object); // or nullptr
    void *object;
    max_align_t data[];
};

void *weft_arena_alloc(weft_arena *arena, size_t count, size_t size) {
    struct weft_arena_block *block = nullptr;
    if (size == 0 || count <= PTRDIFF_MAX / size)
        block = calloc(1, sizeof *block + count * size);
    if (!block) {
        arena->failed = true;
        return nullptr;
    }
    block->next = arena->blocks;
    arena->blocks = block;
    return block->data;
}

void *weft_arena_copy(weft_arena *arena, const void *objects, size_t count, size_t size) {
    void *copy = weft_arena_alloc(arena, count, size);
    if (copy && count)
        memcpy(copy, objects, count * size);
    return copy;
}

char *weft_arena_printf(weft_arena *arena, const char *format, ...) {
    char short_text[256]; // most strings fit, and are formatted only once
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(short_text, sizeof short_text, format, arguments) + 1;
    va_end(arguments);
    char *text = WEFT_NEW(arena, char, size);
    if (text && size <= sizeof short_text) {
        memcpy(text, short_text, size);
    } else if (text) {
        va_start(arguments, format);
        vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}

bool weft_arena_defer(weft_arena *arena, void (*release)(void *object), void *object) {
    if (!weft_arena_alloc(arena, 0, 0))
        return false;
    arena->blocks->release = release;
    arena->blocks->object = object;
    return true;
}

void weft_arena_free(weft_arena *arena) {
    while (arena->blocks) {
        struct weft_arena_block *next = arena->blocks->next;
        if (arena->blocks->release)
            arena->blocks->release(arena->blocks->object);
        free(arena->blocks);
        arena->blocks = next;
    }
    arena->failed = false;
}

// Reference-counted pixels, which are immutable once they are initialized.
#pragma once

#include "base/arena.h"

#include <stdatomic.h>
#include <weft/pixels.h>

typedef struct weft_shared_image {
    atomic_int reference_count;
    weft_pixels pixels; // without padding between rows
    uint64_t key;       // a hash of the content
} weft_shared_image;

// Creates an image of the size and format of `shape`, referenced until `owner` is freed. The
// caller initializes the pixels and the key. Returns nullptr if allocation fails.
weft_shared_image *weft_shared_image_create(weft_arena *owner, weft_pixels shape);

// Adds a reference that is released when `owner` is freed. Returns false if allocation fails.
bool weft_shared_image_retain(weft_arena *owner, weft_shared_image *image);

static inline size_t weft_shared_image_get_size(const weft_shared_image *image) {
    return image->pixels.stride * image->pixels.height;
}

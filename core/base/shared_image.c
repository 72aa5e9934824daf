#include "base/shared_image.h"

#include <stdlib.h>

static void release_reference(void *object) {
    weft_shared_image *image = object;
    if (atomic_fetch_sub(&image->reference_count, 1) == 1)
        free(image);
}

weft_shared_image *weft_shared_image_create(weft_arena *owner, weft_pixels shape) {
    shape.stride = shape.width * weft_pixel_size(shape.format);
    weft_shared_image *image = malloc(sizeof *image + shape.stride * shape.height);
    if (!image)
        return nullptr;
    shape.data = image + 1;
    *image = (weft_shared_image){.pixels = shape};
    if (weft_shared_image_retain(owner, image))
        return image;
    free(image);
    return nullptr;
}

bool weft_shared_image_retain(weft_arena *owner, weft_shared_image *image) {
    bool is_registered = weft_arena_defer(owner, release_reference, image);
    atomic_fetch_add(&image->reference_count, is_registered);
    return is_registered;
}

// The device's buffers for the constant images that plans bring with them. Plans for other sizes
// find them already there.
#pragma once

#include "plan/plan.h"
#include "runtime/memory.h"

// A list, which is nullptr when empty.
typedef struct weft_resident_image {
    struct weft_resident_image *next;
    uint64_t key;
    weft_device_buffer buffer;
} weft_resident_image;

// Uploads, or on shared memory wraps, those of the plan's images that are missing, in place of any
// that it does not have.
weft_status weft_resident_images_upload(weft_resident_image **list, weft_device *device,
                                        const weft_plan *plan, weft_error *error);

// nullptr if the image is missing.
const weft_device_buffer *weft_resident_image_find(const weft_resident_image *list,
                                                   const weft_shared_image *image);

void weft_resident_images_free(weft_resident_image **list);

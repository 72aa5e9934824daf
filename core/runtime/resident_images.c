#include "runtime/resident_images.h"

#include "base/error.h"

#include <stdlib.h>

const weft_device_buffer *weft_resident_image_find(const weft_resident_image *list,
                                                   const weft_shared_image *image) {
    while (list && list->key != image->key)
        list = list->next;
    return list ? &list->buffer : nullptr;
}

static void remove_first(weft_resident_image **list) {
    weft_resident_image *first = *list;
    *list = first->next;
    weft_device_buffer_free(&first->buffer);
    free(first);
}

static bool is_used_by_plan(const weft_plan *plan, uint64_t key) {
    for (int i = 0; i < plan->stage_count; i++) {
        const weft_shared_image *image = weft_stage_get_constant_image(plan->stages[i]);
        if (image && image->key == key)
            return true;
    }
    return false;
}

static void remove_unused(weft_resident_image **list, const weft_plan *plan) {
    while (*list)
        if (is_used_by_plan(plan, (*list)->key))
            list = &(*list)->next;
        else
            remove_first(list);
}

static void release_image_owner(cl_mem, void *owner) {
    weft_arena_free(owner);
    free(owner);
}

// Queued commands may outlive both the plan and the list, so the buffer itself retains the pixels.
static weft_status wrap_image(weft_device *device, weft_device_buffer *buffer,
                              weft_shared_image *image, weft_error *error) {
    WEFT_TRY(weft_device_buffer_wrap(device, buffer, image->pixels.data,
                                     weft_shared_image_get_size(image), error));
    weft_arena *owner = calloc(1, sizeof *owner);
    if (!owner)
        return weft_fail_memory(error);
    weft_status status = weft_shared_image_retain(owner, image)
                             ? weft_cl_check(clSetMemObjectDestructorCallback(
                                                 buffer->memory, release_image_owner, owner),
                                             "clSetMemObjectDestructorCallback", error)
                             : weft_fail_memory(error);
    if (status != WEFT_OK)
        release_image_owner(nullptr, owner);
    return status;
}

static weft_status add_image(weft_resident_image **list, weft_device *device,
                             weft_shared_image *image, weft_error *error) {
    weft_resident_image *resident = malloc(sizeof *resident);
    if (!resident)
        return weft_fail_memory(error);
    *resident = (weft_resident_image){.next = *list, .key = image->key};
    *list = resident;
    weft_status status =
        device->shares_memory
            ? wrap_image(device, &resident->buffer, image, error)
            : weft_device_buffer_copy(device, &resident->buffer, image->pixels.data,
                                      weft_shared_image_get_size(image), error);
    if (status != WEFT_OK)
        remove_first(list);
    return status;
}

weft_status weft_resident_images_upload(weft_resident_image **list, weft_device *device,
                                        const weft_plan *plan, weft_error *error) {
    for (int i = 0; i < plan->stage_count; i++) {
        weft_shared_image *image = weft_stage_get_constant_image(plan->stages[i]);
        if (!image || weft_resident_image_find(*list, image))
            continue;
        remove_unused(list, plan);
        WEFT_TRY(add_image(list, device, image, error));
    }
    return WEFT_OK;
}

void weft_resident_images_free(weft_resident_image **list) {
    while (*list)
        remove_first(list);
}

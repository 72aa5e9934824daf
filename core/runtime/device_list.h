// Finding devices, and choosing among them.
#pragma once

#include "base/arena.h"

#include <CL/cl.h>
#include <weft/devices.h>

enum { WEFT_MAX_DEVICES = 64 };

struct weft_device_list {
    int count;
    weft_device_info infos[WEFT_MAX_DEVICES];
    cl_device_id ids[WEFT_MAX_DEVICES];
    weft_arena strings;
};

// Describes the device `id` at the end of `list`, which must have capacity for it. Fails if it is
// unusable.
weft_status weft_device_list_add(weft_device_list *list, cl_device_id id, weft_error *error);

// The indices of the devices that `selector` matches, the best first. Fails, listing the devices,
// if there are none.
weft_status weft_device_list_select(const weft_device_list *list, const char *selector,
                                    int indices[WEFT_MAX_DEVICES], int *count, weft_error *error);

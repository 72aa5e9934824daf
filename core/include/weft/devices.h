// The OpenCL devices of this machine.
#pragma once

#include <weft/status.h>

typedef enum weft_device_type {
    WEFT_DEVICE_CPU = 1,
    WEFT_DEVICE_GPU,
    WEFT_DEVICE_ACCELERATOR, // any other kind
} weft_device_type;

// Belongs to the list or the context that gave it. Later versions may add fields at the end.
typedef struct weft_device_info {
    int index; // its position in the list, which also selects it
    weft_device_type type;
    const char *name, *vendor, *version, *driver_version, *extensions;
    const char *platform, *platform_version;
    int compute_units, clock_mhz;
    bool shares_memory;                       // with the host
    uint64_t memory, max_allocation;          // in bytes
    size_t max_image_width, max_image_height; // of an OpenCL image; 0 if it has none
} weft_device_info;

typedef struct weft_device_list weft_device_list;

// Lists the usable devices of every platform, and skips a platform that fails. With no device
// at all, it fails with WEFT_ERROR_NO_DEVICE and says what to install.
WEFT_API weft_status weft_device_list_create(weft_device_list **list, weft_error *error);
WEFT_API void weft_device_list_destroy(weft_device_list *list);

// NULL if `index` is past the last device.
WEFT_API const weft_device_info *weft_device_list_get(const weft_device_list *list, int index);

// The device that a context tries first when nothing selects one: the best GPU, else the CPU.
WEFT_API const weft_device_info *weft_device_list_best(const weft_device_list *list);

// "cpu", "gpu" or "accelerator".
WEFT_API const char *weft_device_type_name(weft_device_type type);

// Matches the whole name, never a part of a longer one.
WEFT_API bool weft_device_has_extension(const weft_device_info *device, const char *extension);

#include "runtime/device_list.h"

#include "cache/private_directory.h"
#include "runtime/driver.h"

#include <stdlib.h>

enum { MAX_PLATFORMS = 16 };

// PoCL hides its devices when it cannot write its own cache, as with no home directory, and only
// the environment can give it another path.
static bool relocate_pocl_cache(void) {
    char path[PATH_MAX];
    return weft_private_directory_create("weft-pocl", path) &&
           setenv("POCL_CACHE_DIR", path, 1) == 0;
}

// Leaves in `skip_reason` why a device or the whole platform was skipped.
static void add_platform(weft_device_list *list, cl_platform_id platform, weft_error *skip_reason) {
    cl_device_id ids[WEFT_MAX_DEVICES];
    cl_uint count = 0;
    cl_int result = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, WEFT_MAX_DEVICES, ids, &count);
    if (result == CL_DEVICE_NOT_FOUND && weft_driver_is_pocl(platform) && relocate_pocl_cache())
        result = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, WEFT_MAX_DEVICES, ids, &count);
    if (weft_cl_check(result, "clGetDeviceIDs", skip_reason) != WEFT_OK)
        return;
    for (int i = 0; i < weft_min((int)count, WEFT_MAX_DEVICES); i++)
        if (list->count < WEFT_MAX_DEVICES)
            (void)weft_device_list_add(list, ids[i], skip_reason);
}

static weft_status add_platforms(weft_device_list *list, weft_error *error) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    weft_error skip_reason = {.message = "no platform has a device"};
    WEFT_TRY(weft_driver_begin_startup(error));
    if (WEFT_CL(&skip_reason, clGetPlatformIDs, MAX_PLATFORMS, platforms, &count) == WEFT_OK)
        for (int i = 0; i < weft_min((int)count, MAX_PLATFORMS); i++)
            add_platform(list, platforms[i], &skip_reason);
    weft_driver_end_startup();
    if (list->strings.failed) // a device that is missing for this reason may be the best one
        return weft_fail_memory(error);
    if (list->count == 0)
        return weft_fail(error, WEFT_ERROR_NO_DEVICE,
                         "no usable OpenCL device: %s\n"
                         "Install an OpenCL driver: PoCL for any CPU (`apt install "
                         "pocl-opencl-icd`, `dnf install pocl`), or your GPU vendor's.",
                         skip_reason.message);
    return WEFT_OK;
}

weft_status weft_device_list_create(weft_device_list **list, weft_error *error) {
    *list = calloc(1, sizeof **list);
    weft_status status = *list ? add_platforms(*list, error) : weft_fail_memory(error);
    if (status != WEFT_OK) {
        weft_device_list_destroy(*list);
        *list = nullptr;
    }
    return status;
}

void weft_device_list_destroy(weft_device_list *list) {
    if (list)
        weft_arena_free(&list->strings);
    free(list);
}

const weft_device_info *weft_device_list_get(const weft_device_list *list, int index) {
    return index >= 0 && index < list->count ? &list->infos[index] : nullptr;
}

#include "runtime/device_open.h"

#include "base/options.h"
#include "runtime/context.h"
#include "runtime/driver.h"
#include "runtime/program_table.h"
#include "runtime/runner_pool.h"

#include <stdlib.h>

enum { MAX_DIMENSIONS = 16 };

static weft_status read_limits(weft_device *device, weft_error *error) {
    cl_ulong local_memory = 0;
    WEFT_TRY(WEFT_CL(error, clGetDeviceInfo, device->id, CL_DEVICE_LOCAL_MEM_SIZE,
                     sizeof local_memory, &local_memory, nullptr));
    device->local_memory = local_memory;
    size_t item_sizes[MAX_DIMENSIONS] = {};
    WEFT_TRY(WEFT_CL(error, clGetDeviceInfo, device->id, CL_DEVICE_MAX_WORK_ITEM_SIZES,
                     sizeof item_sizes, item_sizes, nullptr));
    WEFT_TRY(WEFT_CL(error, clGetDeviceInfo, device->id, CL_DEVICE_MAX_WORK_GROUP_SIZE,
                     sizeof device->max_group_size, &device->max_group_size, nullptr));
    for (int axis = 0; axis < 2; axis++)
        if (item_sizes[axis] < device->max_group_size)
            device->max_group_size = item_sizes[axis];
    return WEFT_OK;
}

static void detect_quirks(weft_device *device, cl_platform_id platform) {
    bool is_pocl = weft_driver_is_pocl(platform);
    const char *specialization = weft_getenv_nonempty("POCL_WORK_GROUP_SPECIALIZATION");
    device->specialization_disabled = is_pocl && specialization && strcmp(specialization, "1") != 0;
    device->needs_launch_lock = is_pocl && strtol(device->info->driver_version, nullptr, 10) < 7;
    // PoCL 7 declares the image functions only under this macro of OpenCL C 3.0.
    bool needs_image_macro = is_pocl && device->info->max_image_width > 0;
    device->base_options =
        needs_image_macro ? "-cl-std=CL1.2 -D__opencl_c_images=1" : "-cl-std=CL1.2";
}

static weft_status acquire_context(weft_device *device, cl_context existing, weft_error *error) {
    cl_platform_id platform = nullptr;
    WEFT_TRY(WEFT_CL(error, clGetDeviceInfo, device->id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id),
                     &platform, nullptr));
    detect_quirks(device, platform);
    if (existing) {
        WEFT_TRY(WEFT_CL(error, clRetainContext, existing));
        device->context = existing;
        return WEFT_OK;
    }
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    cl_int result = CL_SUCCESS;
    WEFT_TRY(weft_driver_begin_startup(error));
    device->context = clCreateContext(properties, 1, &device->id, nullptr, nullptr, &result);
    weft_driver_end_startup();
    return weft_cl_check(result, "clCreateContext", error);
}

weft_status weft_device_open(weft_context *owner, cl_device_id id, const weft_device_info *info,
                             cl_context context, weft_device **device, weft_error *error) {
    weft_device *opened = malloc(sizeof *opened);
    if (!opened)
        return weft_fail_memory(error);
    *opened = (weft_device){
        .id = id,
        .name = info->name,
        .gpu_schedule = owner->schedule == WEFT_SCHEDULE_AUTO
                            ? info->type != WEFT_DEVICE_CPU
                            : owner->schedule == WEFT_SCHEDULE_GPU,
        .shares_memory = info->shares_memory,
        .compute_units = info->compute_units,
        .global_memory = info->memory,
        .max_allocation = info->max_allocation,
        .info = info,
        .owner = owner,
        .programs = weft_program_table_create(),
        .runners = weft_runner_pool_create(),
    };
    weft_status status =
        opened->programs && opened->runners ? read_limits(opened, error) : weft_fail_memory(error);
    if (status == WEFT_OK)
        status = acquire_context(opened, context, error);
    if (status != WEFT_OK) {
        weft_error_add_context(error, "cannot open %s: ", info->name);
        weft_device_close(opened);
        return status;
    }
    *device = opened;
    return WEFT_OK;
}

void weft_device_close(weft_device *device) {
    if (device && !weft_driver_is_forked()) {
        weft_runner_pool_destroy(device->runners);
        weft_program_table_destroy(device->programs);
        if (device->context)
            clReleaseContext(device->context);
    }
    free(device);
}

weft_status weft_device_identify_queue(cl_command_queue queue, cl_context *context,
                                       cl_device_id *id, weft_error *error) {
    WEFT_TRY(weft_driver_begin_startup(error)); // so that a later fork is detected
    weft_driver_end_startup();
    cl_command_queue_properties properties = 0;
    WEFT_TRY(WEFT_CL(error, clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT, sizeof(cl_context),
                     context, nullptr));
    WEFT_TRY(WEFT_CL(error, clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), id,
                     nullptr));
    WEFT_TRY(WEFT_CL(error, clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES, sizeof properties,
                     &properties, nullptr));
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return weft_fail(error, WEFT_ERROR_USAGE,
                         "'queue' is out of order; create an in-order queue for weft, and "
                         "synchronize the two with events");
    return WEFT_OK;
}

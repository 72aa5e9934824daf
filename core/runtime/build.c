#include "runtime/build.h"

#include "runtime/build_log.h"
#include "runtime/device_list.h"
#include "runtime/driver.h"
#include "runtime/launch_lock.h"
#include "runtime/signal_handlers.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *weft_build_get_log(const weft_device *device, cl_program program, const char *source) {
    size_t size = 0;
    if (clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size))
        return nullptr;
    char *log = calloc(size + 1, 1);
    if (!log ||
        clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, nullptr)) {
        free(log);
        return nullptr;
    }
    for (size_t end = strlen(log); end > 0 && isspace((unsigned char)log[end - 1]); end--)
        log[end - 1] = '\0';
    char *mapped = weft_build_log_map_locations(log, source);
    free(log);
    return mapped;
}

// Hands `created` to the caller if it builds, and releases it if not.
static weft_status build_program(const weft_device *device, cl_program created, const char *source,
                                 const char *extra_options, cl_program *program,
                                 weft_error *error) {
    char options[256];
    snprintf(options, sizeof options, "%s %s", device->base_options, extra_options);
    weft_signal_handlers host_handlers;
    weft_signal_handlers_save(&host_handlers);
    cl_int result = clBuildProgram(created, 1, &device->id, options, nullptr, nullptr);
    weft_signal_handlers_restore(&host_handlers);
    if (result == CL_SUCCESS) {
        *program = created;
        return WEFT_OK;
    }
    weft_status status = weft_cl_check(result, "clBuildProgram", error);
    if (result == CL_BUILD_PROGRAM_FAILURE) {
        char *log = weft_build_get_log(device, created, source);
        status = weft_fail(error, WEFT_ERROR_BUILD,
                           "clBuildProgram failed: %s (%d) on %s with options '%s':\n%s",
                           weft_cl_get_status_name(result), result, device->name, options,
                           log ? log : "the driver returned no build log");
        free(log);
    }
    clReleaseProgram(created);
    return status;
}

weft_status weft_build_source(const weft_device *device, const char *source, const char *options,
                              cl_program *program, weft_error *error) {
    cl_int result = CL_SUCCESS;
    const char *parts[] = {source, device->salt};
    cl_program created =
        clCreateProgramWithSource(device->context, device->salt ? 2 : 1, parts, nullptr, &result);
    WEFT_TRY(weft_cl_check(result, "clCreateProgramWithSource", error));
    return build_program(device, created, source, options, program, error);
}

weft_status weft_build_binary(const weft_device *device, const unsigned char *binary, size_t length,
                              cl_program *program, weft_error *error) {
    cl_int result = CL_SUCCESS;
    cl_program created = clCreateProgramWithBinary(device->context, 1, &device->id, &length,
                                                   &binary, nullptr, &result);
    WEFT_TRY(weft_cl_check(result, "clCreateProgramWithBinary", error));
    return build_program(device, created, "", WEFT_BUILD_OPTIONS, program, error);
}

static weft_status query_binary(const weft_device *device, cl_program program,
                                unsigned char **binary, size_t *length, weft_error *error) {
    // An application's context may hold other devices, and the arrays have an element for each.
    cl_device_id ids[WEFT_MAX_DEVICES] = {0};
    size_t lengths[WEFT_MAX_DEVICES] = {0}, array_size = 0;
    unsigned char *binaries[WEFT_MAX_DEVICES] = {0};
    WEFT_TRY(WEFT_CL(error, clGetProgramInfo, program, CL_PROGRAM_DEVICES, sizeof ids, ids,
                     &array_size));
    WEFT_TRY(WEFT_CL(error, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof lengths,
                     lengths, nullptr));
    int index = 0;
    while (index < WEFT_MAX_DEVICES - 1 && ids[index] != device->id)
        index++;
    if (lengths[index] == 0)
        return weft_fail(error, WEFT_ERROR_DEVICE, "%s returns a program binary of 0 bytes",
                         device->name);
    binaries[index] = calloc(lengths[index], 1);
    if (!binaries[index])
        return weft_fail_memory(error);
    weft_status status = WEFT_CL(error, clGetProgramInfo, program, CL_PROGRAM_BINARIES, array_size,
                                 binaries, nullptr);
    if (status != WEFT_OK) {
        free(binaries[index]);
        return status;
    }
    *binary = binaries[index];
    *length = lengths[index];
    return WEFT_OK;
}

weft_status weft_build_export_binary(const weft_device *device, cl_program program,
                                     unsigned char **binary, size_t *length, weft_error *error) {
    weft_signal_handlers host_handlers;
    weft_signal_handlers_save(&host_handlers);
    if (device->needs_launch_lock)
        weft_launch_lock_acquire_all();
    weft_status status = query_binary(device, program, binary, length, error);
    if (device->needs_launch_lock)
        weft_launch_lock_release_all();
    weft_signal_handlers_restore(&host_handlers);
    return status;
}

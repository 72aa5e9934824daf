#include "runtime/program.h"

#include "runtime/build.h"
#include "runtime/context.h"
#include "runtime/driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

weft_cache_key weft_device_compute_key(const weft_device *device, const char *variant,
                                       const char *source) {
    const weft_device_info *info = device->info;
    const char *parts[] = {
        info->platform,       info->platform_version, info->vendor,       info->name, info->version,
        info->driver_version, device->base_options,   WEFT_BUILD_OPTIONS, variant,    source};
    return weft_cache_key_compute(parts, WEFT_ARRAY_LENGTH(parts));
}

weft_cache_key weft_program_compute_key(const weft_device *device, const char *source) {
    // A binary without specialized code would be compiled again in a process that specializes.
    return weft_device_compute_key(device, device->specialization_disabled ? "general" : "",
                                   source);
}

weft_program *weft_program_create(weft_device *device, weft_cache_key key, const char *source) {
    size_t size = strlen(source) + 1;
    weft_program *program = malloc(sizeof *program + size);
    if (!program)
        return nullptr;
    *program = (weft_program){.device = device, .key = key, .lock = PTHREAD_MUTEX_INITIALIZER};
    memcpy(program->source, source, size);
    return program;
}

void weft_program_destroy(weft_program *program) {
    if (program->handle)
        clReleaseProgram(program->handle);
    pthread_mutex_destroy(&program->lock);
    free(program->build_error);
    free(program);
}

static void reject_entry(const weft_program *program, const char *reason) {
    weft_context *context = program->device->owner;
    context->rejected++;
    weft_program_cache_remove(&context->program_cache, program->key);
    weft_log(context, WEFT_LOG_WARNING, "rebuilding a cached program: %s", reason);
}

bool weft_program_fall_back(weft_program *program, const weft_error *cause) {
    weft_context *context = program->device->owner;
    if (program->validated || program->origin == WEFT_ORIGIN_REBUILD)
        return false;
    if (program->origin == WEFT_ORIGIN_CACHE) {
        context->cached--;
        reject_entry(program, cause->message);
    } else {
        weft_log(context, WEFT_LOG_WARNING, "building a program again: %s", cause->message);
    }
    if (program->handle)
        clReleaseProgram(program->handle);
    program->handle = nullptr;
    program->build_id = 0;
    program->origin = WEFT_ORIGIN_REBUILD;
    return true;
}

static void load_from_cache(weft_program *program) {
    weft_context *context = program->device->owner;
    unsigned char *binary = nullptr;
    size_t length = 0;
    weft_cache_lookup lookup =
        weft_program_cache_load(&context->program_cache, program->key, &binary, &length);
    program->origin = lookup == WEFT_LOOKUP_HIT ? WEFT_ORIGIN_CACHE : WEFT_ORIGIN_SOURCE;
    if (lookup == WEFT_LOOKUP_REJECTED)
        reject_entry(program, "its file is damaged, unreadable, or writable by other users");
    if (lookup != WEFT_LOOKUP_HIT)
        return;
    context->cached++;
    weft_error cause;
    if (weft_build_binary(program->device, binary, length, &program->handle, &cause) != WEFT_OK)
        weft_program_fall_back(program, &cause);
    free(binary);
}

static weft_status build_from_source(weft_program *program, weft_error *error) {
    if (program->build_error) {
        *error = *program->build_error;
        return error->status;
    }
    // PoCL unpacks binaries into its own cache, where a damaged one breaks later builds of the same
    // source and options. Options that were never used before bypass that.
    char options[sizeof WEFT_BUILD_OPTIONS + 64] = WEFT_BUILD_OPTIONS;
    if (program->origin == WEFT_ORIGIN_REBUILD) {
        struct timespec now = {0};
        clock_gettime(CLOCK_REALTIME, &now);
        snprintf(options, sizeof options, WEFT_BUILD_OPTIONS " -DWEFT_REBUILD_%d_%lld_%ld",
                 (int)getpid(), (long long)now.tv_sec, now.tv_nsec);
    }
    weft_log(program->device->owner, WEFT_LOG_DEBUG, "compiling for %s with %s",
             program->device->name, options);
    weft_status status =
        weft_build_source(program->device, program->source, options, &program->handle, error);
    if (status == WEFT_OK)
        program->device->owner->compiled++;
    if (status == WEFT_ERROR_BUILD) {
        program->build_error = malloc(sizeof *error);
        if (program->build_error)
            *program->build_error = *error;
    }
    return status;
}

static weft_status build_and_create_kernel(weft_program *program, const char *entry,
                                           cl_kernel *kernel, weft_error *error) {
    if (program->origin == WEFT_ORIGIN_NONE)
        load_from_cache(program);
    if (!program->handle)
        WEFT_TRY(build_from_source(program, error));
    static _Atomic uint64_t last_build_id;
    if (!program->build_id)
        program->build_id = ++last_build_id;
    cl_int result = CL_SUCCESS;
    *kernel = clCreateKernel(program->handle, entry, &result);
    if (result == CL_INVALID_KERNEL_NAME)
        return weft_fail(error, WEFT_ERROR_BUILD, "there is no kernel named '%s'", entry);
    return weft_cl_check(result, "clCreateKernel", error);
}

weft_status weft_program_create_kernel(weft_program *program, const char *entry, cl_kernel *kernel,
                                       weft_error *error) {
    weft_error cause;
    weft_status status = build_and_create_kernel(program, entry, kernel, &cause);
    if (status != WEFT_OK && program->origin == WEFT_ORIGIN_CACHE &&
        weft_program_fall_back(program, &cause))
        status = build_and_create_kernel(program, entry, kernel, &cause);
    if (status != WEFT_OK && error)
        *error = cause;
    return status;
}

static weft_status save_binary(const weft_program *program, weft_error *error) {
    const weft_program_cache *cache = &program->device->owner->program_cache;
    unsigned char *binary = nullptr;
    size_t length = 0;
    WEFT_TRY(weft_program_cache_ensure_writable(cache, error));
    WEFT_TRY(weft_build_export_binary(program->device, program->handle, &binary, &length, error));
    weft_status status = weft_program_cache_save(cache, program->key, binary, length, error);
    free(binary);
    return status;
}

void weft_program_save(const weft_program *program) {
    const weft_context *context = program->device->owner;
    weft_error cause;
    if (program->origin != WEFT_ORIGIN_CACHE && context->program_cache.directory[0] &&
        save_binary(program, &cause) != WEFT_OK)
        weft_log(context, WEFT_LOG_WARNING, "a program was not cached: %s", cause.message);
}

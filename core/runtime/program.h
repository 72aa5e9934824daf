// One program, from the cache or from source, up to the first launch, which validates it.
//
// After a failure, a cached binary or a build from source is replaced, once, by a rebuild that
// bypasses the driver's own cache. Only a validated program is saved.
#pragma once

#include "cache/entry.h"
#include "runtime/device.h"

#include <pthread.h>

typedef enum weft_program_origin {
    WEFT_ORIGIN_NONE,
    WEFT_ORIGIN_CACHE,
    WEFT_ORIGIN_SOURCE,
    WEFT_ORIGIN_REBUILD,
} weft_program_origin;

typedef struct weft_program {
    weft_device *device;
    weft_cache_key key;

    pthread_mutex_t lock; // guards these fields, and is held around the last three functions
    cl_program handle;
    uint64_t build_id; // unique in the process; changes whenever `handle` does
    weft_program_origin origin;
    bool validated;
    weft_error *build_error; // the compiler's, kept so that a batch of files does not compile again

    struct weft_program *next; // these two belong to program_table.c
    int reference_count;

    char source[];
} weft_program;

// A digest of the device's and its driver's identity, the build options, `variant` and `source`.
weft_cache_key weft_device_compute_key(const weft_device *device, const char *variant,
                                       const char *source);
weft_cache_key weft_program_compute_key(const weft_device *device, const char *source);

// nullptr if memory ran out. Builds nothing yet.
weft_program *weft_program_create(weft_device *device, weft_cache_key key, const char *source);
void weft_program_destroy(weft_program *program);

// Loads or builds the program if needed, and makes a kernel that the caller releases.
weft_status weft_program_create_kernel(weft_program *program, const char *entry, cl_kernel *kernel,
                                       weft_error *error);

// Prepares a rebuild after the failure `cause`. False if a rebuild is not due, and the failure
// stands.
bool weft_program_fall_back(weft_program *program, const weft_error *cause);

// Saves the binary, unless it came from the cache. A cache that fails is only logged.
void weft_program_save(const weft_program *program);

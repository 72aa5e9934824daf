// What a weft_context holds.
#pragma once

#include "cache/program_cache.h"
#include "runtime/device.h"

#include <pthread.h>
#include <stdatomic.h>
#include <weft/context.h>

struct weft_context {
    weft_device **devices; // the best first
    int device_count;

    weft_device_list *list; // owns the devices' descriptions
    weft_schedule schedule;
    weft_program_cache program_cache;
    atomic_int compiled, cached, rejected;
    weft_log_callback *log;
    void *log_user;

    struct weft_runner *adopted; // on the application's own queue, or nullptr
    pthread_mutex_t adopted_lock;
};

// Fails unless `index` is that of one of the context's devices.
weft_status weft_context_check_device(const weft_context *context, int index, weft_error *error);

void weft_log(const weft_context *context, weft_log_level level, const char *format, ...)
    WEFT_PRINTF(3);

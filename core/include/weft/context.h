// A context: open devices, and the programs compiled for them. Threads may share one.
//
// OpenCL does not survive fork. Once a process has listed or opened devices, calls that need a
// device fail in its forked children.
#pragma once

#include <weft/devices.h>

typedef struct weft_context weft_context;

// The shape of generated kernels. Either gives the same pixels on any device.
typedef enum weft_schedule {
    WEFT_SCHEDULE_AUTO, // $WEFT_SCHEDULE ("cpu" or "gpu"), else the one for each device's type
    WEFT_SCHEDULE_CPU,
    WEFT_SCHEDULE_GPU,
} weft_schedule;

typedef enum weft_log_level {
    WEFT_LOG_DEBUG,
    WEFT_LOG_WARNING, // something failed, and weft recovered
} weft_log_level;

// May be called from any thread that uses the context, and must not call into the context.
typedef void weft_log_callback(void *user, weft_log_level level, const char *message);

typedef struct weft_context_options {
    size_t struct_size; // sizeof(weft_context_options)
    // "gpu", "cpu", "all", an index in the device list, or part of the name of a device or of its
    // platform. NULL: $WEFT_DEVICE, else the best GPU, else the CPU.
    const char *device;
    // Holds compiled programs. NULL: $WEFT_CACHE_DIR, else $XDG_CACHE_HOME/weft, else
    // ~/.cache/weft. An empty string keeps programs in memory only.
    const char *cache_dir;
    uint64_t cache_max_size; // in bytes. 0: $WEFT_CACHE_MAX_MB mebibytes, else 256 MiB
    weft_schedule schedule;
    weft_log_callback *log;
    void *log_user;
} weft_context_options;

// Skips a device that cannot be opened or fails the known-answer test, which runs once for each
// driver and is not in the program counts. `options` may be NULL, and need not outlive the call.
WEFT_API weft_status weft_context_create(const weft_context_options *options,
                                         weft_context **context, weft_error *error);

// Everything created from the context must be destroyed first. Accepts NULL.
WEFT_API void weft_context_destroy(weft_context *context);

// 1, unless "all" selected the devices. The best comes first.
WEFT_API int weft_context_device_count(const weft_context *context);

// NULL if `index` is past the context's last device.
WEFT_API const weft_device_info *weft_context_device_info(const weft_context *context, int index);

typedef struct weft_program_counts {
    int compiled; // built from source
    int cached;   // loaded from the cache directory
    int rejected; // found in the cache directory but unusable, so built from source instead
} weft_program_counts;

// Totals over the context's life and all its devices.
WEFT_API weft_program_counts weft_context_program_counts(const weft_context *context);

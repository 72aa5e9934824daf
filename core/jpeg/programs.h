// The JPEG kernels of one queue, each compiled when it is first launched.
#pragma once

#include "base/string_buffer.h"
#include "runtime/queue.h"

typedef enum weft_jpeg_program : uint8_t {
    WEFT_JPEG_DECODE,
    WEFT_JPEG_TRANSFORM,
    WEFT_JPEG_ENCODE,
    WEFT_JPEG_PROGRAM_COUNT,
} weft_jpeg_program;

// It is ready once the first two fields are set.
typedef struct weft_jpeg_programs {
    weft_device *device;
    weft_queue *queue;
    weft_kernel *kernels[WEFT_JPEG_PROGRAM_COUNT];
} weft_jpeg_programs;

// Whether the device allows the work-groups of the kernels for its schedule.
bool weft_jpeg_is_device_supported(const weft_device *device);

#define WEFT_ARGUMENT(value) ((weft_argument){sizeof(typeof(value)), &(value)})

// Launches `group_count` work-groups. On the CPU schedule each has one work-item.
weft_status weft_jpeg_launch(weft_jpeg_programs *programs, weft_jpeg_program program,
                             int group_count, const weft_argument *arguments, int argument_count,
                             weft_error *error);

int weft_jpeg_get_group_size(const weft_device *device, weft_jpeg_program program);

void weft_jpeg_programs_free(weft_jpeg_programs *programs);

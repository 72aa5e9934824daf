// Runs external kernel stages: users' kernels on OpenCL images.
#pragma once

#include "plan/stage.h"
#include "runtime/queue.h"

// Device memory that one queue's external kernels reuse. A zeroed one is ready to use.
typedef struct weft_external_kernel_scratch {
    int size[2];
    cl_mem images[2];
    cl_mem tile; // a buffer of the images' size, while tiles are in use
} weft_external_kernel_scratch;

void weft_external_kernel_scratch_free(weft_external_kernel_scratch *scratch);

typedef struct weft_external_kernel_call {
    const weft_stage *stage;
    // What the buffers hold, from their start, as RGBA floats with no gap. Rows nearer than the
    // stage's radius to a cut come out wrong.
    weft_span rows;
    cl_mem input, output;
    double *milliseconds; // as in weft_launch; covers only the last tile
} weft_external_kernel_call;

weft_status weft_external_kernel_enqueue(weft_device *device, weft_queue *queue,
                                         weft_external_kernel_scratch *scratch,
                                         const weft_external_kernel_call *call, weft_error *error);

// The program that `kernel` runs as, which the caller frees; nullptr if memory ran out.
// `tiled_size` is the size of the full image if it is run in tiles, and otherwise nullptr.
char *weft_external_kernel_generate_source(const weft_external_kernel *kernel,
                                           const int *tiled_size);

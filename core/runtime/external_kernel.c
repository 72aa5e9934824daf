#include "runtime/external_kernel.h"

#include "base/embedded.h"
#include "base/string_buffer.h"
#include "graph/graph.h"
#include "runtime/image_format.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PIXEL_SIZE = 4 * sizeof(float), TILE_INTERIOR = 4096, IN = 0, OUT = 1 };

typedef struct external_job {
    weft_device *device;
    weft_queue *queue;
    weft_external_kernel_scratch *scratch;
    const weft_stage *stage;
    cl_mem buffers[2];
    int top, size[2]; // of the part of the image that the buffers hold
    int tile[2];      // with its halo
    bool tiled;       // the kernel's images are tiles of the full image
    weft_kernel *kernel;
    weft_launch launch;
} external_job;

char *weft_external_kernel_generate_source(const weft_external_kernel *kernel,
                                           const int *tiled_size) {
    weft_string_buffer text = {0};
    if (tiled_size)
        weft_string_buffer_printf(&text,
                                  "#define WEFT_WHOLE_WIDTH %d\n#define WEFT_WHOLE_HEIGHT %d\n",
                                  tiled_size[WEFT_X], tiled_size[WEFT_Y]);
    weft_string_buffer_append_string(
        &text, weft_embedded_get_text(weft_embedded_kernels, "user_kernel.cl"));
    weft_string_buffer_append_string(&text, kernel->source);
    // Declared a second time, the kernel has its signature checked by the compiler.
    weft_string_buffer_printf(&text,
                              "\n#line 1 \"the expected signature\"\n"
                              "kernel void %s(read_only image2d_t, write_only image2d_t",
                              kernel->entry);
    for (int i = 0; i < kernel->numbers.count; i++)
        weft_string_buffer_append_string(&text, ", float");
    weft_string_buffer_append_string(&text, ");\n");
    return weft_string_buffer_detach(&text);
}

static void report_signature_error(const weft_stage *stage, const char *label, weft_error *error) {
    char conflict[WEFT_MAX_ID_LENGTH + 32];
    snprintf(conflict, sizeof conflict, "conflicting types for '%s'", stage->external_kernel.entry);
    bool has_conflict = strstr(error->message, conflict);
    if (!has_conflict && !strstr(error->message, "no kernel named"))
        return;
    weft_string_buffer floats = {0};
    for (int i = 0; i < stage->external_kernel.numbers.count; i++)
        weft_string_buffer_printf(&floats, ", float arg%d", i + 1);
    weft_error_set(error, WEFT_ERROR_BUILD,
                   "%s: %s '%s'. With %d in 'args', the expected signature is\n"
                   "kernel void %s(read_only image2d_t in, write_only image2d_t out%s)",
                   label,
                   has_conflict ? "wrong signature for the kernel" : "the file has no kernel named",
                   stage->external_kernel.entry, stage->external_kernel.numbers.count,
                   stage->external_kernel.entry, floats.data ? floats.data : "");
    weft_string_buffer_free(&floats);
}

static weft_status create_kernel(external_job *job, const char *label, weft_error *error) {
    const weft_stage *stage = job->stage;
    char *source = weft_external_kernel_generate_source(&stage->external_kernel,
                                                        job->tiled ? stage->size : nullptr);
    if (!source)
        return weft_fail_memory(error);
    weft_status status = weft_kernel_create(job->device, source, stage->external_kernel.entry,
                                            label, &job->kernel, error);
    free(source);
    if (status == WEFT_ERROR_BUILD && error)
        report_signature_error(stage, label, error);
    return status;
}

static weft_status select_tile_size(external_job *job, const char *label, weft_error *error) {
    const weft_device_info *info = job->device->info;
    const int *size = job->size, radius = job->stage->external_kernel.radius;
    int limit[2] = {(int)info->max_image_width, (int)info->max_image_height};
    if (limit[WEFT_X] == 0)
        return weft_fail(error, WEFT_ERROR_DEVICE, "%s needs OpenCL images, which %s lacks", label,
                         info->name);
    job->tiled = size[WEFT_X] > limit[WEFT_X] || size[WEFT_Y] > limit[WEFT_Y] ||
                 size[WEFT_Y] < job->stage->size[WEFT_Y];
    const char *reason = nullptr;
    for (int axis = 0; axis < 2; axis++) {
        int max_size = weft_min(limit[axis], TILE_INTERIOR + 2 * radius);
        job->tile[axis] = job->tiled ? weft_min(size[axis], max_size) : size[axis];
        if (job->tile[axis] < size[axis] && job->tile[axis] <= 2 * radius)
            reason = "its 'radius' leaves no interior in a tile";
    }
    if (job->tiled && radius < 0)
        reason = "to run it in tiles, give 'radius', how far the kernel reads from its own "
                 "pixel, and use no normalized coordinates";
    if (reason)
        return weft_fail(error, WEFT_ERROR_LIMIT,
                         "%s: %dx%d is beyond the largest OpenCL image of %s, %dx%d; %s", label,
                         size[WEFT_X], size[WEFT_Y], info->name, limit[WEFT_X], limit[WEFT_Y],
                         reason);
    return WEFT_OK;
}

void weft_external_kernel_scratch_free(weft_external_kernel_scratch *scratch) {
    cl_mem objects[] = {scratch->images[IN], scratch->images[OUT], scratch->tile};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(objects); i++)
        if (objects[i] && !weft_driver_is_forked())
            clReleaseMemObject(objects[i]);
    *scratch = (weft_external_kernel_scratch){0};
}

static weft_status reserve_scratch(const external_job *job, weft_error *error) {
    weft_external_kernel_scratch *scratch = job->scratch;
    weft_pixels shape = {.width = job->tile[WEFT_X],
                         .height = job->tile[WEFT_Y],
                         .format = weft_make_canonical_format(4, WEFT_FLOAT)};
    if (memcmp(scratch->size, job->tile, sizeof job->tile) != 0) {
        weft_external_kernel_scratch_free(scratch);
        for (int i = 0; i < 2; i++)
            WEFT_TRY(weft_image_allocate(job->device->context, &shape, &scratch->images[i], error));
        memcpy(scratch->size, job->tile, sizeof job->tile);
    }
    cl_int result = CL_SUCCESS;
    if (job->tiled && !scratch->tile)
        scratch->tile =
            clCreateBuffer(job->device->context, CL_MEM_READ_WRITE,
                           weft_pixels_get_stride(&shape) * shape.height, nullptr, &result);
    return weft_cl_check(result, "clCreateBuffer", error);
}

// There is exactly one job-item for each pixel, so a group's size must divide the image's. PoCL
// compiles again for each group size, which on a CPU is therefore always 1.
static weft_status select_work_groups(external_job *job, weft_error *error) {
    weft_kernel_limits limits;
    WEFT_TRY(weft_kernel_get_limits(job->kernel, &limits, error));
    bool cpu = job->device->info->type == WEFT_DEVICE_CPU;
    int max_items = cpu ? 1 : weft_min((int)limits.max_work_group_size, 128);
    for (int axis = 0; axis < 2; axis++) {
        int size = weft_min(max_items, 64);
        while (job->tile[axis] % size != 0)
            size--;
        job->launch.group_size[axis] = size;
        job->launch.groups[axis] = job->tile[axis] / size;
        max_items /= size;
    }
    return WEFT_OK;
}

static weft_status run_images(external_job *job, cl_mem input, cl_mem output, weft_error *error) {
    const cl_mem *images = job->scratch->images;
    size_t zero[3] = {0}, region[3] = {job->tile[WEFT_X], job->tile[WEFT_Y], 1};
    WEFT_ENQUEUE(job->queue, error, clEnqueueCopyBufferToImage, input, images[IN], 0, zero, region);
    // A pixel that the kernel does not write keeps its value, and never shows an earlier image.
    WEFT_ENQUEUE(job->queue, error, clEnqueueCopyBufferToImage, input, images[OUT], 0, zero,
                 region);
    WEFT_TRY(weft_queue_launch(job->queue, job->kernel, &job->launch, error));
    WEFT_ENQUEUE(job->queue, error, clEnqueueCopyImageToBuffer, images[OUT], output, zero, region,
                 0);
    return WEFT_OK;
}

// The pixels that a tile computes along `axis`, from `begin` on; sets the tile's origin. Tiles at
// an edge lie against it, so that all have one size and the kernel meets the true edge.
static weft_span position_tile(external_job *job, weft_axis axis, int begin) {
    int size = job->size[axis], tile = job->tile[axis];
    int radius = job->stage->external_kernel.radius,
        origin = weft_clamp(begin - radius, 0, size - tile);
    job->launch.offset[axis] = origin + (axis == WEFT_Y ? job->top : 0);
    return (weft_span){begin, origin + tile == size ? size : origin + tile - radius};
}

static weft_status run_tile(external_job *job, weft_span x, weft_span y, weft_error *error) {
    cl_mem tile = job->scratch->tile;
    const size_t *origin = job->launch.offset;
    size_t pitch = (size_t)job->size[WEFT_X] * PIXEL_SIZE;
    size_t zero[3] = {0}, tile_origin[3] = {origin[WEFT_X] * PIXEL_SIZE, origin[WEFT_Y] - job->top};
    size_t tile_region[3] = {(size_t)job->tile[WEFT_X] * PIXEL_SIZE, job->tile[WEFT_Y], 1};
    WEFT_ENQUEUE(job->queue, error, clEnqueueCopyBufferRect, job->buffers[IN], tile, tile_origin,
                 zero, tile_region, pitch, 0, tile_region[0], 0);
    WEFT_TRY(run_images(job, tile, tile, error));
    size_t target[3] = {(size_t)x.begin * PIXEL_SIZE, y.begin};
    size_t interior_origin[3] = {target[0] - tile_origin[0], target[1] - tile_origin[1]};
    size_t interior_region[3] = {(size_t)weft_span_get_length(x) * PIXEL_SIZE,
                                 weft_span_get_length(y), 1};
    WEFT_ENQUEUE(job->queue, error, clEnqueueCopyBufferRect, tile, job->buffers[OUT],
                 interior_origin, target, interior_region, tile_region[0], 0, pitch, 0);
    return WEFT_OK;
}

static weft_status run_tiles(external_job *job, weft_error *error) {
    for (weft_span y = {0}; y.end < job->size[WEFT_Y];) {
        y = position_tile(job, WEFT_Y, y.end);
        for (weft_span x = {0}; x.end < job->size[WEFT_X];) {
            x = position_tile(job, WEFT_X, x.end);
            WEFT_TRY(run_tile(job, x, y, error));
        }
    }
    return WEFT_OK;
}

static weft_status run_kernel(external_job *job, weft_error *error) {
    WEFT_TRY(select_work_groups(job, error));
    weft_floats numbers = job->stage->external_kernel.numbers;
    weft_argument *arguments = calloc(2 + numbers.count, sizeof *arguments);
    if (!arguments)
        return weft_fail_memory(error);
    for (int i = 0; i < 2; i++)
        arguments[i] = (weft_argument){sizeof(cl_mem), &job->scratch->images[i]};
    for (int i = 0; i < numbers.count; i++)
        arguments[2 + i] = (weft_argument){sizeof(float), &numbers.values[i]};
    job->launch.arguments = arguments;
    job->launch.argument_count = 2 + numbers.count;
    weft_status status = job->tiled ? run_tiles(job, error)
                                    : run_images(job, job->buffers[IN], job->buffers[OUT], error);
    free(arguments);
    return status;
}

weft_status weft_external_kernel_enqueue(weft_device *device, weft_queue *queue,
                                         weft_external_kernel_scratch *scratch,
                                         const weft_external_kernel_call *call, weft_error *error) {
    const weft_stage *stage = call->stage;
    external_job job = {device,
                        queue,
                        scratch,
                        stage,
                        .buffers = {call->input, call->output},
                        .top = call->rows.begin,
                        .size = {stage->size[WEFT_X], weft_span_get_length(call->rows)},
                        .launch.milliseconds = call->milliseconds};
    char label[WEFT_MAX_ID_LENGTH + 16];
    snprintf(label, sizeof label, "node '%s'", stage->label);
    WEFT_TRY(select_tile_size(&job, label, error));
    WEFT_TRY(create_kernel(&job, label, error));
    weft_status status = reserve_scratch(&job, error);
    if (status == WEFT_OK)
        status = run_kernel(&job, error);
    weft_kernel_destroy(job.kernel);
    return status;
}

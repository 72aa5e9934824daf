// The device's copy rate: the better of a kernel's and the driver's own.
#include "base/embedded.h"
#include "bench/timing.h"
#include "runtime/context.h"
#include "runtime/memory.h"

#include <stdlib.h>

// Two buffers of this size are larger than most caches.
enum {
    BUFFER_SIZE = 128 << 20,
    RUN_COUNT = 5,
    VECTOR_SIZE = 16,
    CPU_VECTOR_COUNT = 4096,
    GPU_GROUP_SIZE = 256
};

typedef struct copy_benchmark {
    weft_device *device;
    weft_queue *queue;
    weft_kernel *kernel;
    weft_device_buffer source, destination;
    size_t size;
    double milliseconds;
} copy_benchmark;

static weft_status copy_by_kernel(void *user, weft_error *error) {
    copy_benchmark *self = user;
    bool is_cpu = self->device->info->type == WEFT_DEVICE_CPU;
    cl_int vector_count = is_cpu ? CPU_VECTOR_COUNT : 1;
    weft_kernel_limits limits;
    WEFT_TRY(weft_kernel_get_limits(self->kernel, &limits, error));
    size_t group_size = is_cpu ? 1 : GPU_GROUP_SIZE;
    while (group_size > 1 && group_size > limits.max_work_group_size)
        group_size /= 2;
    weft_argument arguments[] = {{sizeof(cl_mem), &self->source.memory},
                                 {sizeof(cl_mem), &self->destination.memory},
                                 {sizeof vector_count, &vector_count}};
    weft_launch launch = {arguments,
                          WEFT_ARRAY_LENGTH(arguments),
                          {self->size / VECTOR_SIZE / vector_count / group_size, 1},
                          {group_size, 1},
                          .milliseconds = &self->milliseconds};
    WEFT_TRY(weft_queue_launch(self->queue, self->kernel, &launch, error));
    return weft_queue_finish(self->queue, error);
}

static weft_status copy_by_driver(void *user, weft_error *error) {
    copy_benchmark *self = user;
    WEFT_TRY(weft_queue_copy(self->queue, self->source.memory, self->destination.memory, self->size,
                             &self->milliseconds, error));
    return weft_queue_finish(self->queue, error);
}

// Memory that was never written may be one shared page, and zeros may be compressed.
static weft_status fill_source(copy_benchmark *self, weft_error *error) {
    uint32_t *words = malloc(self->size);
    if (!words)
        return weft_fail_memory(error);
    for (uint32_t i = 0; i < self->size / sizeof *words; i++)
        words[i] = i * 2654435761U;
    weft_status status =
        weft_device_buffer_copy(self->device, &self->source, words, self->size, error);
    free(words);
    return status;
}

static weft_status measure_rate(copy_benchmark *self, double *rate, weft_error *error) {
    WEFT_TRY(weft_queue_create(self->device, true, &self->queue, error));
    WEFT_TRY(weft_kernel_create(self->device,
                                weft_embedded_get_text(weft_embedded_kernels, "copy.cl"), "copy",
                                "copy", &self->kernel, error));
    WEFT_TRY(fill_source(self, error));
    WEFT_TRY(weft_device_buffer_reserve(self->device, &self->destination, self->size, error));
    const weft_timed_step methods[] = {{copy_by_kernel, self, &self->milliseconds, 1},
                                       {copy_by_driver, self, &self->milliseconds, 1}};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(methods); i++) {
        weft_bench_times times;
        WEFT_TRY(weft_time_step(&methods[i], RUN_COUNT, 0.1, &times, error));
        double method_rate = times.min > 0 ? 2e3 * (double)self->size / times.min : 0;
        *rate = method_rate > *rate ? method_rate : *rate;
    }
    return WEFT_OK;
}

weft_status weft_bench_copy_rate(weft_context *context, int device, double *rate,
                                 weft_error *error) {
    *rate = 0;
    WEFT_TRY(weft_context_check_device(context, device, error));
    copy_benchmark self = {context->devices[device], .size = BUFFER_SIZE};
    while (self.size > self.device->max_allocation || self.size > self.device->global_memory / 4)
        self.size /= 2;
    weft_status status = measure_rate(&self, rate, error);
    weft_queue_destroy(self.queue);
    weft_kernel_destroy(self.kernel);
    weft_device_buffer_free(&self.source);
    weft_device_buffer_free(&self.destination);
    return status;
}

// Kernels: a thread's handle on a shared program, whose first launch validates that program.
#include "runtime/program_table.h"
#include "runtime/queue_state.h"
#include "runtime/signal_handlers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

struct weft_kernel {
    weft_program *program;
    cl_kernel handle;
    uint64_t build_id; // the program's, when `handle` was created
    bool validated;
    char label[WEFT_LABEL_SIZE];
    char entry[];
};

static weft_status add_label_context(const weft_kernel *kernel, weft_status status,
                                     weft_error *error) {
    if (status != WEFT_OK)
        weft_error_add_context(error, "%s: ", kernel->label);
    return status;
}

// With the program locked: recreates the kernel's handle if the program was rebuilt.
static weft_status update_kernel_handle(weft_kernel *kernel, weft_error *error) {
    weft_program *program = kernel->program;
    if (!kernel->handle || kernel->build_id != program->build_id) {
        if (kernel->handle)
            clReleaseKernel(kernel->handle);
        kernel->handle = nullptr;
        WEFT_TRY(add_label_context(
            kernel, weft_program_create_kernel(program, kernel->entry, &kernel->handle, error),
            error));
    }
    kernel->build_id = program->build_id;
    kernel->validated = program->validated;
    return WEFT_OK;
}

weft_status weft_kernel_create(weft_device *device, const char *source, const char *entry,
                               const char *label, weft_kernel **kernel, weft_error *error) {
    WEFT_TRY(weft_driver_check_process(error));
    size_t entry_size = strlen(entry) + 1;
    weft_kernel *new_kernel = calloc(1, sizeof *new_kernel + entry_size);
    weft_program *program = new_kernel ? weft_program_acquire(device, source) : nullptr;
    if (!program) {
        free(new_kernel);
        return weft_fail_memory(error);
    }
    new_kernel->program = program;
    memcpy(new_kernel->entry, entry, entry_size);
    snprintf(new_kernel->label, sizeof new_kernel->label, "%s", label);
    pthread_mutex_lock(&program->lock);
    weft_status status = update_kernel_handle(new_kernel, error);
    pthread_mutex_unlock(&program->lock);
    if (status != WEFT_OK) {
        weft_kernel_destroy(new_kernel);
        return status;
    }
    *kernel = new_kernel;
    return WEFT_OK;
}

void weft_kernel_destroy(weft_kernel *kernel) {
    if (!kernel || weft_driver_is_forked())
        return;
    if (kernel->handle)
        clReleaseKernel(kernel->handle);
    weft_program_release(kernel->program);
    free(kernel);
}

weft_status weft_kernel_get_limits(const weft_kernel *kernel, weft_kernel_limits *limits,
                                   weft_error *error) {
    const weft_device *device = kernel->program->device;
    size_t work_group_size = 0;
    cl_ulong local_memory_size = 0;
    WEFT_TRY(WEFT_CL(error, clGetKernelWorkGroupInfo, kernel->handle, device->id,
                     CL_KERNEL_WORK_GROUP_SIZE, sizeof work_group_size, &work_group_size, nullptr));
    WEFT_TRY(WEFT_CL(error, clGetKernelWorkGroupInfo, kernel->handle, device->id,
                     CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_memory_size, &local_memory_size,
                     nullptr));
    *limits = (weft_kernel_limits){
        work_group_size < device->max_group_size ? work_group_size : device->max_group_size,
        local_memory_size};
    return WEFT_OK;
}

weft_status weft_kernel_precompile(weft_device *device, const char *source, const char *entry,
                                   weft_error *error) {
    weft_kernel *kernel = nullptr;
    WEFT_TRY(weft_kernel_create(device, source, entry, entry, &kernel, error));
    pthread_mutex_lock(&kernel->program->lock);
    weft_program_save(kernel->program);
    pthread_mutex_unlock(&kernel->program->lock);
    weft_kernel_destroy(kernel);
    return WEFT_OK;
}

static weft_launch_signature compute_signature(const weft_kernel *kernel,
                                               const weft_ndrange *range) {
    uint64_t name_hash = XXH3_64bits(kernel->entry, strlen(kernel->entry));
    uint64_t variant[] = {name_hash, kernel->build_id, range->local_size[0], range->local_size[1]};
    const size_t *size = range->global_size;
    return (weft_launch_signature){name_hash, XXH3_64bits(variant, sizeof variant),
                                   size[0] > size[1] ? size[0] : size[1],
                                   range->offset[0] != 0 || range->offset[1] != 0};
}

static weft_status set_arguments_and_enqueue(weft_queue *queue, const weft_kernel *kernel,
                                             const weft_launch *launch, weft_error *error) {
    for (int i = 0; i < launch->argument_count; i++)
        WEFT_TRY(WEFT_CL(error, clSetKernelArg, kernel->handle, i, launch->arguments[i].size,
                         launch->arguments[i].value));
    weft_ndrange range = {.kernel = kernel->handle};
    for (int axis = 0; axis < 2; axis++) {
        range.offset[axis] = launch->offset[axis];
        range.local_size[axis] = launch->group_size[axis];
        range.global_size[axis] = launch->groups[axis] * launch->group_size[axis];
    }
    range.signature = compute_signature(kernel, &range);
    return weft_queue_enqueue_ndrange(queue, &range, kernel->label, launch->milliseconds, error);
}

static weft_status enqueue_launch(weft_queue *queue, const weft_kernel *kernel,
                                  const weft_launch *launch, weft_error *error) {
    return add_label_context(kernel, set_arguments_and_enqueue(queue, kernel, launch, error),
                             error);
}

// With the program locked and the queue empty: launches and waits, until a build of it works.
static weft_status launch_and_validate(weft_queue *queue, weft_kernel *kernel,
                                       const weft_launch *launch, weft_error *error) {
    weft_error cause;
    do {
        WEFT_TRY(update_kernel_handle(kernel, error));
        if (enqueue_launch(queue, kernel, launch, &cause) == WEFT_OK &&
            weft_queue_finish(queue, &cause) == WEFT_OK) {
            if (!kernel->program->validated)
                weft_program_save(kernel->program);
            kernel->validated = kernel->program->validated = true;
            return WEFT_OK;
        }
    } while (weft_program_fall_back(kernel->program, &cause));
    return weft_fail(error, cause.status, "%s", cause.message);
}

static weft_status launch_if_validated(weft_queue *queue, weft_kernel *kernel,
                                       const weft_launch *launch, weft_error *error) {
    pthread_mutex_lock(&kernel->program->lock);
    weft_status status = update_kernel_handle(kernel, error);
    pthread_mutex_unlock(&kernel->program->lock);
    WEFT_TRY(status);
    return kernel->validated ? enqueue_launch(queue, kernel, launch, error)
                             : weft_fail(error, WEFT_ERROR_CANCELLED,
                                         "the program has not been validated by a first launch");
}

weft_status weft_queue_launch(weft_queue *queue, weft_kernel *kernel, const weft_launch *launch,
                              weft_error *error) {
    WEFT_TRY(weft_driver_check_process(error));
    weft_status status;
    if (kernel->validated) {
        status = enqueue_launch(queue, kernel, launch, error);
    } else if (weft_queue_is_adopted(queue)) {
        status = launch_if_validated(queue, kernel, launch, error);
    } else {
        // An earlier command's failure must not be attributed to this program.
        WEFT_TRY(weft_queue_finish(queue, error));
        pthread_mutex_lock(&kernel->program->lock);
        weft_signal_handlers host_handlers; // a driver may compile at the first launch
        weft_signal_handlers_save(&host_handlers);
        status = launch_and_validate(queue, kernel, launch, error);
        weft_signal_handlers_restore(&host_handlers);
        pthread_mutex_unlock(&kernel->program->lock);
    }
    return status;
}

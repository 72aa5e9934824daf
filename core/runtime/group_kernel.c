#include "runtime/group_kernel.h"

#include "codegen/codegen.h"
#include "plan/reductions.h"
#include "plan/tile_kernels.h"

#include <unistd.h>

enum { MAX_BINDINGS = WEFT_MAX_FUSED_STAGES + WEFT_MAX_PLANES };

// Sets `kernel->kernel` and the argument table, for the kernel's present work-group size.
static weft_status build_kernel(weft_group_kernel *kernel, weft_device *device,
                                weft_kernel_limits *limits, weft_error *error) {
    weft_kernel_code code;
    weft_status status =
        weft_generate_kernel(kernel->plan, kernel->group, kernel->work_group_size, &code, error);
    if (status == WEFT_OK)
        status = weft_device_buffer_copy(device, &kernel->argument_table, code.table.data,
                                         code.table.length, error);
    if (status == WEFT_OK)
        status = weft_kernel_create(device, code.source.data, code.entry, code.label,
                                    &kernel->kernel, error);
    if (status == WEFT_OK)
        status = weft_kernel_get_limits(kernel->kernel, limits, error);
    if (status == WEFT_OK && limits->local_memory_size > device->local_memory)
        status =
            weft_fail(error, WEFT_ERROR_DEVICE,
                      "the kernel of '%s' needs %zu bytes of local memory, but %s has %zu",
                      code.label, limits->local_memory_size, device->name, device->local_memory);
    weft_kernel_code_free(&code);
    return status;
}

weft_status weft_group_kernel_compile(weft_group_kernel *kernel, weft_device *device,
                                      weft_error *error) {
    // A kernel's own limit is known only once it is compiled, and depends on its registers.
    weft_kernel_limits limits = {.max_work_group_size = device->max_group_size};
    while (!kernel->kernel) {
        kernel->work_group_size = weft_group_select_work_group_size(kernel->plan, kernel->group,
                                                                    limits.max_work_group_size);
        weft_status status = build_kernel(kernel, device, &limits, error);
        bool exceeds_limit = kernel->work_group_size > 1 &&
                             (size_t)kernel->work_group_size > limits.max_work_group_size;
        if (status != WEFT_OK || exceeds_limit) {
            weft_kernel_destroy(kernel->kernel);
            kernel->kernel = nullptr;
        }
        WEFT_TRY(status);
    }
    return WEFT_OK;
}

// OpenCL reports only the cache that all cores share, but a CPU device is the host.
static size_t get_core_cache_size() {
    return weft_clamp((int)sysconf(_SC_LEVEL2_CACHE_SIZE), 256 << 10, 2 << 20);
}

// Whatever the outcome, free the schedule's table afterwards.
static weft_status build_schedule(const weft_group_kernel *kernel, weft_launch_request request,
                                  weft_launch_schedule *schedule, weft_error *error) {
    request.cache_size = get_core_cache_size();
    if (weft_group_build_schedule(kernel->plan, kernel->group, &request, schedule))
        return WEFT_OK;
    return weft_fail(error, WEFT_ERROR_MEMORY,
                     "out of memory for a kernel's row buffers; an intermediate image of the "
                     "pipeline may be too large");
}

weft_status weft_group_kernel_get_scratch_size(const weft_group_kernel *kernel,
                                               const weft_device *device, size_t *size,
                                               weft_error *error) {
    weft_launch_request request = {{0, weft_group_get_result(kernel->group)->size[WEFT_Y]},
                                   .compute_unit_count = device->compute_units};
    weft_launch_schedule schedule;
    weft_status status = build_schedule(kernel, request, &schedule, error);
    weft_string_buffer_free(&schedule.table);
    *size = schedule.scratch_size;
    return status;
}

weft_status weft_group_kernel_schedule(weft_group_kernel *kernel, weft_device *device,
                                       weft_span rows, int compute_unit_count, weft_error *error) {
    const weft_launch_request *current = &kernel->request;
    if (rows.begin == current->rows.begin && rows.end == current->rows.end &&
        compute_unit_count == current->compute_unit_count)
        return WEFT_OK;
    kernel->request = (weft_launch_request){};
    size_t state_size = weft_stage_get_state_size(weft_group_get_result(kernel->group));
    if (state_size)
        WEFT_TRY(weft_device_buffer_reserve(device, &kernel->state, state_size, error));
    weft_launch_request request = {rows, .compute_unit_count = compute_unit_count};
    weft_launch_schedule schedule;
    weft_status status = build_schedule(kernel, request, &schedule, error);
    if (status == WEFT_OK)
        status = weft_device_buffer_copy(device, &kernel->schedule_table, schedule.table.data,
                                         schedule.table.length, error);
    weft_string_buffer_free(&schedule.table);
    WEFT_TRY(status);
    kernel->request = request;
    memcpy(kernel->group_counts, schedule.group_counts, sizeof kernel->group_counts);
    kernel->scratch_size = schedule.scratch_size;
    return WEFT_OK;
}

// `phase` is the last of the launch's arguments.
static weft_status launch_reduction(const weft_group_kernel *kernel, weft_queue *queue,
                                    weft_launch launch, cl_int *phase, weft_error *error) {
    const weft_stage *stage = weft_group_get_reduction(kernel->group);
    weft_span rows = kernel->request.rows;
    int last_phase = rows.end == stage->size[WEFT_Y] ? WEFT_PHASE_TABULATE : WEFT_PHASE_COUNT;
    for (*phase = rows.begin == 0 ? WEFT_PHASE_CLEAR : WEFT_PHASE_COUNT; *phase <= last_phase;
         ++*phase) {
        launch.groups[WEFT_X] = *phase == WEFT_PHASE_COUNT
                                    ? kernel->group_counts[WEFT_X]
                                    : weft_reduction_get_histogram_count(&stage->reduction);
        WEFT_TRY(weft_queue_launch(queue, kernel->kernel, &launch, error));
    }
    return WEFT_OK;
}

weft_status weft_group_kernel_launch(const weft_group_kernel *kernel, weft_queue *queue,
                                     const weft_binding *bindings, cl_mem scratch,
                                     double *milliseconds, weft_error *error) {
    const weft_fusion_group *group = kernel->group;
    int binding_count =
        group->buffer_count + weft_stage_get_plane_count(weft_group_get_result(group));
    weft_argument arguments[2 * MAX_BINDINGS + 5];
    cl_long4 buffer_layouts[MAX_BINDINGS];
    int count = 0;
    for (int i = 0; i < binding_count; i++) {
        buffer_layouts[i] = (cl_long4){.s = {[WEFT_BUFFER_ORIGIN] = bindings[i].origin,
                                             [WEFT_BUFFER_STRIDE] = bindings[i].stride,
                                             [WEFT_BUFFER_SIZE] = bindings[i].size}};
        arguments[count++] = (weft_argument){sizeof(cl_mem), &bindings[i].memory};
        arguments[count++] = (weft_argument){sizeof(cl_long4), &buffer_layouts[i]};
    }
    arguments[count++] = (weft_argument){sizeof(cl_mem), &kernel->argument_table.memory};
    arguments[count++] = (weft_argument){sizeof(cl_mem), &kernel->argument_table.memory};
    arguments[count++] = (weft_argument){sizeof(cl_mem), &kernel->schedule_table.memory};
    if (kernel->scratch_size)
        arguments[count++] = (weft_argument){sizeof(cl_mem), &scratch};
    const weft_stage *tile_kernel = weft_group_get_tile_kernel(group);
    cl_int launch_index = 0;
    if (tile_kernel || weft_group_get_reduction(group))
        arguments[count++] = (weft_argument){sizeof launch_index, &launch_index};
    weft_launch launch = {.arguments = arguments,
                          .argument_count = count,
                          .groups = {kernel->group_counts[WEFT_X], kernel->group_counts[WEFT_Y]},
                          .group_size = {kernel->work_group_size, 1},
                          .milliseconds = milliseconds};
    if (weft_group_get_reduction(group))
        return launch_reduction(kernel, queue, launch, &launch_index, error);
    for (; launch_index < (tile_kernel ? tile_kernel->tile_kernel.tiling.launch_count : 1);
         launch_index++)
        WEFT_TRY(weft_queue_launch(queue, kernel->kernel, &launch, error));
    return WEFT_OK;
}

void weft_group_kernel_free(weft_group_kernel *kernel) {
    weft_kernel_destroy(kernel->kernel);
    weft_device_buffer_free(&kernel->argument_table);
    weft_device_buffer_free(&kernel->schedule_table);
    weft_device_buffer_free(&kernel->state);
}

#include "runtime/execution.h"

#include <stdlib.h>

// One call of weft_execution_enqueue.
typedef struct enqueue_state {
    weft_execution *execution;
    weft_workspace *workspace;
    const weft_binding *sources, *outputs;
} enqueue_state;

void weft_workspace_clear(weft_workspace *workspace) {
    weft_device_buffer_free(&workspace->scratch);
    weft_external_kernel_scratch_free(&workspace->external_scratch);
    weft_resident_images_free(&workspace->resident_images);
    while (workspace->slot_count)
        weft_device_buffer_free(&workspace->slots[--workspace->slot_count]);
    free(workspace->slots);
    workspace->slots = nullptr;
}

weft_status weft_execution_create(const weft_device *device, const weft_graph *graph,
                                  const weft_request *request, weft_execution **execution,
                                  weft_error *error) {
    *execution = nullptr;
    weft_execution *created = calloc(1, sizeof *created);
    if (!created)
        return weft_fail_memory(error);
    weft_plan *plan = &created->plan;
    weft_plan_device target = {device->gpu_schedule ? WEFT_SCHEDULE_GPU : WEFT_SCHEDULE_CPU,
                               device->local_memory};
    weft_status status = weft_plan_create_for_device(graph, request, target, plan, error);
    created->kernels = WEFT_NEW(&plan->arena, weft_group_kernel, plan->group_count);
    created->rows = WEFT_NEW(&plan->arena, weft_span, plan->stage_count);
    created->milliseconds = WEFT_NEW(&plan->arena, double, plan->group_count);
    if (status == WEFT_OK && plan->arena.failed)
        status = weft_fail_memory(error);
    if (status != WEFT_OK) {
        weft_execution_destroy(created);
        return status;
    }
    for (int g = 0; g < plan->group_count; g++)
        created->kernels[g] = (weft_group_kernel){.plan = plan, .group = &plan->groups[g]};
    *execution = created;
    return WEFT_OK;
}

void weft_execution_destroy(weft_execution *execution) {
    if (!execution)
        return;
    for (int g = 0; execution->kernels && g < execution->plan.group_count; g++)
        weft_group_kernel_free(&execution->kernels[g]);
    weft_plan_free(&execution->plan);
    free(execution);
}

static bool is_external(const weft_fusion_group *group) {
    return weft_group_get_result(group)->kind == WEFT_STAGE_EXTERNAL_KERNEL;
}

weft_status weft_execution_get_scratch_size(const weft_execution *execution,
                                            const weft_device *device, size_t *size,
                                            weft_error *error) {
    *size = 0;
    for (int g = 0; g < execution->plan.group_count; g++) {
        size_t kernel_size = 0;
        if (!is_external(&execution->plan.groups[g]))
            WEFT_TRY(weft_group_kernel_get_scratch_size(&execution->kernels[g], device,
                                                        &kernel_size, error));
        *size = kernel_size > *size ? kernel_size : *size;
    }
    return WEFT_OK;
}

weft_status weft_execution_compile(weft_execution *execution, const weft_workspace *workspace,
                                   weft_error *error) {
    for (int g = 0; g < execution->plan.group_count; g++) {
        weft_group_kernel *kernel = &execution->kernels[g];
        if (kernel->kernel || is_external(kernel->group))
            continue;
        if (workspace->cancelled && *workspace->cancelled)
            return weft_fail(error, WEFT_ERROR_CANCELLED, "cancelled");
        WEFT_TRY(weft_group_kernel_compile(kernel, workspace->device, error));
    }
    return WEFT_OK;
}

void weft_execution_select_band(weft_execution *execution, weft_band band) {
    weft_plan_compute_rows(&execution->plan, band, execution->rows);
}

// The index, among the caller's bindings, of an image's first plane.
static int get_first_binding_index(const weft_image_layout *layouts, int image_index) {
    int index = 0;
    for (int i = 0; i < image_index; i++)
        index += layouts[i].plane_count;
    return index;
}

// For a buffer that holds the stage's rows from `first_row` on, with no gaps.
static weft_binding bind_buffer(const weft_plan *plan, const weft_stage *stage,
                                const weft_device_buffer *buffer, int first_row) {
    int64_t stride = (int64_t)weft_plan_get_row_size(plan, stage);
    return (weft_binding){buffer->memory, -first_row * stride, stride, (int64_t)buffer->size};
}

// Only an output has a `plane_index` other than 0.
static weft_binding get_binding(const enqueue_state *state, const weft_stage *stage,
                                int plane_index) {
    const weft_execution *execution = state->execution;
    const weft_plan *plan = &execution->plan;
    const weft_storage *storage = &plan->storage[stage->index];
    switch (stage->kind) {
    case WEFT_STAGE_SOURCE:
        return state
            ->sources[get_first_binding_index(plan->source_layouts, stage->source.image_index) +
                      stage->source.plane_index];
    case WEFT_STAGE_OUTPUT:
        return state
            ->outputs[get_first_binding_index(plan->output_layouts, stage->output.image_index) +
                      plane_index];
    case WEFT_STAGE_IMAGE:
        return bind_buffer(
            plan, stage, weft_resident_image_find(state->workspace->resident_images, stage->image),
            0);
    case WEFT_STAGE_REDUCE:
        const weft_group_kernel *kernel = execution->kernels;
        while (weft_group_get_result(kernel->group) != stage)
            kernel++;
        return bind_buffer(plan, stage, &kernel->state, 0);
    case WEFT_STAGE_VIEW:
        weft_binding binding = get_binding(state, stage->inputs[0], 0);
        binding.origin += stage->view.offset[WEFT_Y] * binding.stride +
                          stage->view.offset[WEFT_X] * (int64_t)weft_pixel_size(storage->format);
        return binding;
    default:
        return bind_buffer(plan, stage, &state->workspace->slots[storage->slot],
                           stage->is_persistent ? 0 : execution->rows[stage->index].begin);
    }
}

static weft_status reserve_slots(weft_workspace *workspace, const weft_execution *execution,
                                 weft_error *error) {
    const weft_plan *plan = &execution->plan;
    if (workspace->slot_count < plan->slot_count) {
        weft_workspace_clear(workspace);
        workspace->slots = calloc(plan->slot_count, sizeof *workspace->slots);
        if (!workspace->slots)
            return weft_fail_memory(error);
        workspace->slot_count = plan->slot_count;
    }
    for (int slot = 0; slot < plan->slot_count; slot++)
        WEFT_TRY(weft_device_buffer_reserve(workspace->device, &workspace->slots[slot],
                                            weft_plan_get_slot_size(plan, execution->rows, slot),
                                            error));
    return WEFT_OK;
}

// Scratch memory starts as zeros: it holds a counter, and unused lanes should be ordinary numbers.
static weft_status reserve_scratch(weft_workspace *workspace, size_t size, weft_error *error) {
    if (size <= workspace->scratch.size)
        return WEFT_OK;
    void *zeros = calloc(1, size);
    if (!zeros)
        return weft_fail_memory(error);
    weft_status status =
        weft_device_buffer_copy(workspace->device, &workspace->scratch, zeros, size, error);
    free(zeros);
    return status;
}

static weft_status enqueue_external_kernel(const enqueue_state *state, int g, weft_error *error) {
    weft_workspace *workspace = state->workspace;
    const weft_stage *stage = weft_group_get_result(&state->execution->plan.groups[g]);
    weft_external_kernel_call call = {
        stage, state->execution->rows[stage->index], get_binding(state, stage->inputs[0], 0).memory,
        get_binding(state, stage, 0).memory, &state->execution->milliseconds[g]};
    return weft_external_kernel_enqueue(workspace->device, workspace->queue,
                                        &workspace->external_scratch, &call, error);
}

static weft_status enqueue_group(const enqueue_state *state, int g, weft_error *error) {
    weft_workspace *workspace = state->workspace;
    weft_device *device = workspace->device;
    weft_group_kernel *kernel = &state->execution->kernels[g];
    const weft_fusion_group *group = kernel->group;
    const weft_stage *result = weft_group_get_result(group);
    weft_span rows = state->execution->rows[result->index];
    if (weft_span_is_empty(rows))
        return WEFT_OK;
    if (is_external(group))
        return enqueue_external_kernel(state, g, error);
    int queue_count = device->gpu_schedule ? 1 : workspace->other_queue_count + 1;
    WEFT_TRY(weft_group_kernel_schedule(kernel, device, rows,
                                        weft_divide_up(device->compute_units, queue_count), error));
    WEFT_TRY(reserve_scratch(workspace, kernel->scratch_size, error));

    weft_binding bindings[WEFT_MAX_FUSED_STAGES + WEFT_MAX_PLANES];
    for (int m = 0; m < group->stage_count; m++)
        if (group->stages[m].buffer >= 0)
            bindings[group->stages[m].buffer] = get_binding(state, group->stages[m].stage, 0);
    for (int i = 0; i < weft_stage_get_plane_count(result); i++)
        bindings[group->buffer_count + i] = get_binding(state, result, i);
    return weft_group_kernel_launch(kernel, workspace->queue, bindings, workspace->scratch.memory,
                                    &state->execution->milliseconds[g], error);
}

weft_status weft_execution_enqueue(weft_execution *execution, weft_workspace *workspace,
                                   const weft_binding *sources, const weft_binding *outputs,
                                   weft_error *error) {
    WEFT_TRY(weft_execution_compile(execution, workspace, error));
    WEFT_TRY(reserve_slots(workspace, execution, error));
    WEFT_TRY(weft_resident_images_upload(&workspace->resident_images, workspace->device,
                                         &execution->plan, error));
    enqueue_state state = {execution, workspace, sources, outputs};
    for (int g = 0; g < execution->plan.group_count; g++)
        WEFT_TRY(enqueue_group(&state, g, error));
    return WEFT_OK;
}

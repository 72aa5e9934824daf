// Creation and destruction of runners, and their caches of recent plans.
#include "runtime/runner_state.h"

#include <stdlib.h>
#include <string.h>

weft_status weft_runner_create(weft_device *device, weft_runner **runner, weft_error *error) {
    return weft_runner_create_profiling(device, false, runner, error);
}

weft_status weft_runner_create_profiling(weft_device *device, bool profile, weft_runner **runner,
                                         weft_error *error) {
    *runner = nullptr;
    weft_runner *new_runner = calloc(1, sizeof *new_runner);
    if (!new_runner)
        return weft_fail_memory(error);
    new_runner->workspace.device = device;
    weft_status status = weft_queue_create(device, profile, &new_runner->workspace.queue, error);
    if (status == WEFT_OK)
        *runner = new_runner;
    else
        free(new_runner);
    return status;
}

weft_status weft_runner_create_tracing(weft_device *device, const weft_tracer *tracer,
                                       weft_runner **runner, weft_error *error) {
    WEFT_TRY(weft_runner_create_profiling(device, tracer != nullptr, runner, error));
    (*runner)->tracer = tracer;
    weft_queue_set_tracer((*runner)->workspace.queue, tracer);
    return WEFT_OK;
}

const weft_tracer *weft_runner_get_tracer(const weft_runner *runner) {
    return runner->tracer;
}

void weft_runner_trim_bands(weft_runner *runner) {
    for (int i = 0; i < WEFT_ARRAY_LENGTH(runner->source_ports); i++)
        weft_device_buffer_free(&runner->source_ports[i].copy);
    for (int i = 0; i < WEFT_ARRAY_LENGTH(runner->output_ports); i++)
        weft_device_buffer_free(&runner->output_ports[i].copy);
    weft_staging_free(runner->workspace.queue, &runner->staging);
    weft_device_buffer_free(&runner->device_bands);
    weft_workspace_clear(&runner->workspace);
    runner->peak_band_memory = 0;
}

void weft_runner_trim(weft_runner *runner) {
    weft_runner_trim_bands(runner);
    if (runner->attachment.state)
        runner->attachment.trim(runner->attachment.state);
}

void weft_runner_set_cancel_flag(weft_runner *runner, const _Atomic bool *cancelled) {
    runner->workspace.cancelled = cancelled;
}

void weft_runner_destroy(weft_runner *runner) {
    if (!runner)
        return;
    weft_runner_trim_bands(runner);
    if (runner->attachment.state)
        runner->attachment.destroy(runner->attachment.state);
    for (int i = 0; i < WEFT_RECENT_PLAN_COUNT; i++)
        weft_execution_destroy(runner->recent_plans[i].execution);
    weft_queue_destroy(runner->workspace.queue);
    free(runner);
}

weft_status weft_runner_prepare(weft_runner *runner, const weft_graph *graph,
                                const weft_request *request, weft_pixels *shapes,
                                weft_error *error) {
    weft_cached_plan *cache = runner->recent_plans;
    weft_cached_plan entry = {.key = weft_request_hash(graph, request)};
    int index = 0;
    while (index < WEFT_RECENT_PLAN_COUNT - 1 && cache[index].key != entry.key)
        index++;
    if (cache[index].key == entry.key && cache[index].execution) {
        entry = cache[index];
    } else {
        WEFT_TRY(weft_execution_create(runner->workspace.device, graph, request, &entry.execution,
                                       error));
        weft_execution_destroy(cache[index].execution);
    }
    memmove(cache + 1, cache, index * sizeof *cache);
    cache[0] = entry;

    const weft_plan *plan = &entry.execution->plan;
    for (int i = 0; i < plan->output_count; i++)
        shapes[i] = weft_stage_get_shape(plan->outputs[i]);
    return WEFT_OK;
}

weft_bytes weft_runner_get_output_profile(const weft_runner *runner, int output) {
    return weft_runner_get_execution(runner)->plan.outputs[output]->profile;
}

weft_status weft_runner_get_scratch_size(weft_runner *runner, size_t *size, weft_error *error) {
    weft_cached_plan *entry = &runner->recent_plans[0];
    if (!entry->has_scratch_size)
        WEFT_TRY(weft_execution_get_scratch_size(entry->execution, runner->workspace.device,
                                                 &entry->scratch_size, error));
    entry->has_scratch_size = true;
    *size = entry->scratch_size;
    return WEFT_OK;
}

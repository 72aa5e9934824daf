// Times what happens on the device: the run, its kernels, and the transfers either side of it.
#include "bench/benchmark.h"
#include "runtime/runner_state.h"

#include <stdlib.h>
#include <string.h>

enum { NAME_SIZE = 256 };

typedef struct device_timer {
    const weft_benchmark *benchmark;
    weft_runner *runner;
    weft_pixels sources[WEFT_MAX_SOURCES], outputs[WEFT_MAX_OUTPUTS]; // in the runner's staging
} device_timer;

static weft_status upload_sources(void *user, weft_error *error) {
    device_timer *self = user;
    return weft_runner_upload(self->runner, self->sources, error);
}

static weft_status compute_outputs(void *user, weft_error *error) {
    return weft_runner_compute(((device_timer *)user)->runner, error);
}

static weft_status download_outputs(void *user, weft_error *error) {
    device_timer *self = user;
    return weft_runner_download(self->runner, self->outputs, error);
}

// The host's pixels lie where a batch's would: in pinned memory, on a device that has its own.
static weft_status initialize_timer(device_timer *self, weft_device *device, bool profile,
                                    weft_error *error) {
    const weft_benchmark *benchmark = self->benchmark;
    WEFT_TRY(weft_runner_create_profiling(device, profile, &self->runner, error));
    WEFT_TRY(weft_benchmark_prepare(benchmark, self->runner, self->outputs, error));
    size_t size = weft_pixels_get_size(&benchmark->input), offsets[WEFT_MAX_OUTPUTS] = {0};
    int output_count = benchmark->graph->output_count;
    for (int i = 0; i < output_count; i++) {
        offsets[i] = size;
        size += weft_pixels_get_size(&self->outputs[i]);
    }
    weft_staging_buffer *staging = &self->runner->staging;
    WEFT_TRY(weft_staging_reserve(device, self->runner->workspace.queue, staging, size, error));
    memcpy(staging->data, benchmark->input.data, weft_pixels_get_size(&benchmark->input));
    for (int i = 0; i < benchmark->graph->source_count; i++) {
        self->sources[i] = benchmark->input;
        self->sources[i].data = staging->data;
    }
    for (int i = 0; i < output_count; i++)
        self->outputs[i].data = staging->data + offsets[i];
    return upload_sources(self, error);
}

static weft_status time_run(device_timer *self, weft_bench_result *result, weft_error *error) {
    const weft_benchmark *benchmark = self->benchmark;
    WEFT_TRY(weft_time_step(&(weft_timed_step){compute_outputs, .user = self},
                            benchmark->options.runs, benchmark->options.seconds, &result->run,
                            error));
    if (benchmark->options.run_only)
        return download_outputs(self, error);
    WEFT_TRY(weft_benchmark_time_step(benchmark, (weft_timed_step){upload_sources, .user = self},
                                      &result->upload, error));
    return weft_benchmark_time_step(benchmark, (weft_timed_step){download_outputs, .user = self},
                                    &result->download, error);
}

static weft_status copy_outputs(const device_timer *self, weft_pixels *outputs, uint64_t *bytes,
                                weft_error *error) {
    const weft_graph *graph = self->benchmark->graph;
    *bytes = graph->source_count * weft_pixels_get_size(&self->benchmark->input);
    for (int i = 0; i < graph->output_count; i++) {
        size_t size = weft_pixels_get_size(&self->outputs[i]);
        outputs[i] = self->outputs[i];
        outputs[i].data = malloc(size);
        if (!outputs[i].data)
            return weft_fail_memory(error);
        memcpy(outputs[i].data, self->outputs[i].data, size);
        *bytes += size;
    }
    return WEFT_OK;
}

static uint64_t count_kernel_bytes(const weft_plan *plan, const weft_fusion_group *group) {
    uint64_t bytes = 0;
    for (int m = 0; m < group->stage_count; m++) {
        const weft_stage *stage = group->stages[m].stage;
        if (group->stages[m].buffer >= 0 || m == weft_group_get_result_index(group))
            bytes += weft_plan_get_row_size(plan, stage) * stage->size[WEFT_Y];
    }
    return bytes;
}

static weft_status time_kernels(device_timer *self, weft_arena *arena, weft_bench_result *result,
                                weft_error *error) {
    const weft_execution *execution = weft_runner_get_execution(self->runner);
    int count = execution->plan.group_count;
    weft_bench_kernel *kernels = WEFT_NEW(arena, weft_bench_kernel, count);
    weft_bench_times *times = WEFT_NEW(arena, weft_bench_times, count);
    char *name = weft_arena_alloc(arena, count, NAME_SIZE);
    if (!kernels || !times || !name)
        return weft_fail_memory(error);
    weft_timed_step step = {compute_outputs, self, execution->milliseconds, count};
    WEFT_TRY(weft_benchmark_time_step(self->benchmark, step, times, error));
    for (int g = 0; g < count; g++, name += NAME_SIZE) {
        const weft_fusion_group *group = &execution->plan.groups[g];
        weft_group_format_label(group, name, NAME_SIZE);
        kernels[g] =
            (weft_bench_kernel){name, count_kernel_bytes(&execution->plan, group), times[g]};
    }
    result->kernels = kernels;
    result->kernel_count = count;
    return WEFT_OK;
}

// Profiling slows a queue down, so the run is timed on one without it.
weft_status weft_benchmark_time_device(const weft_benchmark *benchmark, weft_device *device,
                                       weft_arena *arena, weft_pixels *outputs,
                                       weft_bench_result *result, weft_error *error) {
    device_timer unprofiled = {.benchmark = benchmark}, profiled = {.benchmark = benchmark};
    weft_status status = initialize_timer(&unprofiled, device, false, error);
    if (status == WEFT_OK)
        status = time_run(&unprofiled, result, error);
    if (status == WEFT_OK)
        status = copy_outputs(&unprofiled, outputs, &result->bytes, error);
    weft_runner_destroy(unprofiled.runner);
    if (status == WEFT_OK)
        status = initialize_timer(&profiled, device, true, error);
    if (status == WEFT_OK)
        status = time_kernels(&profiled, arena, result, error);
    weft_runner_destroy(profiled.runner);
    return status;
}

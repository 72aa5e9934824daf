#include "transcode/band_loop.h"

#include "runtime/runner_state.h"
#include "transcode/memory_plan.h"
#include "transcode/source_window.h"

#include <pthread.h>
#include <sys/param.h>

static constexpr size_t BUFFER_ALIGNMENT = 128;

typedef struct loop_state {
    const weft_band_loop *loop;
    const weft_plan *plan;
    weft_bands bands;
    int iteration_count;
    bool has_device_sink;
    weft_source_window window;
    weft_band_buffer output_buffers[2][WEFT_MAX_OUTPUTS];
} loop_state;

// Reading or writing one band, possibly on a thread of its own.
typedef struct band_task {
    weft_status (*function)(loop_state *state, int iteration, weft_error *error);
    loop_state *state;
    int iteration;
    bool has_thread;
    pthread_t thread;
    weft_status status;
    weft_error error;
} band_task;

static bool is_full_image(weft_band_storage storage) {
    return storage.location == WEFT_BAND_FULL_IMAGE;
}

static weft_status read_band(loop_state *state, int iteration, weft_error *error) {
    if (iteration == state->iteration_count || is_full_image(state->loop->source.storage))
        return WEFT_OK;
    return weft_source_window_move(&state->window, state->bands.source_regions[iteration], error);
}

static weft_image_view get_output_view(const loop_state *state, int iteration, int output) {
    const weft_band_sink *sink = &state->loop->sinks[output];
    if (is_full_image(sink->storage))
        return *sink->image;
    weft_band_format format = weft_plan_get_output_format(state->plan, output, sink->storage);
    weft_band band = weft_band_from_iteration(iteration, state->bands.count);
    weft_span block_rows = weft_band_format_get_block_rows(
        &format, 0, weft_band_get_rows(state->plan, band, state->plan->outputs[output]));
    weft_band_buffer buffer =
        state->output_buffers[iteration % state->bands.output_buffer_count][output];
    buffer.first_block_row = block_rows.begin;
    return weft_band_buffer_get_view(&buffer, &format, block_rows);
}

static weft_status write_band(loop_state *state, int iteration, weft_error *error) {
    for (int i = 0; iteration >= 0 && i < state->plan->output_count; i++) {
        const weft_band_sink *sink = &state->loop->sinks[i];
        weft_image_view band = get_output_view(state, iteration, i);
        if (!is_full_image(sink->storage) && band.planes[0].pixels.height > 0)
            WEFT_TRY(sink->operations->write(sink->state, &band, error));
    }
    return WEFT_OK;
}

// `window_view` is that of the source window, from before it moved on to the next band.
static weft_status submit_band(const loop_state *state, int iteration,
                               const weft_image_view *window_view, weft_error *error) {
    const weft_band_loop *loop = state->loop;
    weft_image_view outputs[WEFT_MAX_OUTPUTS];
    for (int i = 0; i < state->plan->output_count; i++)
        outputs[i] = get_output_view(state, iteration, i);
    weft_execution_select_band(weft_runner_get_execution(loop->runner),
                               weft_band_from_iteration(iteration, state->bands.count));
    const weft_image_view *sources =
        is_full_image(loop->source.storage) ? loop->source.images : window_view;
    int64_t start = weft_clock_get_ns();
    return weft_tracer_end_span(loop->runner->tracer, WEFT_TRACE_FILES, "submit", start,
                                weft_runner_submit(loop->runner, sources, outputs, error));
}

static weft_status wait_for_band(const loop_state *state, weft_status status, weft_error *error) {
    weft_runner *runner = state->loop->runner;
    int64_t start = weft_clock_get_ns();
    return weft_tracer_end_span(runner->tracer, WEFT_TRACE_FILES, "wait", start,
                                weft_runner_finish(runner, status, error));
}

static void *run_task(void *argument) {
    band_task *task = argument;
    task->status = task->function(task->state, task->iteration, &task->error);
    return nullptr;
}

static void start_task_thread(band_task *task) {
    task->has_thread = pthread_create(&task->thread, nullptr, run_task, task) == 0;
}

// Waits for a task, or runs it now if it has no thread. Returns the first failure.
static weft_status complete_task(band_task *task, weft_status status, weft_error *error) {
    if (task->has_thread)
        pthread_join(task->thread, nullptr);
    else if (status == WEFT_OK)
        run_task(task);
    if (status != WEFT_OK || task->status == WEFT_OK)
        return status;
    if (error)
        *error = task->error;
    return task->status;
}

// A thread that blocks until a CPU device is done often leaves its core idle, since the driver's
// threads wake on busy cores. So this one runs the codecs meanwhile, and the kernels use only this
// loop's fraction of the cores.
static weft_status run_overlapped_iteration(loop_state *state, int iteration, weft_error *error) {
    const weft_band_loop *loop = state->loop;
    int loop_count = loop->active_loop_count ? *loop->active_loop_count : 1;
    bool has_idle_cores = loop_count < loop->core_count;
    weft_image_view window_view = state->window.view;
    band_task write_task = {.function = write_band, .state = state, .iteration = iteration - 1};
    band_task read_task = {.function = read_band, .state = state, .iteration = iteration + 1};
    if (has_idle_cores && !state->has_device_sink)
        start_task_thread(&write_task);
    if (has_idle_cores && loop->source.storage.location == WEFT_BAND_HOST_BUFFER)
        start_task_thread(&read_task);
    loop->runner->workspace.other_queue_count = loop_count - 1;
    weft_status status = submit_band(state, iteration, &window_view, error);
    loop->runner->workspace.other_queue_count = 0;
    status = complete_task(&read_task, complete_task(&write_task, status, error), error);
    WEFT_TRY(wait_for_band(state, status, error));
    return iteration == state->iteration_count - 1 ? write_band(state, iteration, error) : WEFT_OK;
}

static weft_status run_serial_iteration(loop_state *state, int iteration, weft_error *error) {
    WEFT_TRY(
        wait_for_band(state, submit_band(state, iteration, &state->window.view, error), error));
    WEFT_TRY(write_band(state, iteration, error));
    return read_band(state, iteration + 1, error);
}

// The bytes assigned so far in the runner's two allocations.
typedef struct allocation_sizes {
    size_t host, device;
} allocation_sizes;

static weft_band_buffer assign_buffer(const weft_runner *runner, const weft_band_format *format,
                                      size_t size, allocation_sizes *sizes) {
    bool is_on_device = format->location == WEFT_BAND_DEVICE_BUFFER;
    size_t *end = is_on_device ? &sizes->device : &sizes->host;
    size_t offset = roundup(*end, BUFFER_ALIGNMENT);
    *end = offset + size;
    return (weft_band_buffer){.data = is_on_device ? nullptr : runner->staging.data,
                              .memory = is_on_device ? runner->device_bands.memory : nullptr,
                              .offset = offset,
                              .capacity = (int)(size / format->block_row_size)};
}

static allocation_sizes assign_buffers(loop_state *state) {
    const weft_band_loop *loop = state->loop;
    const weft_bands *bands = &state->bands;
    allocation_sizes sizes = {};
    bool has_source_buffers = loop->source.storage.location == WEFT_BAND_HOST_BUFFER;
    for (int b = 0; has_source_buffers && b < bands->source_buffer_count; b++)
        state->window.buffers[b] =
            assign_buffer(loop->runner, &state->window.format, bands->source_buffer_size, &sizes);
    for (int i = 0; i < state->plan->output_count; i++) {
        weft_band_storage storage = loop->sinks[i].storage;
        weft_band_format format = weft_plan_get_output_format(state->plan, i, storage);
        for (int b = 0; !is_full_image(storage) && b < bands->output_buffer_count; b++)
            state->output_buffers[b][i] = assign_buffer(
                loop->runner, &format, bands->output_capacities[i] * format.block_row_size, &sizes);
    }
    return sizes;
}

static weft_status allocate_buffers(loop_state *state, size_t memory_limit, weft_error *error) {
    weft_runner *runner = state->loop->runner;
    weft_device *device = runner->workspace.device;
    // The buffers that a larger image left in the runner would count against this one's limit.
    if (runner->peak_band_memory > memory_limit)
        weft_runner_trim_bands(runner);
    runner->peak_band_memory = MAX(runner->peak_band_memory, state->bands.memory.total);
    allocation_sizes sizes = assign_buffers(state);
    WEFT_TRY(
        weft_staging_reserve(device, runner->workspace.queue, &runner->staging, sizes.host, error));
    WEFT_TRY(weft_device_buffer_reserve(device, &runner->device_bands, sizes.device, error));
    assign_buffers(state); // again, now that the allocations exist
    return WEFT_OK;
}

static weft_status run_iterations(loop_state *state, weft_band_limits limits, weft_error *error) {
    WEFT_TRY(allocate_buffers(state, limits.memory, error));
    if (limits.spills_source)
        WEFT_TRY(weft_source_window_spill(&state->window, error));
    WEFT_TRY(read_band(state, 0, error));
    for (int iteration = 0; iteration < state->iteration_count; iteration++)
        WEFT_TRY(state->bands.output_buffer_count == 2
                     ? run_overlapped_iteration(state, iteration, error)
                     : run_serial_iteration(state, iteration, error));
    return is_full_image(state->loop->source.storage)
               ? WEFT_OK
               : weft_source_window_drain(&state->window, error);
}

static weft_status run_bands(loop_state *state, weft_band_limits limits, weft_error *error) {
    const weft_band_loop *loop = state->loop;
    for (int i = 0; i < state->plan->output_count; i++)
        state->has_device_sink |= loop->sinks[i].storage.location == WEFT_BAND_DEVICE_BUFFER;
    state->iteration_count = weft_plan_get_iteration_count(state->plan, state->bands.count);
    state->window = (weft_source_window){
        .source = &loop->source,
        .format = weft_plan_get_source_format(state->plan, 0, loop->source.storage),
        .buffer_count = state->bands.source_buffer_count,
        .spill_fd = -1};
    state->window.view =
        weft_band_buffer_get_view(&(weft_band_buffer){}, &state->window.format, (weft_span){});
    weft_status status = run_iterations(state, limits, error);
    weft_source_window_close(&state->window);
    // Operations on device buffers may have enqueued commands after the last band's.
    if (state->has_device_sink || loop->source.storage.location == WEFT_BAND_DEVICE_BUFFER)
        return weft_runner_finish(loop->runner, status, error);
    return status;
}

weft_status weft_band_loop_run(const weft_band_loop *loop, weft_band_limits limits,
                               weft_error *error) {
    WEFT_TRY(weft_driver_check_process(error));
    loop_state state = {.loop = loop, .plan = weft_runner_get_plan(loop->runner)};
    weft_status status = weft_select_loop_bands(loop, limits, &state.bands, error);
    if (status == WEFT_OK)
        status = run_bands(&state, limits, error);
    weft_bands_free(&state.bands);
    return status;
}

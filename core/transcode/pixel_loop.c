// The band loop for images that are entirely in host memory.
#include "runtime/runner_state.h"
#include "transcode/band_loop.h"
#include "transcode/memory_plan.h"

// Whether every stage fits the device at full size, which is faster to check than any split.
static bool fits_in_one_band(const weft_plan *plan, const weft_device *device) {
    size_t total_size = 0;
    for (int i = 0; i < plan->stage_count; i++)
        total_size += weft_plan_get_row_size(plan, plan->stages[i]) * plan->stages[i]->size[WEFT_Y];
    return total_size <= device->max_allocation &&
           total_size <= weft_device_get_usable_memory(device);
}

static weft_status run_in_bands(weft_runner *runner, const weft_pixels *sources,
                                const weft_pixels *outputs, weft_arena *arena, weft_error *error) {
    const weft_plan *plan = weft_runner_get_plan(runner);
    const weft_band_storage full_image = {.location = WEFT_BAND_FULL_IMAGE};
    weft_image_view source_views[WEFT_MAX_SOURCES], output_views[WEFT_MAX_OUTPUTS];
    weft_band_sink sinks[WEFT_MAX_OUTPUTS];
    for (int i = 0; i < plan->output_count; i++) {
        output_views[i] = weft_image_view_from_pixels(&outputs[i], 0);
        sinks[i] = (weft_band_sink){full_image, .image = &output_views[i]};
    }
    weft_band_loop loop = {runner, {full_image, .images = source_views}, .sinks = sinks};
    weft_memory_plan memory_plan;
    WEFT_TRY(weft_memory_plan_create(&loop, (weft_memory_budget){}, &memory_plan, error));

    // One band's output must not overwrite the rows that a later band reads.
    for (int i = 0; i < plan->source_count; i++) {
        weft_pixels source = sources[i];
        if (weft_pixels_overlap_any(&source, outputs, plan->output_count))
            source.data = weft_arena_copy(arena, source.data, weft_pixels_get_extent(&source), 1);
        source_views[i] = weft_image_view_from_pixels(&source, 0);
    }
    if (arena->failed)
        return weft_fail_memory(error);
    return weft_band_loop_run(&loop, weft_memory_plan_get_limits(&memory_plan, SIZE_MAX), error);
}

weft_status weft_band_loop_run_pixels(weft_runner *runner, const weft_pixels *sources,
                                      const weft_pixels *outputs, weft_error *error) {
    if (fits_in_one_band(weft_runner_get_plan(runner), runner->workspace.device))
        return weft_runner_run(runner, sources, outputs, error);
    weft_arena arena = {};
    weft_status status = run_in_bands(runner, sources, outputs, &arena, error);
    weft_arena_free(&arena);
    return status;
}

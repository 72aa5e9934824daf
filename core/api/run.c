// Running on the caller's pixels, and waiting.
#include "api/frame.h"
#include "base/error.h"
#include "base/pixel_format.h"
#include "plan/plan.h"
#include "runtime/runner_pool.h"
#include "transcode/band_loop.h"

weft_status weft_frame_execute(weft_context *context, const weft_resolved_frame *frame,
                               weft_error *error) {
    weft_runner *runner;
    WEFT_TRY(weft_runner_acquire(context, frame->caller_frame.device, &runner, error));
    weft_status status = weft_frame_prepare(runner, frame, error);
    if (status == WEFT_OK)
        status = weft_band_loop_run_pixels(runner, frame->inputs, frame->outputs, error);
    weft_runner_release(runner);
    return status;
}

weft_status weft_frame_run(weft_context *context, const weft_pipeline *pipeline,
                           const weft_frame *frame, weft_error *error) {
    weft_resolved_frame resolved;
    WEFT_TRY(weft_frame_resolve(pipeline, frame, &resolved, error));
    WEFT_TRY(weft_frame_check(&resolved, error));
    return weft_frame_execute(context, &resolved, error);
}

weft_status weft_run(weft_context *context, const weft_pipeline *pipeline, const weft_pixels *input,
                     const weft_pixels *output, weft_error *error) {
    WEFT_REQUIRE(input, error);
    WEFT_REQUIRE(output, error);
    weft_named_pixels named_input = {.pixels = *input}, named_output = {.pixels = *output};
    weft_frame frame = {
        .inputs = &named_input, .input_count = 1, .outputs = &named_output, .output_count = 1};
    return weft_frame_run(context, pipeline, &frame, error);
}

// Replaces the frame's outputs with the shapes that the pipeline makes.
static weft_status compute_output_shapes(weft_resolved_frame *frame, weft_error *error) {
    weft_plan plan = {0};
    weft_status status = weft_plan_lower(&plan, frame->graph, &frame->request, error);
    for (int i = 0; status == WEFT_OK && i < plan.output_count; i++)
        frame->outputs[i] = weft_stage_get_shape(plan.outputs[i]);
    weft_plan_free(&plan);
    return status;
}

weft_status weft_frame_shape(const weft_pipeline *pipeline, const weft_frame *frame,
                             weft_error *error) {
    weft_resolved_frame resolved;
    WEFT_TRY(weft_frame_resolve(pipeline, frame, &resolved, error));
    WEFT_TRY(compute_output_shapes(&resolved, error));
    for (int i = 0; i < resolved.graph->output_count; i++) {
        weft_pixels *output = &frame->outputs[resolved.output_indices[i]].pixels;
        output->width = resolved.outputs[i].width;
        output->height = resolved.outputs[i].height;
        output->format = resolved.outputs[i].format;
    }
    return WEFT_OK;
}

weft_status weft_output_shape(const weft_pipeline *pipeline, const weft_pixels *input,
                              weft_pixels *output, weft_error *error) {
    WEFT_REQUIRE(input, error);
    WEFT_REQUIRE(output, error);
    weft_named_pixels named_input = {.pixels = *input}, named_output = {0};
    weft_frame frame = {
        .inputs = &named_input, .input_count = 1, .outputs = &named_output, .output_count = 1};
    WEFT_TRY(weft_frame_shape(pipeline, &frame, error));
    *output = named_output.pixels;
    return WEFT_OK;
}

static void allocate_zeroed_pixels(weft_arena *arena, weft_pixels *images, int count) {
    for (weft_pixels *image = images; image < images + count; image++) {
        image->stride = 0;
        image->data = weft_arena_alloc(arena, image->height, weft_pixels_get_row_size(image));
    }
}

// Drivers make machine code at a kernel's first launch, so nothing less than a run compiles it all.
weft_status weft_frame_compile(weft_context *context, const weft_pipeline *pipeline,
                               const weft_frame *frame, weft_error *error) {
    weft_resolved_frame resolved;
    WEFT_TRY(weft_frame_resolve(pipeline, frame, &resolved, error));
    WEFT_TRY(compute_output_shapes(&resolved, error));
    weft_arena arena = {0};
    allocate_zeroed_pixels(&arena, resolved.inputs, resolved.graph->source_count);
    allocate_zeroed_pixels(&arena, resolved.outputs, resolved.graph->output_count);
    weft_status status =
        arena.failed ? weft_fail_memory(error) : weft_frame_execute(context, &resolved, error);
    weft_arena_free(&arena);
    return status;
}

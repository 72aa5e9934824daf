// Running in an application's own queue.
#include "api/frame.h"
#include "base/options.h"
#include "runtime/context.h"
#include "runtime/external_pixels.h"
#include "runtime/runner_state.h"

#include <weft/opencl.h>

// A frame's inputs or its outputs.
typedef struct image_list {
    weft_external_pixels in_caller_order[WEFT_MAX_OUTPUTS], in_graph_order[WEFT_MAX_OUTPUTS];
    weft_named_pixels named[WEFT_MAX_OUTPUTS];
} image_list;

typedef struct external_run {
    weft_context *context;
    const weft_pipeline *pipeline;
    weft_cl_frame frame;
    image_list inputs, outputs;
    weft_frame layouts;
    weft_resolved_frame resolved;
} external_run;

static weft_status check_adopted(const weft_context *context, weft_error *error) {
    WEFT_REQUIRE(context, error);
    if (!context->adopted)
        return weft_fail(error, WEFT_ERROR_USAGE,
                         "the context was not created by weft_context_adopt");
    return weft_driver_check_process(error);
}

static weft_status describe_images(const external_run *run, const char *kind,
                                   const weft_cl_pixels *image, int count, image_list *list,
                                   weft_error *error) {
    for (int i = 0; i < count; i++, image++) {
        weft_external_pixels *pixels = &list->in_caller_order[i];
        *pixels = (weft_external_pixels){
            image->memory, .offset = image->offset,
            .layout = {nullptr, image->stride, image->width, image->height, image->format}};
        weft_status status =
            weft_external_pixels_describe(run->context->devices[0]->context, pixels, error);
        if (status != WEFT_OK) {
            weft_error_add_context(error, "%ss[%d]: ", kind, i);
            return status;
        }
        list->named[i] = (weft_named_pixels){image->name, pixels->layout};
    }
    return WEFT_OK;
}

static weft_status resolve_frame(external_run *run, weft_error *error) {
    const weft_cl_frame *frame = &run->frame;
    int input_count = frame->inputs ? frame->input_count : 0;
    int output_count = frame->outputs ? frame->output_count : 0;
    WEFT_TRY(weft_pipeline_check_counts(run->pipeline, input_count, output_count, error));
    WEFT_TRY(describe_images(run, "input", frame->inputs, input_count, &run->inputs, error));
    WEFT_TRY(describe_images(run, "output", frame->outputs, output_count, &run->outputs, error));
    run->layouts = (weft_frame){sizeof run->layouts, run->inputs.named, input_count,
                                run->outputs.named,  output_count,      .exact = frame->exact};
    WEFT_TRY(weft_frame_resolve(run->pipeline, &run->layouts, &run->resolved, error));
    for (int i = 0; i < input_count; i++)
        run->inputs.in_graph_order[i] = run->inputs.in_caller_order[run->resolved.input_indices[i]];
    for (int i = 0; i < output_count; i++)
        run->outputs.in_graph_order[i] =
            run->outputs.in_caller_order[run->resolved.output_indices[i]];
    return WEFT_OK;
}

// A program's first launch is waited for, which must not happen in the application's queue: that
// may be held up by an event that the application sets only after this call.
static weft_status enqueue_validated(external_run *run, weft_error *error) {
    weft_runner *runner = run->context->adopted;
    weft_error cause;
    weft_status status = weft_runner_enqueue_external(runner, run->inputs.in_graph_order,
                                                      run->outputs.in_graph_order, &cause);
    if (status != WEFT_ERROR_CANCELLED)
        return status == WEFT_OK ? WEFT_OK : weft_fail(error, status, "%s", cause.message);
    WEFT_TRY(weft_frame_compile(run->context, run->pipeline, &run->layouts, error));
    return weft_runner_enqueue_external(runner, run->inputs.in_graph_order,
                                        run->outputs.in_graph_order, error);
}

static weft_status enqueue_frame(external_run *run, cl_event *done, weft_error *error) {
    weft_queue *queue = run->context->adopted->workspace.queue;
    weft_queue_release_completed_events(queue);
    WEFT_TRY(weft_frame_prepare(run->context->adopted, &run->resolved, error));
    WEFT_TRY(weft_queue_enqueue_barrier(queue, run->frame.wait_count, run->frame.wait_list, error));
    WEFT_TRY(enqueue_validated(run, error));
    return done ? weft_queue_enqueue_marker(queue, done, error) : WEFT_OK;
}

weft_status weft_cl_enqueue(weft_context *context, const weft_pipeline *pipeline,
                            const weft_cl_frame *frame, cl_event *done, weft_error *error) {
    if (done)
        *done = nullptr;
    WEFT_TRY(check_adopted(context, error));
    WEFT_REQUIRE(frame, error);
    external_run run = {context, .pipeline = pipeline};
    weft_options_read(&run.frame, sizeof run.frame, frame);
    WEFT_TRY(resolve_frame(&run, error));
    pthread_mutex_lock(&context->adopted_lock);
    weft_status status = enqueue_frame(&run, done, error);
    pthread_mutex_unlock(&context->adopted_lock);
    return status;
}

weft_status weft_cl_finish(weft_context *context, weft_error *error) {
    WEFT_TRY(check_adopted(context, error));
    weft_workspace *workspace = &context->adopted->workspace;
    pthread_mutex_lock(&context->adopted_lock);
    weft_status status = weft_queue_finish(workspace->queue, error);
    if (status != WEFT_OK)
        weft_workspace_clear(workspace); // a kernel may have stopped before its end
    pthread_mutex_unlock(&context->adopted_lock);
    return status;
}

#include "api/frame.h"

#include "base/error.h"
#include "base/options.h"
#include "base/pixel_format.h"
#include "graph/names.h"

// A pipeline's inputs, or its outputs.
typedef struct port_list {
    const weft_pipeline *pipeline;
    const char *kind;
    int count;
    const char *(*get_name)(const weft_pipeline *pipeline, int index);
} port_list;

static weft_status find_port(const port_list *ports, const char *name, int *index,
                             weft_error *error) {
    for (*index = 0; *index < ports->count; ++*index)
        if (strcmp(name, ports->get_name(ports->pipeline, *index)) == 0)
            return WEFT_OK;
    weft_candidates candidates = {.word = name};
    for (int i = 0; i < ports->count; i++)
        weft_candidates_add(&candidates, ports->get_name(ports->pipeline, i));
    weft_candidates_format_error(&candidates, ports->kind, error);
    if (error)
        error->status = WEFT_ERROR_USAGE;
    return WEFT_ERROR_USAGE;
}

static weft_status order_by_port(const port_list *ports, const weft_named_pixels *named,
                                 weft_pixels *pixels, int *indices, weft_error *error) {
    uint64_t assigned_ports = 0;
    for (int i = 0; i < ports->count; i++) {
        int index = i;
        if (named[i].name)
            WEFT_TRY(find_port(ports, named[i].name, &index, error));
        if (assigned_ports >> index & 1)
            return weft_fail(error, WEFT_ERROR_USAGE, "the %s '%s' is bound twice", ports->kind,
                             ports->get_name(ports->pipeline, index));
        assigned_ports |= UINT64_C(1) << index;
        pixels[index] = named[i].pixels;
        indices[index] = i;
    }
    return WEFT_OK;
}

static weft_status check_layout(const weft_pixels *pixels, const char *kind, const char *name,
                                weft_error *error) {
    weft_status status = weft_pixels_check_layout(pixels, error);
    if (status != WEFT_OK)
        weft_error_add_context(error, "%s '%s': ", kind, name);
    return status;
}

weft_status weft_frame_resolve(const weft_pipeline *pipeline, const weft_frame *frame,
                               weft_resolved_frame *resolved, weft_error *error) {
    WEFT_REQUIRE(frame, error);
    const weft_frame *caller_frame = &resolved->caller_frame;
    weft_options_read(&resolved->caller_frame, sizeof resolved->caller_frame, frame);
    WEFT_TRY(
        weft_pipeline_check_counts(pipeline, caller_frame->inputs ? caller_frame->input_count : 0,
                                   caller_frame->outputs ? caller_frame->output_count : 0, error));
    const weft_graph *graph = resolved->graph = pipeline->graph;
    WEFT_TRY(order_by_port(
        &(port_list){pipeline, "input", graph->source_count, weft_pipeline_input_name},
        caller_frame->inputs, resolved->inputs, resolved->input_indices, error));
    WEFT_TRY(order_by_port(
        &(port_list){pipeline, "output", graph->output_count, weft_pipeline_output_name},
        caller_frame->outputs, resolved->outputs, resolved->output_indices, error));
    resolved->request = (weft_request){.exact = caller_frame->exact};
    for (int i = 0; i < graph->source_count; i++) {
        const weft_pixels *input = &resolved->inputs[i];
        WEFT_TRY(check_layout(input, "input", graph->sources[i], error));
        resolved->request.sources[i] =
            (weft_source){.width = input->width, .height = input->height, .format = input->format};
    }
    for (int i = 0; i < graph->output_count; i++)
        resolved->request.targets[i].format = resolved->outputs[i].format;
    return WEFT_OK;
}

weft_status weft_frame_check(const weft_resolved_frame *frame, weft_error *error) {
    const weft_graph *graph = frame->graph;
    for (int i = 0; i < graph->source_count; i++)
        if (!frame->inputs[i].data)
            return weft_fail(error, WEFT_ERROR_USAGE, "input '%s': 'data' is NULL",
                             graph->sources[i]);
    for (int i = 0; i < graph->output_count; i++) {
        const char *name = graph->outputs[i].name;
        WEFT_TRY(check_layout(&frame->outputs[i], "output", name, error));
        if (!frame->outputs[i].data)
            return weft_fail(error, WEFT_ERROR_USAGE, "output '%s': 'data' is NULL", name);
    }
    return WEFT_OK;
}

weft_status weft_frame_prepare(weft_runner *runner, const weft_resolved_frame *frame,
                               weft_error *error) {
    weft_pixels shapes[WEFT_MAX_OUTPUTS];
    WEFT_TRY(weft_runner_prepare(runner, frame->graph, &frame->request, shapes, error));
    for (int i = 0; i < frame->graph->output_count; i++) {
        const weft_pixels *output = &frame->outputs[i];
        if (output->width != shapes[i].width || output->height != shapes[i].height)
            return weft_fail(error, WEFT_ERROR_USAGE,
                             "output '%s' is %dx%d, but the pipeline produces %dx%d",
                             frame->graph->outputs[i].name, output->width, output->height,
                             shapes[i].width, shapes[i].height);
    }
    return WEFT_OK;
}

// Questions about loaded and shipped pipelines.
#include "api/pipeline.h"
#include "base/embedded.h"
#include "base/error.h"

#include <stdio.h>
#include <string.h>

static bool is_valid_index(int index, int count) {
    return index >= 0 && index < count;
}

const weft_graph *weft_pipeline_get_graph(const weft_pipeline *pipeline) {
    return pipeline->graph;
}

const char *weft_pipeline_description(const weft_pipeline *pipeline) {
    return pipeline->graph->description;
}

int weft_pipeline_node_count(const weft_pipeline *pipeline) {
    return pipeline->graph->node_count;
}

const char *weft_pipeline_unused_node(const weft_pipeline *pipeline, int index) {
    const weft_graph *graph = pipeline->graph;
    return is_valid_index(index, graph->unused_count) ? graph->unused[index] : nullptr;
}

int weft_pipeline_input_count(const weft_pipeline *pipeline) {
    return pipeline->graph->source_count;
}

const char *weft_pipeline_input_name(const weft_pipeline *pipeline, int index) {
    const weft_graph *graph = pipeline->graph;
    return is_valid_index(index, graph->source_count) ? graph->sources[index] : nullptr;
}

int weft_pipeline_output_count(const weft_pipeline *pipeline) {
    return pipeline->graph->output_count;
}

const char *weft_pipeline_output_name(const weft_pipeline *pipeline, int index) {
    const weft_graph *graph = pipeline->graph;
    return is_valid_index(index, graph->output_count) ? graph->outputs[index].name : nullptr;
}

const char *weft_pipeline_output_path(const weft_pipeline *pipeline, int index) {
    const weft_graph *graph = pipeline->graph;
    return is_valid_index(index, graph->output_count) ? graph->outputs[index].path : nullptr;
}

int weft_pipeline_param_count(const weft_pipeline *pipeline) {
    return pipeline->graph->param_count;
}

const char *weft_pipeline_param_name(const weft_pipeline *pipeline, int index) {
    const weft_graph *graph = pipeline->graph;
    return is_valid_index(index, graph->param_count) ? graph->params[index].name : nullptr;
}

const char *weft_pipeline_param_value(const weft_pipeline *pipeline, int index) {
    const weft_graph *graph = pipeline->graph;
    return is_valid_index(index, graph->param_count) ? graph->params[index].json : nullptr;
}

const char *weft_shipped_name(int index, char name[WEFT_SHIPPED_NAME_SIZE]) {
    for (const weft_embedded_file *file = weft_embedded_pipelines; file->name; file++) {
        const char *dot = strrchr(file->name, '.');
        if (dot && strcmp(dot, ".json") == 0 && index-- == 0) {
            snprintf(name, WEFT_SHIPPED_NAME_SIZE, "%.*s", (int)(dot - file->name), file->name);
            return name;
        }
    }
    return nullptr;
}

const char *weft_shipped_json(const char *name) {
    char file[WEFT_SHIPPED_NAME_SIZE + sizeof ".json"];
    snprintf(file, sizeof file, "%s.json", name);
    return weft_embedded_get_text(weft_embedded_pipelines, file);
}

static weft_status check_count(const char *noun, int count, int actual, weft_error *error) {
    if (count != actual)
        return weft_fail(error, WEFT_ERROR_USAGE,
                         "the pipeline has %d %s%s, but the call supplies %d", count, noun,
                         count == 1 ? "" : "s", actual);
    return WEFT_OK;
}

weft_status weft_pipeline_check_counts(const weft_pipeline *pipeline, int inputs, int outputs,
                                       weft_error *error) {
    WEFT_REQUIRE(pipeline, error);
    WEFT_TRY(check_count("input", pipeline->graph->source_count, inputs, error));
    return check_count("output", pipeline->graph->output_count, outputs, error);
}

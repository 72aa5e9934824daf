// Bounds on sample magnitudes, propagated forward, and on error gains, propagated backward.
#include "graph/loader.h"

#include <math.h>

static double get_error_gain(const weft_node *node) {
    return node->filter->get_error_gain ? node->filter->get_error_gain(node) : INFINITY;
}

static void propagate_magnitudes(weft_graph *graph) {
    double magnitudes[WEFT_MAX_NODES];
    for (int i = 0; i < graph->node_count; i++) {
        weft_node *node = &graph->nodes[i];
        double input = 1;
        for (int k = 0; k < node->input_count; k++)
            if (node->inputs[k] >= 0)
                input = fmax(input, magnitudes[node->inputs[k]]);
        node->max_input_magnitude = input;
        magnitudes[i] = node->filter->get_max_magnitude
                            ? node->filter->get_max_magnitude(node, input)
                            : input * get_error_gain(node);
    }
}

// The gain from a node to the output is the sum, over all paths, of the product along each path.
static void propagate_error_gains(weft_graph *graph, const double *node_gains, int output_node) {
    double storage[WEFT_MAX_SOURCES + WEFT_MAX_NODES] = {};
    double *gains = storage + WEFT_MAX_SOURCES; // sources have negative indices
    gains[output_node] = 1;
    for (int i = output_node; i >= 0; i--) {
        weft_node *node = &graph->nodes[i];
        node->downstream_error_gain = fmax(node->downstream_error_gain, gains[i]);
        if (gains[i] == 0 || node_gains[i] == 0) // 0 times infinity is 0 here
            continue;
        for (int k = 0; k < node->input_count; k++)
            gains[node->inputs[k]] += gains[i] * node_gains[i];
    }
    graph->source_error_gain = fmax(graph->source_error_gain, gains[WEFT_NODE_SOURCE]);
}

void weft_graph_analyze_ranges(weft_graph *graph) {
    propagate_magnitudes(graph);
    double node_gains[WEFT_MAX_NODES] = {};
    for (int i = 0; i < graph->node_count; i++)
        node_gains[i] = get_error_gain(&graph->nodes[i]);
    for (int i = 0; i < graph->output_count; i++)
        propagate_error_gains(graph, node_gains, graph->outputs[i].from);
}

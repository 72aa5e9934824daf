#include "batch/legacy_provenance.h"

#include "batch/file_hash.h"
#include "graph/value.h"

#include <stdlib.h>

static uint64_t hash_node(uint64_t hash, const weft_node *node) {
    const weft_param *params = node->filter->params;
    hash = weft_hash_string(hash, node->filter->name);
    hash = weft_hash_bytes(hash, node->inputs, node->input_count * sizeof *node->inputs);
    for (int i = 0; params && params[i].name; i++) {
        weft_value value = node->values[i];
        char path[PATH_MAX];
        if (params[i].type == WEFT_PARAM_PATH && value.string && realpath(value.string, path))
            value.string = path;
        hash = weft_value_hash(&value, hash);
    }
    return hash;
}

// The shipped pipelines have since gained these nodes, after all their others.
static bool is_srgb_conversion(const weft_graph *graph, int node_index) {
    return node_index >= 0 && strcmp(graph->nodes[node_index].filter->name, "to_srgb") == 0;
}

uint64_t weft_legacy_hash_batch_settings(const weft_batch *batch) {
    const weft_graph *graph = batch->graph;
    uint64_t hash = batch->options.exact;
    for (int i = 0; i < graph->node_count; i++)
        if (!is_srgb_conversion(graph, i))
            hash = hash_node(hash, &graph->nodes[i]);
    for (int i = 0; i < graph->output_count; i++) {
        weft_encode_options options = batch->encode[i];
        if (batch->options.in_place && !options.metadata)
            options.metadata = WEFT_METADATA_ALL;
        int from = graph->outputs[i].from;
        if (is_srgb_conversion(graph, from))
            from = graph->nodes[from].inputs[0];
        hash = weft_hash_output_settings(hash, from, &options);
    }
    return hash;
}

// The ctime reveals a file that was replaced by an older one.
static bool has_named_file_changed(const weft_graph *graph, int64_t since_ns) {
    for (const weft_node *node = graph->nodes; node < graph->nodes + graph->node_count; node++)
        for (int i = 0; node->filter->params && node->filter->params[i].name; i++) {
            struct stat info;
            if (node->filter->params[i].type == WEFT_PARAM_PATH && node->values[i].string &&
                stat(node->values[i].string, &info) == 0 &&
                weft_timespec_to_ns(info.st_ctim) > since_ns)
                return true;
        }
    return weft_timespec_to_ns(graph->modified) > since_ns;
}

weft_provenance weft_legacy_provenance_check(const weft_batch *batch, const weft_job *job,
                                             uint64_t recorded_hash, const struct stat *info) {
    if (job->piped || recorded_hash != weft_hash_integers(batch->legacy_settings_hash, job->size,
                                                          job->mtime_ns / 1'000'000'000))
        return WEFT_PROVENANCE_OTHER_INPUT;
    int64_t written_ns = weft_stat_get_mtime_ns(info);
    return written_ns < job->mtime_ns || has_named_file_changed(batch->graph, written_ns)
               ? WEFT_PROVENANCE_STALE
               : WEFT_PROVENANCE_CURRENT;
}

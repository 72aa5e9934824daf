// What a filter declares. Its table of parameters drives validation, help, docs and tests.
#pragma once

#include "base/arena.h"

#include <time.h>

#include <weft/custom_filter.h>

enum {
    WEFT_MAX_INPUTS = 4, // of one node
};

// A validated parameter. Which fields are set follows from its type.
typedef struct weft_value {
    bool is_present;  // explicit, or set to its default
    bool is_explicit; // written in the pipeline
    double number;    // also an integer or a boolean
    int choice;       // an index into `choices`, or -1
    const char *string;
    int count;   // of `numbers` and of `strings`
    int columns; // of a matrix, whose rows follow each other in `numbers`
    const double *numbers;
    const char *const *strings; // also paths, or the names of `numbers`
    bool is_srgb;               // a color that was given by name or in hexadecimal
    weft_bytes embedded;        // a path's contents, if the file is built in
} weft_value;

typedef struct weft_node weft_node;
typedef struct weft_stage weft_stage;
typedef struct weft_builder weft_builder;

struct weft_filter {
    const char *name;
    const char *summary;      // one short phrase
    const char *definition;   // exactly what it computes, in sentences
    const char *example;      // a chain that shows it at work, such as "contrast amount=1.5"
    const weft_param *params; // ends with a nullptr name; nullptr if there are none
    // The names of its inputs, of which the last `optional_inputs` may be left out. A filter that
    // names none takes one, unless it is a generator, which takes none.
    const char *inputs[WEFT_MAX_INPUTS];
    int optional_inputs;
    bool generator;
    bool runs_code; // its string parameters carry OpenCL C, and "$name" in them stays as it is

    // Optional. Runs once when the pipeline loads: checks what the table cannot express, and may
    // read files and store the parsed result in `node->prepared`, allocated from `arena`.
    weft_status (*prepare)(weft_node *node, weft_arena *arena, weft_error *error);

    // Lowers the node to stages (plan/builder.h), and returns the last. Inputs that were left
    // out are nullptr.
    const weft_stage *(*lower)(weft_builder *builder, const weft_node *node,
                               const weft_stage *const *inputs);

    // Optional. The factor by which the node downscales an image of this size. A filter that has it
    // must
    // read it with weft_add_resample_before_orientation, since its input may then be decoded at a
    // reduced size.
    double (*get_downscale_factor)(const weft_node *node, const int size[2]);

    // Optional. The maximum factor by which the node amplifies a small error in one input. Without
    // it the gain is unbounded, and no earlier node may use an approximation.
    double (*get_error_gain)(const weft_node *node);

    // Optional. An upper bound on the magnitude of the result's samples, given that of the inputs'.
    // By default it is `input_magnitude` times the error gain.
    double (*get_max_magnitude)(const weft_node *node, double input_magnitude);
};

enum { WEFT_NODE_SOURCE = -1 };

struct weft_node {
    const char *id; // any one-line text as written, or made from the filter's name; unique
    const weft_filter *filter;
    int input_count;
    // An index of an earlier node, or WEFT_NODE_SOURCE - n for the graph's input n.
    int inputs[WEFT_MAX_INPUTS];
    const weft_value *values; // one for each of `filter->params`
    const void *prepared;

    // Set by `prepare`.
    uint64_t prepared_hash;            // of the contents of the files that it read
    struct timespec prepared_modified; // the latest modification time of those files
    size_t image_bytes;                // host memory that its image takes once decoded

    // Set by weft_graph_analyze_ranges.
    double downstream_error_gain; // from this node's result to any output
    double max_input_magnitude;   // at least 1, if the sources are within 0..1
};

// The value of a parameter that the node's filter declares.
const weft_value *weft_node_get_value(const weft_node *node, const char *name);

static inline double weft_node_get_number(const weft_node *node, const char *name) {
    return weft_node_get_value(node, name)->number;
}

// Finds the filter `name` in `extra` or else in `builtin`. Each table ends with nullptr, or is
// nullptr.
weft_status weft_filter_find(const weft_filter *const *extra, const weft_filter *const *builtin,
                             const char *name, const weft_filter **filter, weft_error *error);

// The maximum number of inputs.
int weft_filter_get_input_count(const weft_filter *filter);

// An application's own filters. They are validated, fused and cached like the built-in ones, and
// reach a pipeline through weft_pipeline_options.
//
// A filter is an OpenCL C function named `filter`, over `lane`: a float on a GPU and a vector of
// floats on a CPU. docs/embedding.md lists what it may use.
//
//     INLINE lane filter(lane v, float level) { return v > level ? 1 - v : v; }
#pragma once

#include <weft/filters.h>

typedef struct weft_filter weft_filter;

// What the function takes for each input, and returns.
typedef enum weft_filter_scope {
    WEFT_FILTER_EACH_COLOUR,  // a lane of each color channel in turn; alpha is the first input's
    WEFT_FILTER_EACH_CHANNEL, // a lane of each channel, alpha too
    WEFT_FILTER_WHOLE_PIXEL,  // a `pixel` of the lanes r, g, b and a; the result has color
} weft_filter_scope;

enum { WEFT_MAX_FILTER_PARAMS = 32, WEFT_MAX_FILTER_RADIUS = 127 };

// The function's arguments are its inputs; then `lane x, float y` if it is positional; then a float
// for each parameter, or four for a color. A choice is its index, and a boolean 0 or 1.
typedef struct weft_filter_options {
    size_t struct_size; // sizeof(weft_filter_options)
    const char *name;   // what pipelines call it; hides a built-in filter of that name
    const char *source;
    // Numbers, integers, booleans, choices and colors. Ends with a NULL name; may be NULL.
    const weft_param *params;
    weft_filter_scope scope;
    int input_count; // 1 to 4 images of one size; 0 means 1
    bool positional;
    // Above 0, the function's one input is a `window` that reaches this far each way, and nodes
    // take a "border".
    int radius;
    bool averages; // the window's colors are multiplied by alpha, and the result's divided by it
} weft_filter_options;

// Copies `options` and all that it points to. The source is compiled when a pipeline first runs.
WEFT_API weft_status weft_filter_create(const weft_filter_options *options, weft_filter **filter,
                                        weft_error *error);

// Pipelines that were loaded with it must be destroyed first, and their frames have ended. Accepts
// NULL.
WEFT_API void weft_filter_destroy(weft_filter *filter);

// What the filters are and what they take. Everything returned here is static.
#pragma once

#include <weft/status.h>

enum { WEFT_DEFAULT_MAX_COUNT = 64 };

typedef enum weft_param_type {
    WEFT_PARAM_NUMBER,  // within min..max; or one of `choices`, if there are any
    WEFT_PARAM_INTEGER, // within min..max
    WEFT_PARAM_BOOLEAN,
    WEFT_PARAM_CHOICE,  // one of `choices`
    WEFT_PARAM_NUMBERS, // a list of at most `max_count` numbers; a bare number is a list of one
    WEFT_PARAM_MATRIX,  // rows of equal length, at most `max_count` each way
    WEFT_PARAM_COLOUR,  // a name, "#rgb", "#rrggbb", "#rrggbbaa" or 1 to 4 numbers; read as RGBA
    WEFT_PARAM_STRING,
    WEFT_PARAM_STRINGS,       // a list of at most `max_count`; a bare string is a list of one
    WEFT_PARAM_PATH,          // read as a path that includes the pipeline file's directory
    WEFT_PARAM_PATHS,         // a list of them
    WEFT_PARAM_NAMED_NUMBERS, // an object whose keys are C identifiers
} weft_param_type;

typedef struct weft_param {
    const char *name;
    weft_param_type type;
    const char *help;           // one short phrase
    const char *fallback;       // the default, as JSON; NULL if there is none
    bool optional;              // may be left out though it has no default
    double min, max;            // for every number in the value, inclusive; both 0 for any
    int max_count;              // 0 means WEFT_DEFAULT_MAX_COUNT
    const char *const *choices; // ends with NULL
} weft_param;

static inline int weft_param_max_count(const weft_param *param) {
    return param->max_count ? param->max_count : WEFT_DEFAULT_MAX_COUNT;
}

static inline bool weft_param_is_bounded(const weft_param *param) {
    return param->min != 0 || param->max != 0;
}

typedef struct weft_filter_info {
    const char *name;
    const char *summary;      // one short phrase
    const char *definition;   // exactly what it computes, in sentences
    const char *example;      // a chain that shows it at work
    const weft_param *params; // ends with a NULL name
    int min_inputs, max_inputs;
    const char *const *input_names; // `max_inputs` of them
    bool runs_code;                 // its parameters carry OpenCL C
} weft_filter_info;

// Describes a built-in filter. They are in alphabetical order; past the last, returns false.
WEFT_API bool weft_filter_describe(int index, weft_filter_info *info);

// The index of the filter called `name`. If there is none, fails and suggests the nearest.
WEFT_API weft_status weft_filter_index(const char *name, int *index, weft_error *error);

// The keys that every node takes, and those that an output takes. A NULL name ends each table.
WEFT_API const weft_param *weft_node_keys(void);
WEFT_API const weft_param *weft_output_keys(void);

enum { WEFT_PARAM_PHRASE_SIZE = 512 };

// Writes what a parameter allows, such as "a number from 0 to 1", and returns `phrase`.
WEFT_API const char *weft_param_allowed(const weft_param *param,
                                        char phrase[WEFT_PARAM_PHRASE_SIZE]);

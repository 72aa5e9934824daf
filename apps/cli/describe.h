// Filters and their parameters, for people and as JSON Schema.
#pragma once

#include "output.h"

// The name of filter `index`, or nullptr past the last; it suits cli_command.suggest.
const char *cli_get_filter_name(int index, char buffer[WEFT_SHIPPED_NAME_SIZE]);

// Such as "base, top, mask (optional)".
cli_string cli_format_filter_inputs(const weft_filter_info *filter);

// The JSON Schema of a value of `param`.
cJSON *cli_create_param_schema(const weft_param *param);

static inline bool cli_param_is_required(const weft_param *param) {
    return !param->fallback && !param->optional;
}

// Its default as JSON, or "required" or "optional".
static inline const char *cli_param_get_default(const weft_param *param) {
    return param->fallback ? param->fallback : param->optional ? "optional" : "required";
}

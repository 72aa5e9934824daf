#include "../../filters/registry.h"
#include "base/error.h"
#include "graph/filter.h"

bool weft_filter_describe(int index, weft_filter_info *info) {
    static const weft_param no_params[] = {{0}};
    static const char *const one_input[] = {"image"};
    const weft_filter *const *entry = weft_filters;
    for (; *entry && index != 0; index--)
        entry++;
    const weft_filter *filter = *entry;
    if (!filter)
        return false;
    int inputs = weft_filter_get_input_count(filter);
    *info = (weft_filter_info){
        .name = filter->name,
        .summary = filter->summary,
        .definition = filter->definition,
        .example = filter->example,
        .params = filter->params ? filter->params : no_params,
        .min_inputs = inputs - filter->optional_inputs,
        .max_inputs = inputs,
        .input_names = filter->inputs[0] ? filter->inputs : one_input,
        .runs_code = filter->runs_code,
    };
    return true;
}

weft_status weft_filter_index(const char *name, int *index, weft_error *error) {
    const weft_filter *filter;
    WEFT_TRY(weft_filter_find(nullptr, weft_filters, name, &filter, error));
    *index = 0;
    while (weft_filters[*index] != filter)
        ++*index;
    return WEFT_OK;
}

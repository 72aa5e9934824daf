#include "graph/filter.h"
#include "graph/names.h"

#include <string.h>

weft_status weft_filter_find(const weft_filter *const *extra, const weft_filter *const *builtin,
                             const char *name, const weft_filter **filter, weft_error *error) {
    const weft_filter *const *lists[] = {extra, builtin};
    for (int list = 0; list < WEFT_ARRAY_LENGTH(lists); list++)
        for (int i = 0; lists[list] && (*filter = lists[list][i]); i++)
            if (strcmp((*filter)->name, name) == 0)
                return WEFT_OK;
    weft_candidates candidates = {.word = name};
    for (int list = 0; list < WEFT_ARRAY_LENGTH(lists); list++)
        for (int i = 0; lists[list] && lists[list][i]; i++)
            weft_candidates_add(&candidates, lists[list][i]->name);
    return weft_fail_unknown(&candidates, "filter", error);
}

int weft_filter_get_input_count(const weft_filter *filter) {
    int count = 0;
    while (count < WEFT_MAX_INPUTS && filter->inputs[count])
        count++;
    return count || filter->generator ? count : 1;
}

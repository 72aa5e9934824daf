#include "graph/filter.h"

#include <string.h>

const weft_value *weft_node_get_value(const weft_node *node, const char *name) {
    static const weft_value absent = {.choice = -1};
    const weft_param *params = node->filter->params;
    for (int i = 0; params && params[i].name; i++)
        if (strcmp(params[i].name, name) == 0)
            return &node->values[i];
    return &absent;
}

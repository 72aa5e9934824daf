#include "registry.h"

#define ADDRESS(name) &weft_filter_##name,
const weft_filter *const weft_filters[] = {WEFT_FOR_EACH_FILTER(ADDRESS) nullptr};

const char *const weft_border_names[] = {"repeat", "mirror", "wrap", "zero", nullptr};

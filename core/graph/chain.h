// Inline chains: "resize width=800 fit=cover | unsharp sigma=1".
#pragma once

#include "graph/json.h"

// Makes the pipeline document that `chain` stands for. Call it in the C locale.
weft_status weft_chain_parse(const char *chain, cJSON **document, weft_error *error);

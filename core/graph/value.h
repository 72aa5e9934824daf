// Checking one JSON value against its parameter.
#pragma once

#include "graph/filter.h"
#include "graph/json.h"

// Fills in `value`, with memory from `arena`. Returns false if `json` is not what the parameter
// allows, or if memory ran out, which the arena records. Paths are left as written.
bool weft_value_read(const weft_param *param, const cJSON *json, weft_arena *arena,
                     weft_value *value);

// Continues `hash` with everything in `value` but `is_srgb`. Output files of earlier runs store
// these hashes, so the function must not change.
uint64_t weft_value_hash(const weft_value *value, uint64_t hash);

// Where the first source's pixels lie in each output.
#pragma once

#include "plan/plan.h"

// Fills `plan->output_geometries`. `source` describes the first source.
weft_status weft_plan_compute_geometries(weft_plan *plan, const weft_source *source,
                                         weft_error *error);

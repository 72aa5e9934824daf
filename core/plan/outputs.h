// From the image that filters yield to an output's planes.
#pragma once

#include "plan/builder.h"
#include "plan/plan.h"

// Adds the output `index` of `stage`, and records it and its layout in `plan`.
weft_status weft_add_output(weft_builder *builder, weft_plan *plan, int index,
                            const weft_stage *stage, const weft_target *target);

// The sample type that an output is rounded to.
weft_sample weft_target_get_sample(const weft_target *target, const weft_plan *plan);

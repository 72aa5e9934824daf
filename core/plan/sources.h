// From a source's planes to the image that filters see.
#pragma once

#include "plan/builder.h"
#include "plan/plan.h"

// Adds the source `index`, and returns it upright, as gray or RGB with straight alpha.
const weft_stage *weft_add_source(weft_builder *builder, weft_plan *plan, int index,
                                  const weft_source *source);

// Resamples each of the first source's reduced planes, and converts the result. `sampling` is of
// the image as stored, at full size.
const weft_stage *weft_add_reduced_planes_resample(weft_builder *builder,
                                                   const weft_sampling sampling[2]);

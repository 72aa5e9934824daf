#pragma once

#include "plan/builder.h"

// The precision of the images that `stage` is computed from: WEFT_FLOAT if any is floating point,
// else WEFT_UNORM16 if any has more than 8 bits, else WEFT_UNORM8.
weft_sample weft_stage_get_source_depth(weft_builder *builder, const weft_stage *stage);

// What the stages that read a neighborhood share. They know only repeated edges: any other border
// is a margin added beforehand.
#pragma once

#include "plan/builder.h"

// `input` with the margin that `border` needs on both sides of each axis.
const weft_stage *weft_add_border_margin(weft_builder *builder, const weft_stage *input,
                                         const int margin[2], weft_border border);

// Gives `stage` the stencil that it returns, which consumes the margin if there is one.
weft_stencil weft_stage_apply_radius(weft_stage *stage, const int radius[2], weft_border border);

// The same for a radius along one axis.
weft_stencil weft_stage_apply_axis_radius(weft_stage *stage, weft_axis axis, int radius,
                                          weft_border border);

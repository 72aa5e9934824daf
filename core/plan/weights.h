// Turns a resampling kernel into a table of weights.
#pragma once

#include "plan/builder.h"

// Weights over an input of `input_size` positions, whose edges are folded in as if repeated.
weft_weights weft_compute_weights(weft_builder *builder, const weft_sampling *sampling,
                                  int input_size, weft_axis axis);

// CPU tile kernels that work directly on rows of 8-bit or 16-bit samples.
#pragma once

#include "plan/builder.h"

// The tile width that divides `width` evenly into the fewest tiles of at most `max_width`.
static inline int weft_get_even_tile_width(int width, int max_width) {
    return weft_divide_up(width, weft_divide_up(width, max_width));
}

static inline bool weft_can_use_integer_rows(const weft_builder *builder, const weft_stage *input) {
    return !builder->on_gpu && weft_stage_get_narrowest_sample(input) != WEFT_FLOAT;
}

// Runs `function` with scratch memory for 2 * radius + 3 rows.
const weft_stage *weft_add_integer_row_kernel(weft_builder *builder, const weft_stage *input,
                                              int radius, weft_border border,
                                              const weft_function *function);

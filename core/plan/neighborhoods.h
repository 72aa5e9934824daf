// Operations on square neighborhoods and on connected pixels. Each selects the stages, the tile
// size and the scratch size that suit the schedule and the input's sample type.
#pragma once

#include "plan/builder.h"

// The mean of each channel over a square, with color weighted by alpha (box_mean.c). Its result may
// already be rounded to `builder->rounded_to`, so it must be the node's last stage.
const weft_stage *weft_add_box_mean(weft_builder *builder, const weft_stage *input, int radius,
                                    weft_border border);

// The minimum or maximum, and the median, of each channel over a square (order_statistics.c).
const weft_stage *weft_add_extremum(weft_builder *builder, const weft_stage *input,
                                    weft_reduce_op op, int radius, weft_border border);

enum { WEFT_MAX_MEDIAN_RADIUS = 127 }; // a column's counts have 8 bits, and a square's 16
const weft_stage *weft_add_median(weft_builder *builder, const weft_stage *input, int radius,
                                  weft_border border);

// The mean within `search_radius`, where a pixel's weight is 2 ^ (-falloff * d), and d is the sum
// of squared differences between the patches around it and around the center (patch_mean.c).
const weft_stage *weft_add_patch_weighted_mean(weft_builder *builder, const weft_stage *input,
                                               int patch_radius, int search_radius, double falloff,
                                               weft_border border);

// For one channel that is 1 at strong pixels, 0.5 at weak ones and else 0: 1 at the strong pixels
// and at the weak ones that are 8-connected to them, and else 0 (hysteresis.c).
const weft_stage *weft_add_hysteresis(weft_builder *builder, const weft_stage *input);

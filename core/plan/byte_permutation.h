// Finds the kernels in which each sample of the result comes from a single sample of one input. A
// CPU need not decode those: it can move their bytes, and look 8-bit ones up in a table.
#pragma once

#include "plan/plan.h"

// Sets the group's permutation, once its buffers' formats are known.
void weft_group_find_byte_permutation(const weft_plan *plan, weft_fusion_group *group);

// Appends the weft_permutation_block list for a row of the result (kernels/cpu_schedule.h).
void weft_group_write_permutation_blocks(const weft_plan *plan, const weft_fusion_group *group,
                                         weft_string_buffer *table);

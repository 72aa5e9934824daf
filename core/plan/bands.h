// Splits a run into bands of rows, so that an image passes from decoder to encoder in bounded
// memory. Each band's halo follows from the plan.
#pragma once

#include "plan/band_cost.h"

// Selects the fastest split within the limits. If there is none, it fails with WEFT_ERROR_LIMIT.
// Free `bands` afterwards, whatever the outcome.
weft_status weft_bands_select(const weft_plan *plan, const weft_band_options *options,
                              weft_bands *bands, weft_error *error);
void weft_bands_free(weft_bands *bands);

// Finds the memory of the smallest practical split: the first within the limits that halving the
// bands would shrink by less than an eighth, counting `fixed_size` bytes besides. If no split is
// within the limits, it gives the smallest of all.
weft_status weft_bands_find_min_memory(const weft_plan *plan, const weft_band_options *options,
                                       size_t fixed_size, weft_band_memory *memory,
                                       weft_error *error);

static inline bool weft_band_memory_fits(const weft_band_memory *memory,
                                         const weft_band_options *options) {
    return memory->total <= options->max_memory && memory->device <= options->max_device_memory &&
           memory->largest_buffer <= options->max_allocation;
}

// The count at which no band has more than one row of any stage.
int weft_plan_get_max_band_count(const weft_plan *plan);

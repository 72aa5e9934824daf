// The memory that one band loop needs, computed from its plan before any pixel is read.
//
// Concurrent jobs divide a budget into quotas. A job with some fraction of the budget also gets
// that fraction of the device's memory, so one number expresses its need for both.
#pragma once

#include "plan/bands.h"
#include "transcode/band_loop_parts.h"
#include "transcode/memory_need.h"

typedef struct weft_memory_budget {
    size_t max_memory;   // for all concurrent jobs; 0 for no limit
    size_t codec_size;   // bytes that this job's decoder and encoders hold
    size_t overlay_size; // bytes of host memory in the images that the graph has loaded
} weft_memory_budget;

typedef struct weft_memory_plan {
    weft_memory_need need;
    size_t max_memory, device_memory; // for all jobs; the former is SIZE_MAX if there is no limit
    size_t fixed_size;                // codecs, overlays, tables and scratch buffers
    size_t fixed_device_size;         // the part of that on the device
    bool spills_source;               // the entire budget is too small without a spill file
} weft_memory_plan;

// Fails with WEFT_ERROR_LIMIT, stating the need, if the entire budget or the device is too small.
weft_status weft_memory_plan_create(const weft_band_loop *loop, weft_memory_budget budget,
                                    weft_memory_plan *plan, weft_error *error);

// Checks the part of the need that is known before the graph is planned.
weft_status weft_memory_budget_check(weft_memory_budget budget, weft_error *error);

// What `quota` leaves for the bands.
weft_band_limits weft_memory_plan_get_limits(const weft_memory_plan *plan, size_t quota);

// The quota that allows `size` bytes, whether on the host or on the device.
size_t weft_memory_plan_get_quota(const weft_memory_plan *plan, size_t size);

// Selects the loop's bands, double-buffered if `limits` allow. Free `bands` afterwards, whatever
// the outcome.
weft_status weft_select_loop_bands(const weft_band_loop *loop, weft_band_limits limits,
                                   weft_bands *bands, weft_error *error);

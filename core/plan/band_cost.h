// The memory and the work of running a plan in a given number of bands.
#pragma once

#include "plan/band_format.h"

typedef struct weft_band_options {
    weft_band_storage source;                    // of every source
    weft_band_storage outputs[WEFT_MAX_OUTPUTS]; // of each output
    size_t max_memory;                           // for all pixels, on the host and the device
    size_t max_device_memory;                    // for the pixels on the device
    size_t max_allocation;                       // for any one buffer on the device
    size_t target_memory;    // bands are halved down to this much memory, while halos stay small
    bool device_has_copies;  // the device does not share the host's memory
    bool is_double_buffered; // codecs work on one band while the kernels work on another
    bool is_source_seekable; // any region of the source can be read at any time
} weft_band_options;

typedef struct weft_region {
    weft_span columns, rows;
} weft_region;

// The bytes that a split takes.
typedef struct weft_band_memory {
    size_t total;          // on the host and the device together
    size_t device;         // the part of that on the device
    size_t largest_buffer; // on the device
} weft_band_memory;

typedef struct weft_bands {
    int count;
    // For each iteration, the region of the first source that must be in memory, with its rows
    // counted in block rows. Unless the source is seekable, it has the full width, and includes the
    // rows already read that a later band of the pass needs. So neither end decreases in a pass.
    weft_region *source_regions;
    size_t source_buffer_size;               // bytes in the largest of those regions
    int source_buffer_count;                 // 0 for a full image, 1, or 2
    int output_buffer_count;                 // for each output that is not a full image: 1 or 2
    int output_capacities[WEFT_MAX_OUTPUTS]; // the most block rows that a band has of each output
    weft_band_memory memory;
} weft_bands;

// iteration = pass_index * band_count + band_index. A single band needs no passes.
static inline int weft_plan_get_iteration_count(const weft_plan *plan, int band_count) {
    return band_count > 1 ? band_count * weft_plan_get_pass_count(plan) : 1;
}

static inline weft_band weft_band_from_iteration(int iteration, int band_count) {
    return (weft_band){iteration % band_count, band_count,
                       band_count > 1 ? 1 + iteration / band_count : 0};
}

typedef struct weft_band_cost {
    double pixel_count;       // computed or copied, halos included
    bool has_external_kernel; // which in bands is compiled for each image size
} weft_band_cost;

typedef struct weft_band_estimator {
    const weft_plan *plan;
    const weft_band_options *options;
    weft_span *rows;    // for each stage
    size_t *slot_sizes; // for each intermediate buffer, its largest size in any band
} weft_band_estimator;

// Fills in the rest of `bands` from its count. Its `source_regions` must have room for every
// iteration.
weft_band_cost weft_bands_estimate(const weft_band_estimator *estimator, weft_bands *bands);

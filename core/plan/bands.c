// The search over band counts, which doubles the count from 1.
#include "plan/bands.h"

#include "base/error.h"

#include <stdlib.h>

int weft_plan_get_max_band_count(const weft_plan *plan) {
    int max_count = 1;
    for (int i = 0; i < plan->stage_count; i++)
        if (plan->stages[i]->kind == WEFT_STAGE_OUTPUT ||
            plan->stages[i]->kind == WEFT_STAGE_REDUCE || plan->stages[i]->is_persistent)
            max_count = weft_max(max_count, plan->stages[i]->size[WEFT_Y]);
    return max_count;
}

// Whether, in bands, a pass after the first reads the source again.
static bool rereads_source(const weft_plan *plan, weft_span *rows) {
    for (int pass = 2; pass <= weft_plan_get_pass_count(plan); pass++) {
        weft_plan_compute_rows(plan, (weft_band){0, 1, pass}, rows);
        if (weft_span_get_length(rows[plan->sources[0]->index]) > 0)
            return true;
    }
    return false;
}

// The bytes in persistent stages, which no split saves.
static size_t get_persistent_size(const weft_plan *plan) {
    size_t size = 0;
    for (int i = 0; i < plan->stage_count; i++)
        if (plan->stages[i]->is_persistent && plan->storage[i].is_stored)
            size += plan->stages[i]->size[WEFT_Y] * weft_plan_get_row_size(plan, plan->stages[i]);
    return size;
}

// Doubles the count until the bands fit, and then while that saves memory for little extra work.
static weft_status find_fastest_count(const weft_band_estimator *estimator, weft_bands *bands,
                                      weft_error *error) {
    const weft_plan *plan = estimator->plan;
    const weft_band_options *options = estimator->options;
    int max_count = weft_plan_get_max_band_count(plan), best_count = 0;
    bool rereads = rereads_source(plan, estimator->rows); // so a single band is always fastest
    size_t persistent_size = get_persistent_size(plan), previous_size = 0;
    double min_pixel_count = 0;
    for (bands->count = 1;; bands->count = weft_min(2 * bands->count, max_count)) {
        weft_band_cost cost = weft_bands_estimate(estimator, bands);
        if (bands->count <= 1 + rereads)
            min_pixel_count = cost.pixel_count;
        // Two bands in flight take as much as the full image, so the first splits save nothing.
        bool saves_memory =
            bands->count <= 4 || bands->memory.total < previous_size - previous_size / 16;
        previous_size = bands->memory.total;
        if (best_count &&
            (!saves_memory || cost.has_external_kernel || cost.pixel_count > 1.1 * min_pixel_count))
            break;
        if (weft_band_memory_fits(&bands->memory, options)) {
            best_count = bands->count;
            if (bands->memory.total - persistent_size <= options->target_memory ||
                (rereads && best_count == 1))
                return WEFT_OK;
        }
        if (bands->count == max_count)
            break;
    }
    if (!best_count)
        return weft_fail(error, WEFT_ERROR_LIMIT,
                         "the smallest bands take %zu bytes, %zu on the device and %zu in one "
                         "buffer; the limits are %zu, %zu and %zu",
                         bands->memory.total, bands->memory.device, bands->memory.largest_buffer,
                         options->max_memory, options->max_device_memory, options->max_allocation);
    bands->count = best_count;
    weft_bands_estimate(estimator, bands);
    return WEFT_OK;
}

static weft_band_memory find_min_memory(const weft_band_estimator *estimator, size_t fixed_size,
                                        weft_bands *bands) {
    int max_count = weft_plan_get_max_band_count(estimator->plan);
    weft_band_memory best = {.total = SIZE_MAX};
    bool best_fits = false;
    for (bands->count = 1;; bands->count = weft_min(2 * bands->count, max_count)) {
        weft_bands_estimate(estimator, bands);
        bool fits = weft_band_memory_fits(&bands->memory, estimator->options);
        if (best_fits &&
            (!fits || bands->memory.total + (best.total + fixed_size) / 8 > best.total))
            return best;
        if (fits || bands->memory.total <= best.total)
            best = bands->memory;
        best_fits = fits;
        if (bands->count == max_count)
            return best;
    }
}

// Whatever the outcome, free both `estimator` and `bands` afterwards.
static weft_status create_estimator(const weft_plan *plan, const weft_band_options *options,
                                    weft_band_estimator *estimator, weft_bands *bands,
                                    weft_error *error) {
    size_t max_iteration_count =
        (size_t)weft_plan_get_max_band_count(plan) * weft_plan_get_pass_count(plan);
    *bands = (weft_bands){.source_regions = malloc(max_iteration_count * sizeof(weft_region))};
    *estimator = (weft_band_estimator){plan, options, malloc(plan->stage_count * sizeof(weft_span)),
                                       malloc((plan->slot_count + 1) * sizeof(size_t))};
    return bands->source_regions && estimator->rows && estimator->slot_sizes
               ? WEFT_OK
               : weft_fail_memory(error);
}

static void free_estimator(weft_band_estimator *estimator) {
    free(estimator->rows);
    free(estimator->slot_sizes);
}

weft_status weft_bands_select(const weft_plan *plan, const weft_band_options *options,
                              weft_bands *bands, weft_error *error) {
    weft_band_estimator estimator;
    weft_status status = create_estimator(plan, options, &estimator, bands, error);
    if (status == WEFT_OK)
        status = find_fastest_count(&estimator, bands, error);
    free_estimator(&estimator);
    return status;
}

weft_status weft_bands_find_min_memory(const weft_plan *plan, const weft_band_options *options,
                                       size_t fixed_size, weft_band_memory *memory,
                                       weft_error *error) {
    weft_band_estimator estimator;
    weft_bands bands;
    weft_status status = create_estimator(plan, options, &estimator, &bands, error);
    if (status == WEFT_OK)
        *memory = find_min_memory(&estimator, fixed_size, &bands);
    free_estimator(&estimator);
    weft_bands_free(&bands);
    return status;
}

void weft_bands_free(weft_bands *bands) {
    free(bands->source_regions);
    bands->source_regions = nullptr;
}

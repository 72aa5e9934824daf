#include "transcode/memory_plan.h"

#include "runtime/runner_state.h"

#include <math.h>
#include <stdio.h>
#include <sys/param.h>

// Bands of this size stay in a CPU's last-level cache between the codecs and the kernels.
static constexpr size_t TARGET_BAND_MEMORY = 16 << 20;
// If no pixels cross the bus, a GPU has nothing to overlap, and each band only costs round trips.
static constexpr size_t TARGET_RESIDENT_MEMORY = 512 << 20;

// The bytes that no split reduces, by purpose.
typedef struct fixed_sizes {
    size_t codecs, overlays, tables_and_scratch;
} fixed_sizes;

static weft_band_options make_band_options(const weft_band_loop *loop, weft_band_limits limits) {
    const weft_device *device = loop->runner->workspace.device;
    weft_band_options options = {.source = loop->source.storage,
                                 .max_memory = limits.memory,
                                 .max_device_memory = limits.device_memory,
                                 .max_allocation = device->max_allocation,
                                 .device_has_copies = !device->shares_memory,
                                 .is_source_seekable = limits.spills_source};
    bool has_buffers = options.source.location != WEFT_BAND_FULL_IMAGE;
    bool is_resident = !device->shares_memory && options.source.location != WEFT_BAND_HOST_BUFFER;
    for (int i = 0; i < weft_runner_get_plan(loop->runner)->output_count; i++) {
        options.outputs[i] = loop->sinks[i].storage;
        is_resident &= options.outputs[i].location == WEFT_BAND_DEVICE_BUFFER;
        has_buffers |= options.outputs[i].location != WEFT_BAND_FULL_IMAGE;
    }
    options.is_double_buffered = has_buffers;
    // Each band of a transposed image reads from every row of the spill file.
    options.target_memory = has_buffers && !limits.spills_source
                                ? (is_resident ? TARGET_RESIDENT_MEMORY : TARGET_BAND_MEMORY)
                                : SIZE_MAX;
    return options;
}

weft_status weft_select_loop_bands(const weft_band_loop *loop, weft_band_limits limits,
                                   weft_bands *bands, weft_error *error) {
    const weft_plan *plan = weft_runner_get_plan(loop->runner);
    weft_band_options options = make_band_options(loop, limits);
    weft_status status = weft_bands_select(plan, &options, bands, nullptr);
    if (status == WEFT_OK)
        return WEFT_OK;
    weft_bands_free(bands);
    if (status != WEFT_ERROR_LIMIT)
        return weft_fail_memory(error);
    options.is_double_buffered = false;
    return weft_bands_select(plan, &options, bands, error);
}

static size_t subtract_saturating(size_t a, size_t b) {
    return a > b ? a - b : 0;
}

// `value * numerator / denominator`, rounded down, or up if `rounds_up`; at most SIZE_MAX.
static size_t scale_size(size_t value, size_t numerator, size_t denominator, bool rounds_up) {
    __extension__ typedef unsigned __int128 uint128;
    uint128 result = ((uint128)value * numerator + (rounds_up ? denominator - 1 : 0)) / denominator;
    return result < SIZE_MAX ? (size_t)result : SIZE_MAX;
}

weft_band_limits weft_memory_plan_get_limits(const weft_memory_plan *plan, size_t quota) {
    quota = MIN(quota, plan->max_memory);
    size_t device_quota = scale_size(plan->device_memory, quota, plan->max_memory, false);
    return (weft_band_limits){subtract_saturating(quota, plan->fixed_size),
                              subtract_saturating(device_quota, plan->fixed_device_size),
                              plan->spills_source};
}

size_t weft_memory_plan_get_quota(const weft_memory_plan *plan, size_t size) {
    return MIN(MAX(size, scale_size(size, plan->max_memory, plan->device_memory, true)),
               plan->max_memory);
}

// The inverse of weft_memory_plan_get_limits.
static size_t get_quota(const weft_memory_plan *plan, weft_band_memory bands) {
    size_t for_device = scale_size(bands.device + plan->fixed_device_size, plan->max_memory,
                                   plan->device_memory, true);
    return MIN(MAX(bands.total + plan->fixed_size, for_device), plan->max_memory);
}

static weft_status add_fixed_sizes(weft_runner *runner, fixed_sizes *sizes, size_t *device_size,
                                   weft_error *error) {
    const weft_plan *plan = weft_runner_get_plan(runner);
    WEFT_TRY(weft_runner_get_scratch_size(runner, &sizes->tables_and_scratch, error));
    *device_size = sizes->tables_and_scratch;
    for (int i = 0; i < plan->stage_count; i++) {
        const weft_shared_image *image = weft_stage_get_constant_image(plan->stages[i]);
        size_t table_size = weft_stage_get_table_size(plan->stages[i]);
        size_t image_size = image ? weft_shared_image_get_size(image) : 0;
        sizes->tables_and_scratch += table_size;
        sizes->overlays += runner->workspace.device->shares_memory ? 0 : image_size;
        *device_size += table_size + image_size;
    }
    return WEFT_OK;
}

// Rounded up to a tenth.
static double to_mib(size_t size) {
    return ceil((double)size * 10 / (1 << 20)) / 10;
}

static weft_status reject_over_budget(fixed_sizes fixed, size_t band_size, size_t max_memory,
                                      weft_error *error) {
    const struct {
        size_t size;
        const char *purpose;
    } parts[] = {{fixed.codecs, "decoding and encoding"},
                 {fixed.overlays, "the images that the pipeline loads"},
                 {fixed.tables_and_scratch, "tables and scratch memory"},
                 {band_size, "bands of rows"}};
    char list[256] = "";
    size_t total_size = 0, length = 0;
    for (int i = 0; i < WEFT_ARRAY_LENGTH(parts); i++) {
        total_size += parts[i].size;
        if (parts[i].size)
            length += snprintf(list + length, sizeof list - length, "%s%.1f MiB for %s",
                               length ? ", " : "", to_mib(parts[i].size), parts[i].purpose);
    }
    return weft_fail(error, WEFT_ERROR_LIMIT,
                     "the job needs at least %.1f MiB, but 'max_memory' is %.1f MiB: %s%s",
                     to_mib(total_size), (double)max_memory / (1 << 20), list,
                     band_size > total_size / 2
                         ? "; border=wrap, canny, warps, and rotation after another filter keep "
                           "much or all of the image in memory"
                         : "");
}

static weft_status reject_bands(const weft_memory_plan *plan, const weft_device *device,
                                fixed_sizes fixed, weft_band_memory bands, weft_error *error) {
    if (bands.total + plan->fixed_size > plan->max_memory)
        return reject_over_budget(fixed, bands.total, plan->max_memory, error);
    if (bands.largest_buffer > device->max_allocation)
        return weft_fail(error, WEFT_ERROR_LIMIT,
                         "the job needs a buffer of %.1f MiB, but the largest that %s allows is "
                         "%zu MiB",
                         to_mib(bands.largest_buffer), device->name, device->max_allocation >> 20);
    return weft_fail(error, WEFT_ERROR_LIMIT,
                     "the job needs %.1f MiB of device memory, but %s has %zu MiB for images",
                     to_mib(bands.device + plan->fixed_device_size), device->name,
                     plan->device_memory >> 20);
}

weft_status weft_memory_budget_check(weft_memory_budget budget, weft_error *error) {
    if (!budget.max_memory || budget.codec_size + budget.overlay_size < budget.max_memory)
        return WEFT_OK;
    return reject_over_budget(
        (fixed_sizes){.codecs = budget.codec_size, .overlays = budget.overlay_size}, 0,
        budget.max_memory, error);
}

// Finds the smallest practical bands, and whether the entire budget holds them.
static weft_status find_min_bands(const weft_band_loop *loop, const weft_memory_plan *plan,
                                  weft_band_memory *bands, bool *fits, weft_error *error) {
    weft_band_options options =
        make_band_options(loop, weft_memory_plan_get_limits(plan, SIZE_MAX));
    options.is_double_buffered = false;
    WEFT_TRY(weft_bands_find_min_memory(weft_runner_get_plan(loop->runner), &options,
                                        plan->fixed_size, bands, error));
    *fits = weft_band_memory_fits(bands, &options);
    return WEFT_OK;
}

static bool can_spill(const weft_band_loop *loop) {
    weft_band_storage storage = loop->source.storage;
    return storage.location == WEFT_BAND_HOST_BUFFER && storage.block_size[WEFT_X] <= 1 &&
           storage.block_size[WEFT_Y] <= 1 &&
           weft_runner_get_plan(loop->runner)->source_layouts[0].plane_count == 1;
}

weft_status weft_memory_plan_create(const weft_band_loop *loop, weft_memory_budget budget,
                                    weft_memory_plan *plan, weft_error *error) {
    const weft_device *device = loop->runner->workspace.device;
    *plan = (weft_memory_plan){.max_memory = budget.max_memory ? budget.max_memory : SIZE_MAX,
                               .device_memory = weft_device_get_usable_memory(device)};
    fixed_sizes fixed = {.codecs = budget.codec_size, .overlays = budget.overlay_size};
    WEFT_TRY(add_fixed_sizes(loop->runner, &fixed, &plan->fixed_device_size, error));
    plan->fixed_size = fixed.codecs + fixed.overlays + fixed.tables_and_scratch;

    weft_bands fastest;
    weft_status status = weft_select_loop_bands(loop, weft_memory_plan_get_limits(plan, SIZE_MAX),
                                                &fastest, nullptr);
    weft_bands_free(&fastest);
    if (status != WEFT_OK && status != WEFT_ERROR_LIMIT)
        return weft_fail_memory(error);
    plan->spills_source = status == WEFT_ERROR_LIMIT && can_spill(loop);
    size_t preferred = status == WEFT_OK ? get_quota(plan, fastest.memory) : plan->max_memory;
    plan->need = (weft_memory_need){preferred, preferred};
    // If every core can have the preferred quota, the search for a smaller one is wasted time.
    if (status == WEFT_OK &&
        (!budget.max_memory || preferred <= plan->max_memory / weft_max(loop->core_count, 1)))
        return WEFT_OK;

    weft_band_memory smallest;
    bool fits;
    WEFT_TRY(find_min_bands(loop, plan, &smallest, &fits, error));
    if (!fits)
        return reject_bands(plan, device, fixed, smallest, error);
    if (!plan->spills_source) // whose time grows with the number of bands
        plan->need.minimum = MIN(get_quota(plan, smallest), preferred);
    return WEFT_OK;
}

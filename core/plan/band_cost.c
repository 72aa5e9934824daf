#include "plan/band_cost.h"

#include <sys/param.h>

// The largest sizes, in bytes, over the bands measured so far.
typedef struct peak_sizes {
    size_t source_copies;   // of the rows that the kernels read, for all sources together
    size_t external_images; // that an external kernel works on
} peak_sizes;

static size_t get_region_size(const weft_band_format *format, weft_region region) {
    size_t row_size = format->block_row_size;
    if (weft_span_get_length(region.columns) < format->plane_shapes[0].width)
        row_size =
            weft_span_get_length(region.columns) * weft_pixel_size(format->plane_shapes[0].format);
    return row_size * weft_span_get_length(region.rows);
}

// The region of a source that the kernels read to compute `rows`. Only a source of plain
// interleaved rows is ever narrowed to some of its columns.
static weft_region get_source_region(const weft_plan *plan, int source,
                                     const weft_band_format *format, const weft_span *rows) {
    weft_region region = {.columns = {0, format->plane_shapes[0].width}};
    if (format->plane_count == 1 && format->block_heights[0] == 1)
        region.columns = weft_plan_compute_columns(plan, rows, plan->sources[source]);
    for (int p = 0; p < format->plane_count; p++)
        region.rows = weft_span_union(region.rows,
                                      weft_band_format_get_block_rows(
                                          format, p, rows[plan->source_planes[source][p]->index]));
    return region;
}

// Extends the region of each band of one pass to what a sequential source must keep in memory.
static void extend_for_sequential_reads(weft_region *regions, int band_count,
                                        const weft_band_format *format) {
    for (int band = band_count - 1, begin = format->block_row_count; band >= 0; band--) {
        weft_span *rows = &regions[band].rows;
        rows->begin = begin = rows->begin < rows->end ? weft_min(begin, rows->begin) : begin;
        regions[band].columns = (weft_span){0, format->plane_shapes[0].width};
    }
    for (int band = 0, end = 0; band < band_count; band++) {
        weft_span *rows = &regions[band].rows;
        rows->end = end = weft_max(weft_max(end, rows->end), rows->begin);
    }
}

// Adds the stages of the band whose rows are in `estimator->rows`.
static void measure_stages(const weft_band_estimator *estimator, bool is_split, peak_sizes *peaks,
                           weft_band_cost *cost) {
    const weft_plan *plan = estimator->plan;
    const weft_span *rows = estimator->rows;
    for (int slot = 0; slot < plan->slot_count; slot++) {
        size_t size = weft_plan_get_slot_size(plan, rows, slot);
        estimator->slot_sizes[slot] = MAX(estimator->slot_sizes[slot], size);
    }
    for (int i = 0; i < plan->stage_count; i++) {
        const weft_stage *stage = plan->stages[i];
        int row_count = weft_span_get_length(rows[i]);
        if (stage->kind == WEFT_STAGE_EXTERNAL_KERNEL && row_count > 0) {
            // It works on two images of its own, and in bands on a buffer too.
            size_t size = (is_split ? 3 : 2) * weft_plan_get_row_size(plan, stage) * row_count;
            peaks->external_images = MAX(peaks->external_images, size);
            cost->has_external_kernel = true;
        }
        if (stage->kind != WEFT_STAGE_SOURCE || estimator->options->device_has_copies)
            cost->pixel_count += (double)row_count * stage->size[WEFT_X];
    }
}

static void select_source_buffers(const weft_band_estimator *estimator,
                                  const weft_band_format *format, weft_bands *bands) {
    bands->source_buffer_size = 0;
    bands->source_buffer_count = 0;
    if (format->location == WEFT_BAND_FULL_IMAGE)
        return;
    bool is_seekable = estimator->options->is_source_seekable;
    int iteration_count = weft_plan_get_iteration_count(estimator->plan, bands->count);
    weft_region *regions = bands->source_regions;
    for (int i = 0; i < iteration_count && !is_seekable; i += bands->count)
        extend_for_sequential_reads(regions + i, bands->count, format);

    bool is_refilled = is_seekable;
    bands->source_buffer_size = format->block_row_size;
    for (int i = 0; i < iteration_count; i++) {
        size_t size = get_region_size(format, regions[i]);
        bands->source_buffer_size = MAX(bands->source_buffer_size, size);
        is_refilled |= regions[i].rows.begin < regions[0].rows.begin ||
                       regions[i].rows.end > regions[0].rows.end;
    }
    // The device's queue is in order, so a buffer there can be refilled as soon as it is submitted.
    bool needs_two = bands->output_buffer_count == 2 && format->location == WEFT_BAND_HOST_BUFFER;
    bands->source_buffer_count = is_refilled && needs_two ? 2 : 1;
}

// The sizes of the band buffers, and of the device's copies of bands in host memory.
typedef struct buffer_sizes {
    size_t host, device, copies, largest_copy;
} buffer_sizes;

static void add_buffers(buffer_sizes *sizes, weft_band_location location, size_t buffers_size,
                        size_t band_size) {
    if (location == WEFT_BAND_DEVICE_BUFFER) {
        sizes->device += buffers_size;
        return;
    }
    sizes->host += location == WEFT_BAND_HOST_BUFFER ? buffers_size : 0;
    sizes->copies += band_size;
    sizes->largest_copy = MAX(sizes->largest_copy, band_size);
}

static weft_band_memory sum_memory(const weft_band_estimator *estimator, const weft_bands *bands,
                                   peak_sizes peaks) {
    const weft_plan *plan = estimator->plan;
    const weft_band_options *options = estimator->options;
    buffer_sizes sizes = {};
    add_buffers(&sizes, options->source.location,
                bands->source_buffer_count * bands->source_buffer_size, peaks.source_copies);
    for (int i = 0; i < plan->output_count; i++) {
        size_t size = bands->output_capacities[i] *
                      weft_plan_get_output_format(plan, i, options->outputs[i]).block_row_size;
        add_buffers(&sizes, options->outputs[i].location, bands->output_buffer_count * size, size);
    }
    weft_band_memory memory = {.device = peaks.external_images + sizes.device +
                                         options->device_has_copies * sizes.copies,
                               .largest_buffer = MAX(sizes.device, sizes.largest_copy)};
    for (int slot = 0; slot < plan->slot_count; slot++) {
        memory.device += estimator->slot_sizes[slot];
        memory.largest_buffer = MAX(memory.largest_buffer, estimator->slot_sizes[slot]);
    }
    memory.total = memory.device + sizes.host;
    return memory;
}

weft_band_cost weft_bands_estimate(const weft_band_estimator *estimator, weft_bands *bands) {
    const weft_plan *plan = estimator->plan;
    const weft_band_options *options = estimator->options;
    weft_band_format formats[WEFT_MAX_SOURCES] = {};
    for (int i = 0; i < plan->source_count; i++)
        formats[i] = weft_plan_get_source_format(plan, i, options->source);
    int max_output_rows[WEFT_MAX_OUTPUTS] = {};
    peak_sizes peaks = {};
    weft_band_cost cost = {};
    memset(estimator->slot_sizes, 0, plan->slot_count * sizeof *estimator->slot_sizes);

    int iteration_count = weft_plan_get_iteration_count(plan, bands->count);
    for (int iteration = 0; iteration < iteration_count; iteration++) {
        weft_span *rows = estimator->rows;
        weft_plan_compute_rows(plan, weft_band_from_iteration(iteration, bands->count), rows);
        size_t source_size = 0;
        for (int i = 0; i < plan->source_count; i++) {
            weft_region region = get_source_region(plan, i, &formats[i], rows);
            source_size += get_region_size(&formats[i], region);
            if (i == 0)
                bands->source_regions[iteration] = region;
        }
        peaks.source_copies = MAX(peaks.source_copies, source_size);
        for (int i = 0; i < plan->output_count; i++)
            max_output_rows[i] =
                weft_max(max_output_rows[i], weft_span_get_length(rows[plan->outputs[i]->index]));
        measure_stages(estimator, bands->count > 1, &peaks, &cost);
    }
    for (int i = 0; i < plan->output_count; i++)
        bands->output_capacities[i] = weft_divide_up(
            max_output_rows[i],
            weft_plan_get_output_format(plan, i, options->outputs[i]).block_heights[0]);
    bands->output_buffer_count = options->is_double_buffered && bands->count > 1 ? 2 : 1;
    select_source_buffers(estimator, &formats[0], bands);
    bands->memory = sum_memory(estimator, bands, peaks);
    return cost;
}

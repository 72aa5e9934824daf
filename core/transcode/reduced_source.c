#include "transcode/reduced_source.h"

#include "codecs/jpeg/jpeg_coded_data.h"

#include <math.h>
#include <stdlib.h>

constexpr int KERNEL_CODES_PER_LEVEL = JPEG_REDUCED_SAMPLE_SCALE;
static_assert(KERNEL_CODES_PER_LEVEL == WEFT_EXTENDED_CODES_PER_LEVEL);

// The smallest factor by which a node that reads the first source shrinks it.
static double get_min_downscale_factor(const weft_graph *graph, const weft_source *source) {
    int size[2];
    weft_source_get_upright_size(source, size);
    double min_factor = INFINITY;
    for (int i = 0; i < graph->output_count; i++)
        if (graph->outputs[i].from == WEFT_NODE_SOURCE)
            return 1;
    for (const weft_node *node = graph->nodes; node < graph->nodes + graph->node_count; node++)
        for (int k = 0; k < node->input_count; k++)
            if (node->inputs[k] == WEFT_NODE_SOURCE)
                min_factor = fmin(min_factor, node->filter->get_downscale_factor
                                                  ? node->filter->get_downscale_factor(node, size)
                                                  : 1);
    return isfinite(min_factor) ? min_factor : 1;
}

// All of these are mean squares, in 8-bit levels.
static double get_max_estimated_error(double gain) {
    constexpr double ERROR_AT_44_DB = 2.58;
    // An exact decode rounds Y, Cb, Cr and RGB, which resampling partly averages. Both results are
    // rounded at the end.
    constexpr double DECODE_ROUNDING = 0.15;
    constexpr double RESULT_ROUNDING = 1.0 / 6;
    // The estimate takes blocks as independent. A periodic pattern can have twice its error.
    constexpr double COHERENCE = 2;
    return ((ERROR_AT_44_DB - RESULT_ROUNDING) / pow(fmax(gain, 1), 2) - DECODE_ROUNDING) /
           COHERENCE;
}

static weft_image_layout make_layout(int component_count) {
    weft_image_layout layout = weft_make_jfif_layout(1, 1);
    layout.plane_count = component_count;
    layout.color.model = component_count > 1 ? WEFT_MODEL_YCBCR : WEFT_MODEL_RGB;
    layout.color.range = WEFT_RANGE_EXTENDED;
    for (int c = 0; c < component_count; c++)
        layout.planes[c].format.sample = WEFT_SNORM16;
    return layout;
}

bool weft_reduced_source_propose(weft_reduced_source *reduced, const weft_jpeg_source *source,
                                 int attempt, const weft_request *request) {
    constexpr double MAX_GAIN = 2.5; // beyond which few photos are smooth enough
    const weft_graph *graph = source->input->progress->job->graph;
    const jpeg_mcu_layout mcu_layout = weft_jpeg_make_mcu_layout(&source->coding);
    const weft_source *description = &request->sources[0];
    weft_jpeg_reduction reduction;
    if (request->exact || !(graph->source_error_gain <= MAX_GAIN) ||
        !weft_jpeg_propose_reduction(&mcu_layout, get_min_downscale_factor(graph, description),
                                     attempt, &reduction))
        return false;

    *reduced = (weft_reduced_source){reduction, make_layout(mcu_layout.component_count),
                                     .max_error = get_max_estimated_error(graph->source_error_gain),
                                     .view.plane_count = mcu_layout.component_count};
    for (int c = 0; c < mcu_layout.component_count; c++) {
        weft_reduced_plane *plane = &reduced->planes[c];
        for (int axis = 0; axis < 2; axis++) {
            const int block_size = reduction.block_sizes[c][axis];
            const int subsampling = c ? mcu_layout.luma_sampling[axis] : 1;
            plane->size[axis] = (mcu_layout.block_counts[c][axis] + 2) * block_size;
            plane->origin[axis] = block_size;
            plane->step[axis] = block_size / 8.0 / subsampling;
            plane->spread[axis] = weft_jpeg_get_sample_spread(block_size, subsampling == 2);
        }
        const size_t stride = weft_round_up(plane->size[WEFT_X] * (int)sizeof(short), 64);
        reduced->view.planes[c] =
            (weft_plane_view){{nullptr, stride, plane->size[WEFT_X], plane->size[WEFT_Y],
                               reduced->layout.planes[c].format},
                              .offset = reduced->size};
        reduced->size += stride * plane->size[WEFT_Y];
    }
    return true;
}

// The rows of MCUs between two checks of the error and of cancellation.
static int get_step_row_count(const weft_jpeg_source *source, const jpeg_mcu_layout *layout) {
    const bool is_gpu = source->workspace->programs.device->gpu_schedule;
    const int block_count = !source->coding.has_single_scan ? 1 << 14 : is_gpu ? 1 << 21 : 1 << 17;
    return weft_divide_up(block_count, layout->mcu_column_count * layout->mcu_block_count);
}

static size_t get_mcu_row_size(const jpeg_mcu_layout *layout) {
    return sizeof(short[64]) * layout->mcu_column_count * layout->mcu_block_count;
}

size_t weft_reduced_source_get_memory(const weft_reduced_source *reduced,
                                      const weft_jpeg_source *source) {
    const jpeg_mcu_layout layout = weft_jpeg_make_mcu_layout(&source->coding);
    return reduced->size +
           (source->coding.has_single_scan
                ? weft_jpeg_source_get_memory(source)
                : 2 * get_step_row_count(source, &layout) * get_mcu_row_size(&layout));
}

// For a file whose coefficients libjpeg has loaded.
static weft_status transform_rows(weft_jpeg_source *source, weft_span rows,
                                  jpeg_plane_offsets offsets, weft_error *error) {
    weft_jpeg_workspace *workspace = source->workspace;
    const jpeg_mcu_layout *layout = &workspace->frame.layout;
    WEFT_TRY(weft_job_progress_check_cancelled(source->input->progress, error));
    const size_t row_size = get_mcu_row_size(layout);
    short *blocks = malloc(row_size * weft_span_get_length(rows));
    if (!blocks)
        return weft_fail_memory(error);
    const size_t row_length = row_size / sizeof *blocks;
    for (int row = rows.begin; row < rows.end; row++)
        weft_jpeg_decoder_copy_mcu_row(source->input->decoder, row,
                                       blocks + (row - rows.begin) * row_length);
    const weft_jpeg_planes planes = {workspace->planes.memory, offsets,
                                     workspace->device_frame.memory};
    workspace->decoder.core_count = weft_band_loop_get_core_count(source->loop);
    weft_status status = weft_scan_decoder_transform(
        &workspace->decoder, blocks, rows.end * layout->mcu_column_count, &planes, error);
    free(blocks);
    return status;
}

static weft_status start_decoding(weft_reduced_source *reduced, weft_jpeg_source *source,
                                  weft_error *error) {
    weft_jpeg_workspace *workspace = source->workspace;
    weft_jpeg_coding coding = source->coding;
    if (!coding.has_single_scan) {
        bool is_complete = false;
        int64_t start = weft_clock_get_ns();
        WEFT_TRY(weft_tracer_end_span(source->input->progress->tracer, WEFT_TRACE_DECODE, "decode",
                                      start,
                                      weft_jpeg_decoder_load_coefficients(
                                          source->input->decoder, &coding, &is_complete, error)));
        source->is_irregular = !is_complete;
        if (source->is_irregular)
            return WEFT_OK;
    }
    weft_jpeg_build_frame(&coding, &workspace->frame);
    weft_jpeg_reduce_frame(&workspace->frame, &reduced->reduction);
    WEFT_TRY(weft_device_buffer_reserve(workspace->programs.device, &workspace->planes,
                                        reduced->size, error));
    for (int c = 0; c < reduced->view.plane_count; c++) {
        workspace->frame.components[c].stride = (int)reduced->view.planes[c].pixels.stride;
        reduced->view.planes[c].memory = workspace->planes.memory;
    }
    if (source->coding.has_single_scan)
        return weft_jpeg_source_start_scan(source, error);
    WEFT_TRY(weft_jpeg_workspace_upload_frame(workspace, error));
    return weft_scan_decoder_start_coefficients(&workspace->decoder, &coding, error);
}

weft_status weft_reduced_source_decode(weft_reduced_source *reduced, weft_jpeg_source *source,
                                       double *excess, weft_error *error) {
    WEFT_TRY(start_decoding(reduced, source, error));
    const jpeg_mcu_layout layout = weft_jpeg_make_mcu_layout(&source->coding);
    const int row_count = layout.mcu_count / layout.mcu_column_count;
    jpeg_plane_offsets offsets = {};
    for (int c = 0; c < reduced->view.plane_count; c++)
        offsets.origins[c] = (long)reduced->view.planes[c].offset;
    double error_ratio = 0;
    weft_span rows = {};
    while (rows.end < row_count && error_ratio <= 1 && !source->is_irregular) {
        rows = (weft_span){rows.end,
                           weft_min(rows.end + get_step_row_count(source, &layout), row_count)};
        WEFT_TRY(source->coding.has_single_scan
                     ? weft_jpeg_source_decode_rows(source, rows.end, offsets, error)
                     : transform_rows(source, rows, offsets, error));
        error_ratio = weft_scan_decoder_get_error(&source->workspace->decoder) / reduced->max_error;
    }
    *excess = source->is_irregular ? INFINITY : error_ratio;
    return *excess > 1 && !source->coding.has_single_scan
               ? weft_decoder_source_rewind(source->input, error)
               : WEFT_OK;
}

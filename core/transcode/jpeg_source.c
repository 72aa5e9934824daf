#include "transcode/jpeg_source.h"

#include "codecs/jpeg/jpeg_coded_data.h"
#include "runtime/runner_state.h"

#include <stdlib.h>

size_t weft_jpeg_source_get_memory(const weft_jpeg_source *source) {
    // More cores are used only while other jobs, which have quotas of their own, leave them idle.
    return weft_scan_decoder_estimate_memory(
        source->workspace->programs.device, &source->coding,
        weft_jpeg_decoder_get_file(source->input->decoder)->size,
        weft_band_loop_get_core_count(source->loop));
}

// The kernels report every scan that they cannot decode as WEFT_ERROR_IMAGE.
static weft_status absorb_irregularity(weft_jpeg_source *source, weft_status status) {
    source->is_irregular = status == WEFT_ERROR_IMAGE;
    return source->is_irregular ? WEFT_OK : status;
}

weft_status weft_jpeg_source_start_scan(weft_jpeg_source *source, weft_error *error) {
    WEFT_TRY(weft_jpeg_workspace_upload_frame(source->workspace, error));
    return absorb_irregularity(
        source, weft_scan_decoder_start(&source->workspace->decoder, &source->coding,
                                        weft_jpeg_decoder_get_file(source->input->decoder), error));
}

weft_status weft_jpeg_source_decode_rows(weft_jpeg_source *source, int end_row,
                                         jpeg_plane_offsets offsets, weft_error *error) {
    weft_job_progress *progress = source->input->progress;
    weft_jpeg_workspace *workspace = source->workspace;
    weft_scan_decoder *decoder = &workspace->decoder;
    WEFT_TRY(weft_job_progress_check_cancelled(progress, error));
    const int end = end_row * decoder->layout.mcu_column_count;
    const weft_jpeg_planes planes = {workspace->planes.memory, offsets,
                                     workspace->device_frame.memory};
    decoder->core_count = weft_band_loop_get_core_count(source->loop);
    int64_t start = weft_clock_get_ns();
    weft_status status =
        absorb_irregularity(source, weft_scan_decoder_decode(decoder, end, &planes, error));
    WEFT_TRY(weft_tracer_end_span(progress->tracer, WEFT_TRACE_DECODE, "decode", start, status));
    progress->fraction = (double)end / decoder->layout.mcu_count;
    return source->is_irregular || end < decoder->layout.mcu_count
               ? WEFT_OK
               : weft_jpeg_decoder_finish_scan(source->input->decoder, decoder->window.offset,
                                               error);
}

// libjpeg yields the same planes. It starts at the top, and discards the rows before `rows`.
static weft_status read_with_libjpeg(weft_jpeg_source *source, weft_span rows, weft_error *error) {
    const weft_band_format *format = &source->format;
    weft_queue *queue = source->workspace->programs.queue;
    weft_band_buffer host = {.data = calloc(1, format->block_row_size), .capacity = 1};
    weft_status status = host.data ? WEFT_OK : weft_fail_memory(error);
    for (int row = weft_divide_up(source->input->next_row, format->block_heights[0]);
         status == WEFT_OK && row < rows.end; row++) {
        host.first_block_row = row;
        const weft_image_view band =
            weft_band_buffer_get_view(&host, format, (weft_span){row, row + 1});
        const weft_image_view target =
            weft_band_buffer_get_view(&source->buffer, format, (weft_span){row, row + 1});
        status = weft_decoder_source_read(source->input, &band, error);
        for (int p = 0; status == WEFT_OK && row >= rows.begin && p < band.plane_count; p++)
            status = weft_queue_write(queue, source->buffer.memory, target.planes[p].offset,
                                      band.planes[p].pixels.data,
                                      weft_pixels_get_extent(&band.planes[p].pixels), error);
        status = weft_runner_finish(source->loop->runner, status, error);
    }
    free(host.data);
    return status;
}

// Fills the buffer with the next rows of MCUs, up to `end_row`.
static weft_status fill_buffer(weft_jpeg_source *source, int end_row, weft_error *error) {
    const weft_span rows = {source->next_mcu_row, end_row};
    const weft_image_view view = weft_band_buffer_get_view(&source->buffer, &source->format, rows);
    jpeg_plane_offsets offsets = {};
    for (int p = 0; p < view.plane_count; p++)
        offsets.origins[p] =
            (long)view.planes[p].offset - view.planes[p].top * (long)view.planes[p].pixels.stride;
    source->next_mcu_row = end_row;
    if (!source->is_irregular)
        WEFT_TRY(weft_jpeg_source_decode_rows(source, end_row, offsets, error));
    return source->is_irregular ? read_with_libjpeg(source, rows, error) : WEFT_OK;
}

static weft_status skip_rows(weft_jpeg_source *source, int end_row, weft_error *error) {
    while (source->next_mcu_row < end_row) {
        source->buffer.first_block_row = source->next_mcu_row;
        WEFT_TRY(fill_buffer(
            source, weft_min(source->next_mcu_row + source->buffer.capacity, end_row), error));
    }
    return WEFT_OK;
}

// Within one buffer, a copy must not overlap itself, so it goes in steps of its distance.
static weft_status copy_rows(const weft_jpeg_source *source, const weft_band_buffer *previous,
                             weft_span rows, weft_error *error) {
    const weft_band_buffer *buffer = &source->buffer;
    const int step = previous->memory == buffer->memory ? rows.begin - previous->first_block_row
                                                        : weft_span_get_length(rows);
    for (int row = rows.begin; step > 0 && row < rows.end; row += step) {
        const weft_span part = {row, weft_min(row + step, rows.end)};
        const weft_image_view from = weft_band_buffer_get_view(previous, &source->format, part);
        const weft_image_view to = weft_band_buffer_get_view(buffer, &source->format, part);
        for (int p = 0; p < from.plane_count; p++)
            WEFT_TRY(weft_queue_copy_range(source->workspace->programs.queue, previous->memory,
                                           from.planes[p].offset, buffer->memory,
                                           to.planes[p].offset,
                                           weft_pixels_get_extent(&from.planes[p].pixels), error));
    }
    return WEFT_OK;
}

// Makes the buffer start at `rows.begin` and hold that many rows, keeping those already decoded.
static weft_status move_buffer(weft_jpeg_source *source, weft_span rows, weft_error *error) {
    weft_device_buffer *planes = &source->workspace->planes, replaced = {};
    const weft_band_buffer previous = source->buffer;
    const size_t row_size = source->format.block_row_size;
    if (weft_span_get_length(rows) * row_size > planes->size) {
        replaced = *planes;
        *planes = (weft_device_buffer){};
    }
    // Later bands may be longer by a row.
    weft_status status =
        planes->memory
            ? WEFT_OK
            : weft_device_buffer_reserve(source->workspace->programs.device, planes,
                                         (weft_span_get_length(rows) + 1) * row_size, error);
    const size_t capacity = planes->size / row_size;
    source->buffer =
        (weft_band_buffer){.memory = planes->memory,
                           .first_block_row = rows.begin,
                           .capacity = capacity < INT16_MAX ? (int)capacity : INT16_MAX};
    if (status == WEFT_OK)
        status = copy_rows(source, &previous, (weft_span){rows.begin, source->next_mcu_row}, error);
    weft_device_buffer_free(&replaced);
    return status;
}

static weft_status start_pass(weft_jpeg_source *source, weft_error *error) {
    source->format = weft_plan_get_source_format(weft_runner_get_plan(source->loop->runner), 0,
                                                 source->loop->source.storage);
    jpeg_frame *frame = &source->workspace->frame;
    weft_jpeg_build_frame(&source->coding, frame);
    for (int p = 0; p < source->format.plane_count; p++)
        frame->components[p].stride = (int)source->format.plane_shapes[p].stride;
    return source->is_irregular ? WEFT_OK : weft_jpeg_source_start_scan(source, error);
}

static weft_status acquire_rows(void *state, weft_span rows, weft_image_view *band,
                                weft_error *error) {
    weft_jpeg_source *source = state;
    if (!source->buffer.capacity)
        WEFT_TRY(start_pass(source, error));
    WEFT_TRY(move_buffer(source, rows, error));
    WEFT_TRY(skip_rows(source, rows.begin, error));
    source->buffer.first_block_row = rows.begin;
    *band = weft_band_buffer_get_view(&source->buffer, &source->format, rows);
    return source->next_mcu_row < rows.end ? fill_buffer(source, rows.end, error) : WEFT_OK;
}

static weft_status finish_rows(void *state, weft_error *error) {
    weft_jpeg_source *source = state;
    if (!source->buffer.capacity) // no band has read the source
        WEFT_TRY(acquire_rows(source, (weft_span){0, 1}, &(weft_image_view){}, error));
    return skip_rows(source, source->format.block_row_count, error);
}

static weft_status rewind_rows(void *state, weft_error *error) {
    weft_jpeg_source *source = state;
    source->buffer = (weft_band_buffer){};
    source->next_mcu_row = 0;
    return source->is_irregular ? weft_decoder_source_rewind(source->input, error) : WEFT_OK;
}

weft_band_source weft_jpeg_source_get_band_source(weft_jpeg_source *source) {
    static const weft_source_operations operations = {
        .acquire = acquire_rows, .finish = finish_rows, .rewind = rewind_rows};
    const int *sampling = source->coding.luma_sampling;
    return (weft_band_source){
        .storage = {WEFT_BAND_DEVICE_BUFFER, {8 * sampling[0], 8 * sampling[1]}},
        .operations = &operations,
        .state = source};
}

#include "transcode/scan_sink.h"

#include "codecs/jpeg/jpeg_coded_data.h"

#include <stdlib.h>

size_t weft_scan_sink_get_memory(const weft_scan_sink *sink) {
    return weft_encode_workspace_estimate_memory(sink->workspace->programs.device,
                                                 &sink->file->output->scan_coding,
                                                 weft_band_loop_get_core_count(sink->loop));
}

static weft_status start_scan(weft_scan_sink *sink, weft_error *error) {
    sink->scan_encoder = aligned_alloc(alignof(weft_scan_encoder), sizeof *sink->scan_encoder);
    if (!sink->scan_encoder)
        return weft_fail_memory(error);
    weft_scan_encoder_start(sink->scan_encoder, &sink->file->output->scan_coding);
    return weft_encoder_sink_open(sink->file, nullptr, error);
}

static weft_status encode_band(weft_scan_sink *sink, const weft_image_view *band,
                               weft_error *error) {
    if (!sink->scan_encoder)
        WEFT_TRY(start_scan(sink, error));
    weft_scan_encoder *encoder = sink->scan_encoder;
    weft_jpeg_plane_binding planes[JPEG_MAX_COMPONENTS];
    for (int p = 0; p < band->plane_count; p++) {
        const weft_plane_view *plane = &band->planes[p];
        const int64_t stride = (int64_t)plane->pixels.stride;
        planes[p] = (weft_jpeg_plane_binding){plane->memory,
                                              (int64_t)plane->offset - plane->top * stride, stride};
    }
    const jpeg_mcu_layout *layout = &encoder->frame.layout;
    const int row_count = band->planes[0].pixels.height;
    const int end = weft_divide_up(band->planes[0].top + row_count, 8 * layout->luma_sampling[1]) *
                    layout->mcu_column_count;
    weft_encode_workspace *workspace = &sink->workspace->encoding;
    while (encoder->range.end < end) {
        WEFT_TRY(weft_job_progress_check_cancelled(sink->file->progress, error));
        workspace->core_count = weft_band_loop_get_core_count(sink->loop);
        weft_bytes data;
        WEFT_TRY(weft_scan_encoder_encode(encoder, workspace, planes, end, &data, error));
        WEFT_TRY(weft_jpeg_encoder_write_scan(sink->file->encoder, data,
                                              encoder->range.end == end ? row_count : 0, error));
    }
    return WEFT_OK;
}

static weft_status write_band(void *state, const weft_image_view *band, weft_error *error) {
    weft_scan_sink *sink = state;
    int64_t start = weft_clock_get_ns();
    return weft_tracer_end_span(sink->file->progress->tracer, WEFT_TRACE_ENCODE, "encode", start,
                                encode_band(sink, band, error));
}

weft_band_sink weft_scan_sink_get_band_sink(weft_scan_sink *sink) {
    static const weft_sink_operations operations = {.write = write_band};
    const int *sampling = sink->file->output->scan_coding.luma_sampling;
    return (weft_band_sink){
        .storage = {WEFT_BAND_DEVICE_BUFFER, {8 * sampling[0], 8 * sampling[1]}},
        .operations = &operations,
        .state = sink};
}

void weft_scan_sink_close(weft_scan_sink *sink) {
    free(sink->scan_encoder);
}

#include "transcode/encoder_sink.h"

size_t weft_encoder_sink_get_memory(const weft_encoder_sink *sink) {
    const weft_transcode_job *job = sink->progress->job;
    weft_metadata metadata;
    weft_image_info info = weft_output_description_get_info(sink->output, *sink->source, &metadata);
    return weft_encoder_estimate_memory(&job->encode[sink->index], info.metadata ? &info : nullptr,
                                        &sink->output->shape, job->to_pipe);
}

weft_status weft_encoder_sink_open(weft_encoder_sink *sink, const void *coded_image,
                                   weft_error *error) {
    const weft_transcode_job *job = sink->progress->job;
    weft_output output;
    WEFT_TRY(job->open_output(job->user, sink->index, &output, error));
    output.losses = job->losses ? &job->losses[sink->index] : nullptr;
    weft_metadata metadata;
    weft_image_info info = weft_output_description_get_info(sink->output, *sink->source, &metadata);
    const weft_encode_options *options = &job->encode[sink->index];
    const weft_image_info *source = info.metadata ? &info : nullptr;
    if (coded_image)
        return weft_encoder_open_coded(output, options, source, &sink->output->shape, coded_image,
                                       &sink->encoder, error);
    bool takes_planes =
        sink->output->planar.layout.plane_count > 0 && !sink->output->scan_coding.component_count;
    return (takes_planes ? weft_encoder_open_planar : weft_encoder_open)(
        output, options, source, &sink->output->shape, &sink->encoder, error);
}

static weft_status write_band(void *state, const weft_image_view *band, weft_error *error) {
    weft_encoder_sink *sink = state;
    for (int top = 0; top < band->planes[0].pixels.height;) {
        weft_planar_band chunk = weft_get_codec_chunk(band, &sink->output->planar, top);
        WEFT_TRY(weft_job_progress_check_cancelled(sink->progress, error));
        int64_t start = weft_clock_get_ns();
        if (!sink->encoder)
            WEFT_TRY(weft_encoder_sink_open(sink, nullptr, error));
        weft_status status = chunk.plane_count > 1
                                 ? weft_encoder_write_planes(sink->encoder, &chunk, error)
                                 : weft_encoder_write(sink->encoder, &chunk.planes[0], error);
        WEFT_TRY(weft_tracer_end_span(sink->progress->tracer, WEFT_TRACE_ENCODE, "encode", start,
                                      status));
        top += chunk.planes[0].height;
    }
    return WEFT_OK;
}

weft_band_sink weft_encoder_sink_get_band_sink(weft_encoder_sink *sink) {
    static const weft_sink_operations operations = {.write = write_band};
    return (weft_band_sink){.storage.block_size[WEFT_Y] = sink->output->planar.row_alignment,
                            .operations = &operations,
                            .state = sink};
}

weft_status weft_encoder_sink_finish(weft_encoder_sink *sink, weft_error *error) {
    WEFT_TRY(weft_job_progress_check_cancelled(sink->progress, error));
    int64_t start = weft_clock_get_ns();
    return weft_tracer_end_span(sink->progress->tracer, WEFT_TRACE_ENCODE, "finish", start,
                                weft_encoder_finish(sink->encoder, error));
}

void weft_encoder_sink_close(weft_encoder_sink *sink) {
    weft_encoder_close(sink->encoder);
}

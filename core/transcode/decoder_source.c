#include "transcode/decoder_source.h"

weft_status weft_decoder_source_open(weft_decoder_source *source, weft_error *error) {
    const weft_transcode_job *job = source->progress->job;
    WEFT_TRY(weft_decoder_open(job->input, job->decode, &source->decoder, error));
    source->info = weft_decoder_get_info(source->decoder);
    return WEFT_OK;
}

void weft_decoder_source_close(weft_decoder_source *source) {
    weft_decoder_close(source->decoder);
}

weft_status weft_decoder_source_read(weft_decoder_source *source, const weft_image_view *band,
                                     weft_error *error) {
    weft_job_progress *progress = source->progress;
    for (int top = 0; top < band->planes[0].pixels.height;) {
        weft_planar_band chunk = weft_get_codec_chunk(band, &source->planar, top);
        WEFT_TRY(weft_job_progress_check_cancelled(progress, error));
        int64_t start = weft_clock_get_ns();
        weft_status status = chunk.plane_count > 1
                                 ? weft_decoder_read_planes(source->decoder, &chunk, error)
                                 : weft_decoder_read(source->decoder, &chunk.planes[0], error);
        WEFT_TRY(
            weft_tracer_end_span(progress->tracer, WEFT_TRACE_DECODE, "decode", start, status));
        top += chunk.planes[0].height;
        source->next_row += chunk.planes[0].height;
        progress->fraction = (double)source->next_row / source->info->height;
    }
    return WEFT_OK;
}

static weft_status read_band(void *state, const weft_image_view *band, weft_error *error) {
    return weft_decoder_source_read(state, band, error);
}

weft_status weft_decoder_source_rewind(weft_decoder_source *source, weft_error *error) {
    source->next_row = 0;
    weft_decoder_close(source->decoder);
    return weft_decoder_source_open(source, error);
}

static weft_status rewind_bands(void *state, weft_error *error) {
    return weft_decoder_source_rewind(state, error);
}

weft_band_source weft_decoder_source_get_band_source(weft_decoder_source *source) {
    static const weft_source_operations operations = {.read = read_band, .rewind = rewind_bands};
    return (weft_band_source){.storage.block_size[WEFT_Y] = source->planar.row_alignment,
                              .operations = &operations,
                              .state = source};
}

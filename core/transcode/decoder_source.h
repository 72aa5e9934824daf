// A decoder as the source of a band loop.
#pragma once

#include "transcode/band_loop_parts.h"
#include "transcode/progress.h"

// A zeroed value with `progress` set is closed.
typedef struct weft_decoder_source {
    weft_job_progress *progress;
    weft_decoder *decoder;
    const weft_image_info *info; // the decoder's, and so replaced by each rewind
    weft_planar_format planar;   // the info's if planes are read; zeroed for interleaved rows
    int next_row;
} weft_decoder_source;

// Opens the job's input.
weft_status weft_decoder_source_open(weft_decoder_source *source, weft_error *error);
void weft_decoder_source_close(weft_decoder_source *source);

// Fills `band`, which is in host memory, with the next rows.
weft_status weft_decoder_source_read(weft_decoder_source *source, const weft_image_view *band,
                                     weft_error *error);
weft_status weft_decoder_source_rewind(weft_decoder_source *source, weft_error *error);

weft_band_source weft_decoder_source_get_band_source(weft_decoder_source *source);

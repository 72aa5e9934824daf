// An encoder as a sink of a band loop. It opens its output when the first rows arrive.
#pragma once

#include "transcode/band_loop_parts.h"
#include "transcode/output_description.h"
#include "transcode/progress.h"

// It is ready once the fields before `encoder` are set.
typedef struct weft_encoder_sink {
    const weft_job_progress *progress;
    int index; // among the job's outputs
    const weft_output_description *output;
    const weft_image_info *const
        *source; // where the current info of the input's file, or nullptr, is
    weft_encoder *encoder;
} weft_encoder_sink;

// The bytes that the encoder will hold.
size_t weft_encoder_sink_get_memory(const weft_encoder_sink *sink);

weft_band_sink weft_encoder_sink_get_band_sink(weft_encoder_sink *sink);

// For a caller that supplies the coded data. `coded_image` is as in weft_encoder_open_coded, or
// nullptr.
weft_status weft_encoder_sink_open(weft_encoder_sink *sink, const void *coded_image,
                                   weft_error *error);

// Completes the file after its last row.
weft_status weft_encoder_sink_finish(weft_encoder_sink *sink, weft_error *error);

void weft_encoder_sink_close(weft_encoder_sink *sink);

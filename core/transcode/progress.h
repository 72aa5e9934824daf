// Progress reports and cancellation, shared by a job's decoder and encoders.
#pragma once

#include "base/error.h"
#include "base/tracer.h"
#include "runtime/image_view.h"
#include "transcode/transcode_job.h"

typedef struct weft_job_progress {
    const weft_transcode_job *job;
    const weft_tracer *tracer; // may be nullptr
    _Atomic double fraction;   // of the input's rows that have been read
} weft_job_progress;

// Reports the progress, and fails with WEFT_ERROR_CANCELLED if the callback asks for that.
weft_status weft_job_progress_check_cancelled(const weft_job_progress *progress, weft_error *error);

// Codecs get a band in chunks of a few megabytes, so that cancellation takes effect soon. Returns
// the chunk that begins at row `top` of the band's first plane. `planar` is zeroed for interleaved
// rows.
weft_planar_band weft_get_codec_chunk(const weft_image_view *band, const weft_planar_format *planar,
                                      int top);

// Runs one job in two steps, between which the caller can wait for memory: opening it reads the
// header and plans, and running it moves the pixels.
#pragma once

#include "runtime/runner.h"
#include "transcode/memory_need.h"
#include "transcode/transcode_job.h"

#include <weft/context.h>

typedef struct weft_transcoder weft_transcoder;

// Allocates nothing that grows with the image. If all of `job->max_memory` is too little, it fails
// with WEFT_ERROR_LIMIT and states the need. `job` and `runner` must outlive the transcoder, and
// the runner must not prepare another graph meanwhile.
weft_status weft_transcoder_open(weft_runner *runner, const weft_transcode_job *job,
                                 weft_transcoder **transcoder, weft_error *error);

weft_memory_need weft_transcoder_get_memory_need(const weft_transcoder *transcoder);

// The input's file, or nullptr if it has none. It is valid until the transcoder is run.
const weft_image_info *weft_transcoder_get_source_info(const weft_transcoder *transcoder);

// Call it once. `memory_quota` is at least the minimum need. The job also takes the fraction
// memory_quota / max_memory of the device's memory.
weft_status weft_transcoder_run(weft_transcoder *transcoder, size_t memory_quota,
                                weft_error *error);

// Accepts nullptr.
void weft_transcoder_close(weft_transcoder *transcoder);

// All of those steps, with the entire budget as the quota.
weft_status weft_transcode_job_run(weft_runner *runner, const weft_transcode_job *job,
                                   weft_error *error);

// The same with a runner from the pool of the context's device number `device`, which it borrows
// only if the job needs kernels. It sets the job's `core_count` and `active_job_count`.
weft_status weft_transcode_job_run_in_context(weft_context *context, int device,
                                              weft_transcode_job job, weft_error *error);

// One attempt at one job: from the input file to committed outputs.
#pragma once

#include "base/content_loss.h"
#include "batch/batch_internal.h"
#include "transcode/transcoder.h"

typedef struct weft_attempt {
    weft_batch *batch;
    const weft_job *job;
    const char *const *output_paths;
    weft_loss_list *losses; // one for each output; receives what it lacks of the input
    // Waits for memory, and returns a quota of at least `need.minimum` bytes.
    size_t (*acquire_memory)(void *user, weft_memory_need need);
    void *user;

    bool has_written_stdout;               // so it cannot be repeated
    atomic_uint_fast64_t completed_weight; // its part of the batch's `completed_weight`
} weft_attempt;

// After a failure, no new output exists.
weft_status weft_attempt_run(weft_attempt *attempt, weft_runner *runner, weft_error *error);

// Updates the batch's progress with the completed fraction of this job.
void weft_attempt_set_progress(weft_attempt *attempt, double fraction);

// Removes the temporary files of all running attempts. The batch must be cancelled, which keeps
// them from creating or committing any more.
void weft_unlink_active_job_files(weft_batch *batch);

// Counts the result, and passes it to the callback.
void weft_batch_report_result(weft_batch *batch, const weft_batch_result *result);

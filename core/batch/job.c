#include "batch/job.h"

#include "batch/completion_marker.h"
#include "batch/provenance.h"
#include "transcode/loss_policy.h"
#include "transcode/staged_file.h"

#include <unistd.h>

typedef struct weft_active_job {
    struct weft_active_job *next; // guarded by the batch's `active_jobs_lock`
    weft_attempt *attempt;
    weft_batch *batch;
    weft_job job; // with the size and mtime of the open input
    weft_input input;
    struct stat input_info;
    weft_input_identity input_identity;
    pthread_mutex_t outputs_lock; // guards creating, renaming and unlinking `outputs`
    weft_staged_file outputs[WEFT_MAX_OUTPUTS];
} active_job;

// An output replaces only a file that planning saw. Any other may be the output of another job
// whose name differs only in case.
static weft_replace_mode get_replace_mode(const weft_job *job, int index) {
    if (index == job->replacing_output)
        return WEFT_REPLACE_TARGET;
    return job->existing_outputs >> index & 1 ? WEFT_REPLACE_ENTRY : WEFT_REPLACE_NEVER;
}

void weft_attempt_set_progress(weft_attempt *attempt, double fraction) {
    uint64_t weight = (uint64_t)(fraction * (double)weft_job_get_weight(attempt->job));
    attempt->batch->completed_weight +=
        weight - atomic_exchange(&attempt->completed_weight, weight);
}

static bool update_progress(void *user, double fraction) {
    active_job *self = user;
    weft_attempt_set_progress(self->attempt, 0.9 * fraction); // encoding outlasts decoding
    return !self->batch->cancelled;
}

static weft_status check_cancelled(const active_job *self, weft_error *error) {
    return self->batch->cancelled ? weft_fail(error, WEFT_ERROR_CANCELLED, "cancelled") : WEFT_OK;
}

static weft_status open_output(void *user, int index, weft_output *output, weft_error *error) {
    active_job *self = user;
    *output = (weft_output){.fd = STDOUT_FILENO, .cancelled = &self->batch->cancelled};
    if (self->batch->destination == WEFT_TO_STDOUT) {
        self->attempt->has_written_stdout = true;
        return WEFT_OK;
    }
    weft_staging_options options = {.replace_mode = get_replace_mode(&self->job, index),
                                    .input = &self->input,
                                    .is_durable = self->batch->options.in_place,
                                    .shard = self->batch->options.shard};
    pthread_mutex_lock(&self->outputs_lock);
    weft_status status = check_cancelled(self, error);
    if (status == WEFT_OK)
        status = weft_staged_file_open(&self->outputs[index], self->attempt->output_paths[index],
                                       options, error);
    output->fd = self->outputs[index].fd;
    pthread_mutex_unlock(&self->outputs_lock);
    return status;
}

static weft_status run_transcoder(active_job *self, weft_transcoder *transcoder,
                                  weft_error *error) {
    if (!weft_identify_input(&self->job, self->input, weft_transcoder_get_source_info(transcoder),
                             &self->input_identity))
        return weft_fail(error, WEFT_ERROR_IO, "cannot read the file's %zu bytes",
                         self->input.size);
    size_t memory_quota = self->attempt->acquire_memory(
        self->attempt->user, weft_transcoder_get_memory_need(transcoder));
    self->batch->running_job_count++;
    weft_status status = weft_transcoder_run(transcoder, memory_quota, error);
    self->batch->running_job_count--;
    return status;
}

static weft_status transcode_input(active_job *self, weft_runner *runner, weft_error *error) {
    const weft_batch *batch = self->batch;
    int replacing_output = self->job.replacing_output;
    weft_encode_options encode[WEFT_MAX_OUTPUTS];
    for (int i = 0; i < batch->graph->output_count; i++) {
        self->attempt->losses[i].count = 0;
        encode[i] = i == replacing_output ? weft_apply_replacement_defaults(batch->encode[i])
                                          : batch->encode[i];
    }
    weft_transcode_job job = {
        .graph = batch->graph,
        .input = self->input,
        .decode = &batch->decode,
        .encode = encode,
        .exact = batch->options.exact,
        .to_pipe = batch->destination == WEFT_TO_STDOUT &&
                   !weft_output_can_patch((weft_output){.fd = STDOUT_FILENO}),
        .max_memory = batch->options.max_memory,
        .core_count = batch->options.jobs,
        .active_job_count = &batch->running_job_count,
        .open_output = open_output,
        .progress_callback = update_progress,
        .losses = self->attempt->losses,
        .replacing_outputs = replacing_output < 0 ? 0 : (uint64_t)1 << replacing_output,
        .user = self,
    };
    weft_transcoder *transcoder;
    WEFT_TRY(weft_transcoder_open(runner, &job, &transcoder, error));
    weft_status status = run_transcoder(self, transcoder, error);
    weft_transcoder_close(transcoder);
    WEFT_TRY(status);
    if (replacing_output < 0 || batch->options.allow_loss)
        return WEFT_OK;
    return weft_check_replacement_losses(&job.losses[replacing_output],
                                         &batch->encode[replacing_output], &batch->decode, error);
}

static weft_status flush_outputs(active_job *self, weft_error *error) {
    for (int i = 0; i < self->batch->graph->output_count; i++) {
        weft_staged_file *file = &self->outputs[i];
        bool replaces_input = i == self->job.replacing_output;
        if (!replaces_input)
            weft_provenance_write(self->batch, &self->input_identity, file->fd, file->path);
        if (self->batch->options.in_place)
            WEFT_TRY(weft_completion_marker_write(file->fd, file->path,
                                                  replaces_input ? &self->input : nullptr, error));
        WEFT_TRY(weft_staged_file_flush(file, error));
    }
    return WEFT_OK;
}

static bool has_size_and_mtime(const weft_job *job, const struct stat *info) {
    return info->st_size == job->size && weft_stat_get_mtime_ns(info) == job->mtime_ns;
}

static weft_status fail_input_changed(weft_error *error) {
    return weft_fail(error, WEFT_ERROR_IO, "the file changed during the run");
}

// An output of a changing file would pass as up to date or, in place, lose the change. The input
// must still be open, since FAT keeps its inode number only for that long.
static weft_status check_input_unchanged(const active_job *self, weft_error *error) {
    struct stat info;
    if (self->job.piped ||
        (stat(self->job.path, &info) == 0 && weft_is_same_file(&info, &self->input_info) &&
         has_size_and_mtime(&self->job, &info)))
        return WEFT_OK;
    return fail_input_changed(error);
}

static weft_status read_input_status(active_job *self, weft_error *error) {
    if (fstat(self->input.fd, &self->input_info) != 0)
        return weft_fail(error, WEFT_ERROR_IO, "%s", strerror(errno));
    // Another run may have filtered the file since it was listed.
    if (self->job.replacing_output >= 0 && !has_size_and_mtime(&self->job, &self->input_info))
        return fail_input_changed(error);
    self->input.size = self->job.size = self->input_info.st_size;
    self->job.mtime_ns = weft_stat_get_mtime_ns(&self->input_info);
    return WEFT_OK;
}

static weft_status stage_outputs(active_job *self, weft_runner *runner, weft_error *error) {
    if (!self->job.piped)
        WEFT_TRY(read_input_status(self, error));
    WEFT_TRY(transcode_input(self, runner, error));
    if (self->batch->destination == WEFT_TO_STDOUT)
        return WEFT_OK;
    WEFT_TRY(flush_outputs(self, error));
    return check_input_unchanged(self, error);
}

// New files go first, because they can be rolled back, and the replacement of the input goes last.
static weft_status commit_outputs(active_job *self, weft_error *error) {
    int output_count = self->batch->graph->output_count;
    uint64_t created_outputs = 0;
    weft_status status = check_cancelled(self, error);
    for (weft_replace_mode mode = WEFT_REPLACE_NEVER; mode <= WEFT_REPLACE_TARGET; mode++)
        for (int i = 0; status == WEFT_OK && i < output_count; i++) {
            if (get_replace_mode(&self->job, i) != mode)
                continue;
            status = weft_staged_file_commit(&self->outputs[i], error);
            if (status == WEFT_OK && mode == WEFT_REPLACE_NEVER)
                created_outputs |= (uint64_t)1 << i;
        }
    for (int i = 0; status != WEFT_OK && i < output_count; i++)
        if (created_outputs >> i & 1)
            unlink(self->outputs[i].path);
    return status;
}

static weft_status finish_outputs(active_job *self, weft_status status, weft_error *error) {
    pthread_mutex_lock(&self->outputs_lock);
    if (status == WEFT_OK && self->batch->destination != WEFT_TO_STDOUT)
        status = commit_outputs(self, error);
    for (int i = 0; i < self->batch->graph->output_count; i++)
        weft_staged_file_close(&self->outputs[i]);
    pthread_mutex_unlock(&self->outputs_lock);
    return status;
}

static void register_job(active_job *self) {
    pthread_mutex_lock(&self->batch->active_jobs_lock);
    self->next = self->batch->active_jobs;
    self->batch->active_jobs = self;
    pthread_mutex_unlock(&self->batch->active_jobs_lock);
}

static void unregister_job(active_job *self) {
    pthread_mutex_lock(&self->batch->active_jobs_lock);
    active_job **link = &self->batch->active_jobs;
    while (*link != self)
        link = &(*link)->next;
    *link = self->next;
    pthread_mutex_unlock(&self->batch->active_jobs_lock);
}

weft_status weft_attempt_run(weft_attempt *attempt, weft_runner *runner, weft_error *error) {
    active_job self = {.attempt = attempt,
                       .batch = attempt->batch,
                       .job = *attempt->job,
                       .outputs_lock = PTHREAD_MUTEX_INITIALIZER};
    WEFT_TRY(weft_job_open_input(&self.job, &self.input, error));
    register_job(&self);
    weft_status status = stage_outputs(&self, runner, error);
    weft_job_close_input(&self.input);
    status = finish_outputs(&self, status, error);
    unregister_job(&self);
    pthread_mutex_destroy(&self.outputs_lock);
    return status;
}

void weft_unlink_active_job_files(weft_batch *batch) {
    pthread_mutex_lock(&batch->active_jobs_lock);
    for (active_job *job = batch->active_jobs; job; job = job->next) {
        pthread_mutex_lock(&job->outputs_lock);
        for (int i = 0; i < batch->graph->output_count; i++)
            weft_staged_file_unlink(&job->outputs[i]);
        pthread_mutex_unlock(&job->outputs_lock);
    }
    pthread_mutex_unlock(&batch->active_jobs_lock);
}

void weft_batch_report_result(weft_batch *batch, const weft_batch_result *result) {
    pthread_mutex_lock(&batch->callback_lock);
    batch->outcome_counts[result->outcome]++;
    if (batch->callback)
        batch->callback(batch->user, result);
    pthread_mutex_unlock(&batch->callback_lock);
}

#include "batch/batch.h"

#include "base/machine.h"
#include "base/options.h"
#include "batch/in_place.h"
#include "batch/job.h"
#include "batch/legacy_provenance.h"
#include "batch/provenance.h"
#include "transcode/staged_file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static weft_status check_options(const weft_batch_options *options, const weft_graph *graph,
                                 weft_error *error) {
    if (options->output ? !options->output[0] : !options->in_place)
        return weft_fail(error, WEFT_ERROR_USAGE, "'output' is NULL or empty, without 'in_place'");
    if (options->input_count && !options->inputs)
        return weft_fail(error, WEFT_ERROR_USAGE, "'inputs' is NULL, but 'input_count' is %zu",
                         options->input_count);
    if (options->shard < 0 || options->shard >= options->shard_count)
        return weft_fail(error, WEFT_ERROR_USAGE,
                         "'shard' is %d; expected at least 0 and less than 'shard_count' (%d)",
                         options->shard, options->shard_count);
    if (options->jobs < 0)
        return weft_fail(error, WEFT_ERROR_USAGE, "'jobs' is %d; expected 0 or more",
                         options->jobs);
    if (graph->source_count > 1)
        return weft_fail(error, WEFT_ERROR_USAGE,
                         "a batch supplies one image at a time, but the pipeline also reads '%s'",
                         graph->sources[1]);
    return WEFT_OK;
}

static weft_status read_options(weft_batch *batch, const weft_batch_options *caller_options,
                                weft_error *error) {
    weft_batch_options *options = &batch->options;
    weft_options_read(options, sizeof *options, caller_options);
    weft_machine machine = weft_machine_get_limits();
    if (!options->shard_count)
        options->shard_count = 1;
    if (!options->jobs)
        options->jobs = machine.cores;
    if (!options->max_memory)
        options->max_memory = weft_get_default_memory_limit(machine.memory);
    WEFT_TRY(check_options(options, batch->graph, error));
    if (options->output) {
        options->output = weft_arena_printf(&batch->arena, "%s", options->output);
        if (!options->output)
            return weft_fail_memory(error);
    }

    weft_encode_options overrides;
    weft_options_read(&overrides, sizeof overrides, options->encode);
    weft_options_read(&batch->decode, sizeof batch->decode, options->decode);
    overrides.struct_size = sizeof overrides;
    batch->decode.struct_size = sizeof batch->decode;
    return weft_batch_resolve_destination(batch, &overrides, error);
}

// Large files go first, so that none delays the end of the batch. Files of similar size stay in
// path order, for locality on disk. Jobs that are not pending come last.
static int get_size_class(const weft_job *job) {
    return job->reason ? -1 : 63 - __builtin_clzll((uint64_t)job->size >> 19 | 1);
}

static int compare_jobs(const void *first, const void *second) {
    const weft_job *a = first, *b = second;
    return get_size_class(a) != get_size_class(b) ? get_size_class(b) - get_size_class(a)
                                                  : strcmp(a->path, b->path);
}

static void queue_shard_jobs(weft_batch *batch) {
    size_t shard_job_count = 0;
    for (size_t i = 0; i < batch->job_count; i++) {
        const weft_job *job = &batch->jobs[i];
        if (job->is_in_shard && !job->reason) {
            batch->pending_count++;
            batch->total_weight += weft_job_get_weight(job);
        }
        if (job->is_in_shard)
            batch->jobs[shard_job_count++] = *job;
    }
    batch->job_count = shard_job_count;
    if (shard_job_count)
        qsort(batch->jobs, shard_job_count, sizeof *batch->jobs, compare_jobs);
}

// The disk can fetch the first files while the caller still waits for its driver to start.
static void prefetch_inputs(const weft_batch *batch) {
    for (size_t i = 0; i < batch->pending_count && i < (size_t)batch->options.jobs; i++) {
        const weft_job *job = &batch->jobs[i];
        int fd = job->piped ? -1 : open(job->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
        if (fd >= 0) {
            posix_fadvise(fd, 0, 16 << 20, POSIX_FADV_WILLNEED);
            close(fd);
        }
    }
}

static weft_status plan_batch(weft_batch *batch, const weft_batch_options *options,
                              weft_error *error) {
    WEFT_TRY(read_options(batch, options, error));
    if (batch->options.in_place)
        WEFT_TRY(weft_in_place_begin(batch, error));
    batch->settings_hash = weft_hash_batch_settings(batch);
    batch->legacy_settings_hash = weft_legacy_hash_batch_settings(batch);
    WEFT_TRY(weft_batch_list_inputs(batch, error));
    if (batch->options.in_place)
        WEFT_TRY(weft_in_place_classify_inputs(batch, error));
    WEFT_TRY(weft_batch_check_outputs(batch, error));
    queue_shard_jobs(batch);
    prefetch_inputs(batch);
    return WEFT_OK;
}

weft_status weft_batch_create_from_graph(const weft_graph *graph, const weft_batch_options *options,
                                         weft_batch **batch, weft_error *error) {
    weft_batch *new_batch = *batch = malloc(sizeof *new_batch);
    if (!new_batch)
        return weft_fail_memory(error);
    *new_batch = (weft_batch){.graph = graph,
                              .callback_lock = PTHREAD_MUTEX_INITIALIZER,
                              .active_jobs_lock = PTHREAD_MUTEX_INITIALIZER};
    weft_status status = plan_batch(new_batch, options, error);
    weft_journal_index_free(&new_batch->journals);
    weft_hash_map_free(&new_batch->input_directories);
    if (status != WEFT_OK) {
        weft_batch_destroy(new_batch);
        *batch = nullptr;
    }
    return status;
}

void weft_batch_destroy(weft_batch *batch) {
    if (!batch)
        return;
    weft_in_place_cancel_start(batch);
    for (weft_piped_input *piped = batch->piped_inputs; piped; piped = piped->next)
        weft_string_buffer_free(&piped->bytes);
    pthread_mutex_destroy(&batch->callback_lock);
    pthread_mutex_destroy(&batch->active_jobs_lock);
    weft_string_buffer_free(&batch->output_directories);
    weft_arena_free(&batch->arena);
    free(batch->jobs);
    free(batch);
}

// Reports the jobs from `first` on as they were planned.
static weft_status report_planned_results(weft_batch *batch, size_t first, weft_error *error) {
    weft_status status = WEFT_OK;
    for (size_t i = first; i < batch->job_count && status == WEFT_OK; i++) {
        const weft_job *job = &batch->jobs[i];
        weft_arena arena = {};
        const char *outputs[WEFT_MAX_OUTPUTS];
        weft_batch_result result = {job->path, job->outcome, outputs, .reason = job->reason};
        if (!job->reason || job->is_up_to_date) {
            status = weft_job_get_output_paths(batch, job, &arena, outputs, error);
            result.output_count = batch->graph->output_count;
        }
        if (status == WEFT_OK)
            weft_batch_report_result(batch, &result);
        weft_arena_free(&arena);
    }
    return status;
}

static weft_status start_batch(weft_batch *batch, weft_batch_callback *callback, void *user,
                               weft_error *error) {
    WEFT_REQUIRE(batch, error);
    if (batch->is_started)
        return weft_fail(error, WEFT_ERROR_USAGE, "the batch has already run");
    batch->is_started = true;
    batch->callback = callback;
    batch->user = user;
    return WEFT_OK;
}

static void remove_abandoned_files(const weft_batch *batch) {
    int shard = batch->options.shard_count > 1 ? batch->options.shard : -1;
    const weft_string_buffer *paths = &batch->output_directories;
    for (size_t offset = 0; offset < paths->length; offset += strlen(paths->data + offset) + 1)
        weft_remove_abandoned_files(paths->data + offset, shard);
}

weft_status weft_batch_run(weft_batch *batch, weft_context *context, weft_batch_callback *callback,
                           void *user, weft_error *error) {
    WEFT_REQUIRE(context, error);
    WEFT_TRY(start_batch(batch, callback, user, error));
    if (batch->options.in_place)
        weft_in_place_reset_markers(batch);
    if (batch->options.resume)
        remove_abandoned_files(batch);
    WEFT_TRY(report_planned_results(batch, batch->pending_count, error));
    return weft_batch_run_workers(batch, context, error);
}

weft_status weft_batch_dry_run(weft_batch *batch, weft_batch_callback *callback, void *user,
                               weft_error *error) {
    WEFT_TRY(start_batch(batch, callback, user, error));
    return report_planned_results(batch, 0, error);
}

weft_batch_progress weft_batch_get_progress(const weft_batch *batch) {
    return (weft_batch_progress){
        .total = batch->job_count,
        .ok = batch->outcome_counts[WEFT_BATCH_OK],
        .failed = batch->outcome_counts[WEFT_BATCH_FAILED],
        .skipped = batch->outcome_counts[WEFT_BATCH_SKIPPED],
        .fraction =
            batch->total_weight ? (double)batch->completed_weight / (double)batch->total_weight : 1,
    };
}

void weft_batch_cancel(weft_batch *batch) {
    batch->cancelled = true;
}

void weft_batch_abandon(weft_batch *batch) {
    weft_batch_cancel(batch);
    weft_unlink_active_job_files(batch);
    pthread_mutex_lock(&batch->callback_lock);
    batch->callback = nullptr;
    pthread_mutex_unlock(&batch->callback_lock);
}

#include "batch/in_place.h"

#include "batch/completion_marker.h"
#include "batch/file_hash.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

// The name identifies the job, so that resuming another pipeline or shard ignores the marker.
// Returns nullptr if the first input does not exist.
static const char *get_start_marker_path(weft_batch *batch) {
    const weft_batch_options *options = &batch->options;
    char input[PATH_MAX];
    struct stat info;
    if (!options->input_count || !realpath(options->inputs[0], input) || stat(input, &info) != 0)
        return nullptr;
    const char *basename = weft_path_get_basename(input);
    uint64_t job_hash =
        weft_hash_integers(weft_hash_string(0, basename), batch->graph->content_hash,
                           options->input_count, options->shard, options->shard_count);
    int directory_length = (int)strlen(input);
    if (!S_ISDIR(info.st_mode))
        directory_length -= (int)strlen(basename) + 1;
    return weft_arena_printf(&batch->arena, "%.*s/" WEFT_RESERVED_PREFIX "start-%016" PRIx64,
                             directory_length, input, job_hash);
}

weft_status weft_in_place_begin(weft_batch *batch, weft_error *error) {
    const char *path = batch->start_marker_path = get_start_marker_path(batch);
    if (!path)
        return batch->arena.failed ? weft_fail_memory(error) : WEFT_OK;
    if (batch->options.record_start && !batch->options.resume) {
        int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        batch->owns_start_marker = fd >= 0;
        if (fd >= 0)
            close(fd);
    }
    return WEFT_OK;
}

// Files that were not modified after this time carry the markers of an earlier job.
static int64_t get_job_start_ns(const weft_batch *batch) {
    struct stat info;
    return batch->start_marker_path && stat(batch->start_marker_path, &info) == 0
               ? weft_stat_get_mtime_ns(&info)
               : INT64_MIN;
}

static void apply_completion(weft_job *job, weft_completion completion) {
#define CONFLICT_REMEDY "; to filter it again, run without 'resume' on this file"
    switch (completion) {
    case WEFT_COMPLETION_PENDING:
        break;
    case WEFT_COMPLETION_REPLACED:
        weft_job_set_result(job, WEFT_BATCH_SKIPPED, "already replaced by an earlier run");
        break;
    case WEFT_COMPLETION_CREATED:
        weft_job_set_result(job, WEFT_BATCH_SKIPPED, "an output of an earlier run");
        job->inode_hash = 0;
        break;
    case WEFT_COMPLETION_COPIED:
        weft_job_set_result(
            job, WEFT_BATCH_FAILED,
            "conflict: it is a copy of a file that an earlier run replaced" CONFLICT_REMEDY);
        break;
    default:
        weft_job_set_result(
            job, WEFT_BATCH_FAILED,
            "conflict: an earlier run wrote this file, and it has changed since" CONFLICT_REMEDY);
    }
}

static bool resolve_pending_input(const weft_job *job, char path[PATH_MAX]) {
    return !job->reason && !job->piped && realpath(job->path, path);
}

static void read_markers(weft_batch *batch, const weft_hash_map *results) {
    int64_t job_start_ns = get_job_start_ns(batch);
    for (size_t i = 0; i < batch->job_count; i++) {
        weft_job *job = &batch->jobs[i];
        char path[PATH_MAX];
        if (!resolve_pending_input(job, path))
            continue;
        weft_completion completion = weft_completion_marker_read(path, &batch->journals, results);
        job->has_obsolete_marker =
            job->mtime_ns <= job_start_ns && completion != WEFT_COMPLETION_CREATED;
        if (!job->has_obsolete_marker)
            apply_completion(job, completion);
    }
}

weft_status weft_in_place_classify_inputs(weft_batch *batch, weft_error *error) {
    // A copy may be in another directory than its source, so all journals are loaded first.
    for (size_t i = 0; i < batch->job_count; i++) {
        char path[PATH_MAX];
        batch->jobs[i].has_obsolete_marker = !batch->options.resume;
        if (resolve_pending_input(&batch->jobs[i], path))
            WEFT_TRY(weft_journal_index_load(&batch->journals, path, error));
    }
    batch->has_journals = batch->journals.entry_count > 0;
    if (!batch->options.resume)
        return WEFT_OK;
    weft_hash_map results = {};
    weft_status status = weft_index_completed_files(&batch->journals, &results, error);
    if (status == WEFT_OK)
        read_markers(batch, &results);
    weft_hash_map_free(&results);
    return status;
}

void weft_in_place_reset_markers(weft_batch *batch) {
    batch->owns_start_marker = false;
    for (size_t i = 0; i < batch->pending_count; i++) {
        char path[PATH_MAX];
        if (batch->jobs[i].has_obsolete_marker && resolve_pending_input(&batch->jobs[i], path))
            weft_completion_marker_reset(path, batch->has_journals);
    }
    if (batch->start_marker_path)
        unlink(batch->start_marker_path);
}

void weft_in_place_cancel_start(const weft_batch *batch) {
    if (batch->owns_start_marker)
        unlink(batch->start_marker_path);
}

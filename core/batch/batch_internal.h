// The state of a weft_batch, and the steps that plan and run it.
#pragma once

#include "base/reader.h"
#include "base/string_buffer.h"
#include "batch/journal.h"
#include "graph/graph.h"

#include <pthread.h>
#include <stdatomic.h>
#include <weft/batch.h>

typedef struct weft_piped_input {
    weft_string_buffer bytes;
    struct weft_piped_input *next;
} weft_piped_input;

// One input. There may be millions, so it stores nothing that is cheap to recompute.
typedef struct weft_job {
    const char *path;
    const char *reason;              // why it failed or was skipped in planning; nullptr if pending
    const weft_string_buffer *piped; // the content of an input that is not a regular file
    uint64_t inode_hash;             // 0 unless it is a file that outputs must not replace
    uint64_t location_hash;          // of its resolved directory and its name
    int64_t size, mtime_ns;
    uint64_t existing_outputs; // a bit for each output that exists and is to be replaced
    int relative_offset;       // where the part of `path` starts that the output directory mirrors
    int16_t replacing_output;  // the index of the output that replaces the input, or -1
    uint8_t outcome;           // a weft_batch_outcome, if there is a reason
    bool is_in_shard, is_up_to_date;
    bool has_obsolete_marker; // any completion marker on it belongs to an earlier job
} weft_job;

typedef enum weft_destination : uint8_t {
    WEFT_TO_DIRECTORY,
    WEFT_TO_FILE,
    WEFT_TO_STDOUT,
    WEFT_BESIDE_INPUTS,
} weft_destination;

struct weft_batch {
    weft_arena arena; // owns the strings
    const weft_graph *graph;
    weft_batch_options options; // with defaults resolved; `inputs` is valid only during planning
    weft_decode_options decode;
    weft_encode_options encode[WEFT_MAX_OUTPUTS]; // as set by the pipeline and the caller
    uint64_t settings_hash, legacy_settings_hash; // see provenance.h
    weft_destination destination;
    weft_piped_input *piped_inputs;

    // These two are used only during planning.
    weft_journal_index journals;
    weft_hash_map input_directories; // a directory's path -> its part of `location_hash`

    const char *start_marker_path; // see in_place.h
    bool owns_start_marker, has_journals;

    weft_job *jobs; // after planning, only this shard's, in the order of execution
    size_t job_count, job_capacity;
    size_t pending_count;                  // the pending jobs come first
    uint64_t total_weight;                 // of the pending jobs
    weft_string_buffer output_directories; // the NUL-terminated paths of those that exist

    bool is_started;
    pthread_mutex_t callback_lock;
    weft_batch_callback *callback;
    void *user;
    pthread_mutex_t active_jobs_lock;
    struct weft_active_job *active_jobs; // see job.h
    atomic_int running_job_count;        // those that have their memory
    atomic_bool cancelled;
    atomic_size_t outcome_counts[WEFT_BATCH_SKIPPED + 1];
    atomic_uint_fast64_t completed_weight;
};

// A job's contribution to the progress of the batch, including a fixed cost for each file.
static inline uint64_t weft_job_get_weight(const weft_job *job) {
    return (uint64_t)job->size + 8192;
}

// Decides the job during planning. `reason` must outlive the batch.
static inline void weft_job_set_result(weft_job *job, weft_batch_outcome outcome,
                                       const char *reason) {
    job->outcome = outcome;
    job->reason = reason;
}

// Fails the job during planning, with a copy of `reason` (input.c).
weft_status weft_job_set_failure(weft_batch *batch, weft_job *job, const char *reason,
                                 weft_error *error);

// Opens the job's file or piped content. The message does not name it (input.c).
weft_status weft_job_open_input(const weft_job *job, weft_input *input, weft_error *error);
void weft_job_close_input(weft_input *input);

// Resolves the destination and each output's encoder options (destination.c).
weft_status weft_batch_resolve_destination(weft_batch *batch, const weft_encode_options *overrides,
                                           weft_error *error);

// Allocates the paths of the job's outputs in `arena` (destination.c).
weft_status weft_job_get_output_paths(const weft_batch *batch, const weft_job *job,
                                      weft_arena *arena, const char **paths, weft_error *error);

// Creates a job for every input of every shard, in a deterministic order (walk.c).
weft_status weft_batch_list_inputs(weft_batch *batch, weft_error *error);

// Finds collisions, and decides what each job replaces or skips (collisions.c).
weft_status weft_batch_check_outputs(weft_batch *batch, weft_error *error);

// Runs the pending jobs on worker threads, and waits for them (workers.c).
weft_status weft_batch_run_workers(weft_batch *batch, weft_context *context, weft_error *error);

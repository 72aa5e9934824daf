// Batches: one pipeline over many files, on every core.
//
// A batch is created, which lists the inputs and finds collisions, and then run once. Creating it
// needs no device and writes no image. Outputs appear atomically, and a file that fails does not
// stop the others.
#pragma once

#include <weft/codec.h>
#include <weft/context.h>
#include <weft/pipeline.h>
#include <weft/trace.h>

typedef struct weft_batch weft_batch;

typedef struct weft_batch_options {
    size_t struct_size; // sizeof(weft_batch_options)
    // Files, directories (searched recursively), and "-" for standard input.
    const char *const *inputs;
    size_t input_count;
    // A directory; or, for one input file and one output, a name with an image extension, or "-"
    // for standard output. NULL, with `in_place`, puts outputs beside their inputs.
    const char *output;
    const weft_decode_options *decode; // may be NULL
    const weft_encode_options *encode; // what is set here overrides the pipeline's; may be NULL
    bool exact;                        // no approximations
    bool overwrite;                    // replace outputs that exist
    bool resume;   // skip what earlier runs finished, and replace their stale outputs
    bool in_place; // an output may replace its own input
    // Selects shard number `shard`, from 0, of `shard_count`. A count of 0 selects every input.
    int shard, shard_count;
    int jobs; // files in progress at once; 0: the cores that the process may use
    // For pixels, codecs, overlays and scratch; 0: half the machine's or the container's memory.
    size_t max_memory;
    // Receives a span for every step, which slows the batch slightly. May be NULL.
    weft_trace_callback *trace;
    void *trace_user;
    // Replace an input even if its output lacks some of its content. Otherwise that input fails,
    // unless an explicit encode or decode option permits that kind of loss.
    bool allow_loss;
    // With `in_place` and without `resume`: weft_batch_create first records the start of a new job,
    // so that it can be resumed even if the process is killed while the inputs are listed.
    // Destroying the batch without running it removes the record.
    bool record_start;
} weft_batch_options;

typedef enum weft_batch_outcome {
    WEFT_BATCH_OK,
    WEFT_BATCH_FAILED,
    WEFT_BATCH_SKIPPED,
} weft_batch_outcome;

// The result for one input. Paths are bytes as the file system has them, not always UTF-8.
typedef struct weft_batch_result {
    const char *input;
    weft_batch_outcome outcome;
    const char *const *outputs; // written by this run or, if up to date, by an earlier one
    int output_count;
    const char *reason;             // why it failed or was skipped; otherwise NULL
    const weft_device_info *device; // that computed the outputs; otherwise NULL
    // Descriptions of the input's content that an output written by this run lacks.
    const char *const *losses;
    int loss_count;
} weft_batch_result;

typedef struct weft_batch_progress {
    size_t total; // the inputs of this shard
    size_t ok, failed, skipped;
    double fraction; // of the work, from 0 to 1, weighted by file size
} weft_batch_progress;

// Called once for each input as it ends, on any thread but never on two at once. `result` is valid
// during the call. It may call weft_batch_get_progress and weft_batch_cancel.
typedef void weft_batch_callback(void *user, const weft_batch_result *result);

// Fails with WEFT_ERROR_USAGE, naming the files, if two inputs have one output, or an output exists
// or is an input and the options do not allow that. Reads standard input, if it is an input.
// `pipeline` must outlive the batch; `options` need not.
WEFT_API weft_status weft_batch_create(const weft_pipeline *pipeline,
                                       const weft_batch_options *options, weft_batch **batch,
                                       weft_error *error);

// Accepts NULL.
WEFT_API void weft_batch_destroy(weft_batch *batch);

// Runs the batch on all the context's devices, and waits. Returns WEFT_OK if every input was
// attempted, even if some failed: see weft_batch_get_progress. `callback` may be NULL.
WEFT_API weft_status weft_batch_run(weft_batch *batch, weft_context *context,
                                    weft_batch_callback *callback, void *user, weft_error *error);

// Instead of weft_batch_run: reports what that would attempt, and decodes and writes nothing.
WEFT_API weft_status weft_batch_dry_run(weft_batch *batch, weft_batch_callback *callback,
                                        void *user, weft_error *error);

// May be called from any thread.
WEFT_API weft_batch_progress weft_batch_get_progress(const weft_batch *batch);

// Makes weft_batch_run drop its unfinished files and return WEFT_ERROR_CANCELLED. May be called
// from any thread, and from a signal handler.
WEFT_API void weft_batch_cancel(weft_batch *batch);

// For a process that exits without waiting for weft_batch_run, which cannot interrupt a kernel or
// the driver's compiler. Cancels the batch and removes its temporary files. Once it returns, no
// output appears and the callback is not called. Call it from another thread, and neither from the
// callback nor from a signal handler.
WEFT_API void weft_batch_abandon(weft_batch *batch);

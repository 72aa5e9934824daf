// Workers take jobs from one queue. Each has its own runner, so that one file is decoded while
// another is on the device and a third is encoded, and a faster device gets more jobs.
#include "base/error.h"
#include "batch/job.h"
#include "batch/quota_pool.h"
#include "runtime/context.h"

#include <stdlib.h>
#include <sys/param.h>
#include <sys/resource.h>

static constexpr size_t MIN_MEMORY_QUOTA = 16 << 20;

typedef struct worker_pool {
    weft_batch *batch;
    weft_context *context;
    int worker_count;
    size_t unit_size; // in bytes
    weft_quota_pool quotas;
    atomic_size_t next_job, unfinished_count;
    atomic_bool *is_device_lost; // for each device
    atomic_bool is_aborted;
    weft_error abort_reason;
} worker_pool;

typedef struct worker {
    worker_pool *pool;
    pthread_t thread;
    int device;
    int unit_count; // of the quota pool; they cover the runner's buffers
    weft_runner *runner;
    weft_tracer tracer;
    weft_loss_list *losses; // one for each output
    weft_loss_list merged_losses;
    const char *loss_descriptions[WEFT_MAX_LOSSES];
} worker;

static void destroy_runner(worker *self) {
    weft_runner_destroy(self->runner);
    self->runner = nullptr;
}

static const weft_tracer *get_tracer(const worker *self) {
    return self->tracer.callback ? &self->tracer : nullptr;
}

static void set_unit_count(worker *self, int count) {
    if (self->unit_count == count)
        return;
    if (self->runner)
        weft_runner_trim(self->runner);
    weft_quota_pool_release(&self->pool->quotas, self->unit_count);
    if (count)
        weft_quota_pool_acquire(&self->pool->quotas, count);
    self->unit_count = count;
}

// A job that exceeds one unit gets up to one more than its minimum, for bands of an efficient size.
static size_t acquire_memory(void *user, weft_memory_need need) {
    worker *self = user;
    const worker_pool *pool = self->pool;
    size_t size = need.minimum <= pool->unit_size
                      ? pool->unit_size
                      : MIN(need.preferred, need.minimum + pool->unit_size);
    size_t unit_count = howmany(size, pool->unit_size);
    bool takes_all = unit_count >= (size_t)pool->worker_count;
    set_unit_count(self, takes_all ? pool->worker_count : (int)unit_count);
    return takes_all ? pool->batch->options.max_memory : unit_count * pool->unit_size;
}

static weft_status attempt_on_device(worker *self, weft_attempt *attempt, weft_error *error) {
    worker_pool *pool = self->pool;
    if (!self->runner)
        WEFT_TRY(weft_runner_create_tracing(pool->context->devices[self->device], get_tracer(self),
                                            &self->runner, error));
    weft_runner_set_cancel_flag(self->runner, &pool->batch->cancelled);
    return weft_attempt_run(attempt, self->runner, error);
}

static void select_device(worker *self, int device) {
    if (device != self->device)
        destroy_runner(self);
    self->device = device;
}

static bool is_device_error(weft_status status) {
    return status == WEFT_ERROR_DEVICE || status == WEFT_ERROR_BUILD ||
           status == WEFT_ERROR_NO_DEVICE;
}

// A device counts as lost only once another has processed the same file, which rules out the file
// and the pipeline as the cause. A device that ran out of memory is not lost.
static weft_status attempt_on_other_devices(worker *self, weft_attempt *attempt,
                                            const weft_error *first_error, weft_error *error) {
    worker_pool *pool = self->pool;
    int failed_device = self->device, count = pool->context->device_count;
    for (int step = 1; step < count && !attempt->has_written_stdout; step++) {
        if (pool->is_device_lost[(failed_device + step) % count])
            continue;
        select_device(self, (failed_device + step) % count);
        weft_status status = attempt_on_device(self, attempt, error);
        if (status == WEFT_OK && is_device_error(first_error->status) &&
            !atomic_exchange(&pool->is_device_lost[failed_device], true))
            weft_log(
                pool->context, WEFT_LOG_WARNING, "%s failed, so the other devices continue: %s",
                weft_context_device_info(pool->context, failed_device)->name, first_error->message);
        if (!is_device_error(status))
            return status;
    }
    *error = *first_error;
    return first_error->status;
}

static int find_usable_device(const worker_pool *pool, int preferred) {
    int count = pool->context->device_count;
    for (int step = 0; step < count; step++)
        if (!pool->is_device_lost[(preferred + step) % count])
            return (preferred + step) % count;
    return preferred;
}

static weft_status attempt_with_fallback(worker *self, weft_attempt *attempt, weft_error *error) {
    weft_status status = attempt_on_device(self, attempt, error);
    if (!is_device_error(status) && status != WEFT_ERROR_MEMORY)
        return status;
    destroy_runner(self);
    weft_error first_error = *error;
    return attempt_on_other_devices(self, attempt, &first_error, error);
}

// Code in a pipeline is first compiled for the first image. If that fails, so would every file.
static bool abort_on_pipeline_error(worker_pool *pool, const weft_error *error) {
    if ((error->status != WEFT_ERROR_BUILD && error->status != WEFT_ERROR_PIPELINE) ||
        pool->batch->outcome_counts[WEFT_BATCH_OK])
        return false;
    if (!atomic_exchange(&pool->is_aborted, true))
        pool->abort_reason = *error;
    weft_batch_cancel(pool->batch);
    return true;
}

// Gives `result` the descriptions of what any of its outputs lacks. Lossy compression is the normal
// purpose of a copy, so it is listed only for a replacement.
static void list_losses(worker *self, const weft_job *job, weft_batch_result *result) {
    self->merged_losses.count = 0;
    for (int i = 0; i < result->output_count; i++)
        for (int k = 0; k < self->losses[i].count; k++) {
            const weft_loss *loss = &self->losses[i].losses[k];
            if (loss->kind != WEFT_LOSS_QUALITY || i == job->replacing_output)
                weft_loss_list_add(&self->merged_losses, loss->kind, "%s", loss->description);
        }
    for (int i = 0; i < self->merged_losses.count; i++)
        self->loss_descriptions[i] = self->merged_losses.losses[i].description;
    result->losses = self->loss_descriptions;
    result->loss_count = self->merged_losses.count;
}

static void run_job(worker *self, const weft_job *job) {
    worker_pool *pool = self->pool;
    weft_batch *batch = pool->batch;
    weft_arena arena = {};
    const char *outputs[WEFT_MAX_OUTPUTS];
    weft_attempt attempt = {.batch = batch,
                            .job = job,
                            .output_paths = outputs,
                            .losses = self->losses,
                            .acquire_memory = acquire_memory,
                            .user = self};
    self->tracer.input = job->path;
    int64_t start = weft_clock_get_ns();
    weft_error error;
    weft_status status = weft_job_get_output_paths(batch, job, &arena, outputs, &error);
    if (status == WEFT_OK)
        status = attempt_with_fallback(self, &attempt, &error);
    weft_tracer_emit(get_tracer(self), WEFT_TRACE_FILES, job->path, start, weft_clock_get_ns());

    weft_batch_result result = {job->path, WEFT_BATCH_FAILED, .reason = error.message};
    if (status == WEFT_OK) {
        result =
            (weft_batch_result){job->path, WEFT_BATCH_OK, outputs, batch->graph->output_count,
                                .device = weft_context_device_info(pool->context, self->device)};
        list_losses(self, job, &result);
    }
    if (status == WEFT_OK ||
        (status != WEFT_ERROR_CANCELLED && !abort_on_pipeline_error(pool, &error))) {
        weft_attempt_set_progress(&attempt, 1);
        weft_batch_report_result(batch, &result);
        pool->unfinished_count--;
    }
    weft_arena_free(&arena);
}

static void *run_worker(void *argument) {
    worker *self = argument;
    worker_pool *pool = self->pool;
    int preferred_device = self->device;
    for (size_t next;
         !pool->batch->cancelled && (next = pool->next_job++) < pool->batch->pending_count;) {
        select_device(self, find_usable_device(pool, preferred_device));
        run_job(self, &pool->batch->jobs[next]);
        if (weft_quota_pool_has_waiters(&pool->quotas))
            set_unit_count(self, 0);
    }
    destroy_runner(self);
    set_unit_count(self, 0);
    return nullptr;
}

static int limit_count(int count, size_t limit) {
    return limit < (size_t)count ? weft_max((int)limit, 1) : count;
}

static int get_worker_count(const weft_batch *batch, int device_count) {
    int count = weft_max(batch->options.jobs, device_count);
    struct rlimit file_limit;
    if (getrlimit(RLIMIT_NOFILE, &file_limit) == 0)
        count = limit_count(count, file_limit.rlim_cur / 2 / (batch->graph->output_count + 2));
    count = limit_count(count, batch->options.max_memory / MIN_MEMORY_QUOTA);
    return limit_count(count, batch->pending_count);
}

// Every device gets a worker. The rest feed the devices of the best type: beside a GPU, the cores
// do more by decoding and encoding for it than by filtering.
static int get_preferred_device(const weft_context *context, int worker_index) {
    if (worker_index < context->device_count)
        return worker_index;
    int best_device_count = 1;
    while (best_device_count < context->device_count &&
           weft_context_device_info(context, best_device_count)->type ==
               weft_context_device_info(context, 0)->type)
        best_device_count++;
    return worker_index % best_device_count;
}

// The caller's thread is the first worker, so the work is done even if no other can start.
static void run_worker_threads(worker_pool *pool, worker *workers, weft_loss_list *losses) {
    const weft_batch_options *options = &pool->batch->options;
    for (int i = 0; i < pool->worker_count; i++)
        workers[i] = (worker){.pool = pool,
                              .device = get_preferred_device(pool->context, i),
                              .losses = losses + (size_t)i * pool->batch->graph->output_count,
                              .tracer = {options->trace, options->trace_user, .worker = i}};
    int thread_count = 1;
    while (thread_count < pool->worker_count &&
           pthread_create(&workers[thread_count].thread, nullptr, run_worker,
                          &workers[thread_count]) == 0)
        thread_count++;
    run_worker(&workers[0]);
    for (int i = 1; i < thread_count; i++)
        pthread_join(workers[i].thread, nullptr);
}

weft_status weft_batch_run_workers(weft_batch *batch, weft_context *context, weft_error *error) {
    worker_pool pool = {.batch = batch,
                        .context = context,
                        .worker_count = get_worker_count(batch, context->device_count),
                        .unfinished_count = batch->pending_count,
                        .is_device_lost =
                            WEFT_NEW(&batch->arena, atomic_bool, context->device_count)};
    pool.unit_size = batch->options.max_memory / pool.worker_count;
    worker *workers = WEFT_NEW(&batch->arena, worker, pool.worker_count);
    weft_loss_list *losses = WEFT_NEW(&batch->arena, weft_loss_list,
                                      (size_t)pool.worker_count * batch->graph->output_count);
    if (!workers || !losses || !pool.is_device_lost)
        return weft_fail_memory(error);
    weft_quota_pool_init(&pool.quotas, pool.worker_count);
    run_worker_threads(&pool, workers, losses);
    weft_quota_pool_destroy(&pool.quotas);

    if (pool.is_aborted)
        return weft_fail(error, pool.abort_reason.status, "%s", pool.abort_reason.message);
    if (pool.unfinished_count)
        return weft_fail(error, WEFT_ERROR_CANCELLED, "cancelled");
    return WEFT_OK;
}

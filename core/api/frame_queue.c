// A frame queue's workers. Each runs one frame at a time on a runner, and so on a command
// queue of its own; the driver overlaps their copies and kernels.
#include "api/frame_queue.h"

#include "base/options.h"
#include "runtime/context.h"
#include "runtime/driver.h"

#include <signal.h>

// Returns nullptr when the queue has closed.
static weft_task *take_task(weft_frame_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    while (!queue->first && !queue->is_closing)
        pthread_cond_wait(&queue->task_added, &queue->lock);
    weft_task *task = queue->first;
    if (task)
        queue->first = task->next;
    pthread_mutex_unlock(&queue->lock);
    return task;
}

static void complete_in_order(weft_frame_queue *queue, weft_task *task) {
    pthread_mutex_lock(&queue->lock);
    while (queue->ended_count < task->sequence_number)
        pthread_cond_wait(&queue->task_ended, &queue->lock);
    pthread_mutex_unlock(&queue->lock);

    weft_status status = task->result.status;
    if (task->callback)
        task->callback(task->user, status == WEFT_OK ? nullptr : &task->result);

    pthread_mutex_lock(&queue->lock);
    if (status != WEFT_OK && status != WEFT_ERROR_CANCELLED &&
        queue->first_failure.status == WEFT_OK)
        queue->first_failure = task->result;
    task->state = WEFT_TASK_ENDED;
    queue->ended_count++;
    pthread_cond_broadcast(&queue->task_ended);
    pthread_mutex_unlock(&queue->lock);
}

static void *run_worker(void *argument) {
    weft_frame_queue *queue = argument;
    for (weft_task *task; (task = take_task(queue));) {
        bool is_claimed = weft_task_cancel(task); // so that no other thread can cancel it
        task->result.status =
            is_claimed ? weft_frame_execute(queue->context, &task->frame, &task->result)
                       : weft_fail(&task->result, WEFT_ERROR_CANCELLED, "the frame was cancelled");
        weft_pipeline_destroy(task->pipeline);
        complete_in_order(queue, task);
        weft_task_release(task);
    }
    return nullptr;
}

// A device with its own memory overlaps an upload, kernels and a download, with one more frame
// ready. One that shares the host's only needs the next frame ready.
static int get_worker_count(const weft_frame_queue *queue) {
    int count = 0;
    for (int i = 0; i < queue->context->device_count; i++)
        count += queue->context->devices[i]->shares_memory ? 2 : 4;
    return weft_min(weft_min(count, queue->options.capacity), WEFT_MAX_QUEUE_WORKERS);
}

// Signals are left to the application's own threads.
static void start_workers(weft_frame_queue *queue) {
    sigset_t all_signals, previous_mask;
    sigfillset(&all_signals);
    pthread_sigmask(SIG_SETMASK, &all_signals, &previous_mask);
    for (int i = 0; i < get_worker_count(queue); i++) {
        if (pthread_create(&queue->workers[i], nullptr, run_worker, queue) != 0)
            break;
        queue->worker_count++;
    }
    pthread_sigmask(SIG_SETMASK, &previous_mask, nullptr);
}

weft_status weft_frame_queue_create(weft_context *context, const weft_frame_queue_options *options,
                                    weft_frame_queue **queue, weft_error *error) {
    WEFT_REQUIRE(queue, error);
    *queue = nullptr;
    WEFT_REQUIRE(context, error);
    WEFT_TRY(weft_driver_check_process(error));
    weft_frame_queue_options resolved_options;
    weft_options_read(&resolved_options, sizeof resolved_options, options);
    if (resolved_options.capacity < 0)
        return weft_fail(error, WEFT_ERROR_USAGE,
                         "'capacity' is %d; expected 1 or more, or 0 for the default",
                         resolved_options.capacity);
    if (resolved_options.capacity == 0)
        resolved_options.capacity = WEFT_DEFAULT_QUEUE_CAPACITY;
    weft_frame_queue *new_queue = malloc(sizeof *new_queue);
    if (!new_queue)
        return weft_fail_memory(error);
    *new_queue = (weft_frame_queue){context, resolved_options, .lock = PTHREAD_MUTEX_INITIALIZER,
                                    .task_added = PTHREAD_COND_INITIALIZER,
                                    .task_ended = PTHREAD_COND_INITIALIZER};
    start_workers(new_queue);
    if (new_queue->worker_count == 0) {
        free(new_queue);
        return weft_fail(error, WEFT_ERROR_MEMORY,
                         "cannot create a worker thread for the frame queue");
    }
    *queue = new_queue;
    return WEFT_OK;
}

void weft_frame_queue_destroy(weft_frame_queue *queue) {
    if (!queue || weft_driver_is_forked()) // a fork has none of its threads
        return;
    pthread_mutex_lock(&queue->lock);
    queue->is_closing = true;
    for (weft_task *task = queue->first; task; task = task->next)
        weft_task_cancel(task);
    pthread_cond_broadcast(&queue->task_added);
    pthread_mutex_unlock(&queue->lock);
    for (int i = 0; i < queue->worker_count; i++)
        pthread_join(queue->workers[i], nullptr);
    free(queue);
}

bool weft_frame_queue_is_in_callback(const weft_frame_queue *queue) {
    for (int i = 0; i < queue->worker_count; i++)
        if (pthread_equal(queue->workers[i], pthread_self()))
            return true;
    return false;
}

weft_status weft_frame_queue_wait_for_count(weft_frame_queue *queue, uint64_t count,
                                            weft_error *error) {
    WEFT_TRY(weft_driver_check_process(error));
    if (weft_frame_queue_is_in_callback(queue))
        return weft_fail(error, WEFT_ERROR_USAGE, "a callback cannot wait for its own queue");
    pthread_mutex_lock(&queue->lock);
    while (queue->ended_count < count)
        pthread_cond_wait(&queue->task_ended, &queue->lock);
    pthread_mutex_unlock(&queue->lock);
    return WEFT_OK;
}

weft_status weft_frame_queue_finish(weft_frame_queue *queue, weft_error *error) {
    WEFT_REQUIRE(queue, error);
    WEFT_TRY(weft_frame_queue_wait_for_count(queue, queue->submitted_count, error));
    pthread_mutex_lock(&queue->lock);
    weft_status status = queue->first_failure.status;
    if (error && status != WEFT_OK)
        *error = queue->first_failure;
    queue->first_failure.status = WEFT_OK;
    pthread_mutex_unlock(&queue->lock);
    return status;
}

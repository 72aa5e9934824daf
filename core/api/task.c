// Submitting a frame, and waiting for or cancelling its task.
#include "api/frame_queue.h"
#include "runtime/driver.h"

#include <stdlib.h>

// With the queue locked.
static weft_status wait_for_capacity(weft_frame_queue *queue, weft_error *error) {
    bool is_in_callback =
        weft_frame_queue_is_in_callback(queue); // whose frame is about to leave the queue
    uint64_t capacity = queue->options.capacity + is_in_callback;
    while (!queue->is_closing && queue->submitted_count - queue->ended_count >= capacity) {
        if (queue->options.never_wait || is_in_callback)
            return weft_fail(error, WEFT_ERROR_LIMIT, "the queue is full, with %d frames",
                             queue->options.capacity);
        pthread_cond_wait(&queue->task_ended, &queue->lock);
    }
    if (queue->is_closing)
        return weft_fail(error, WEFT_ERROR_CANCELLED, "the queue is being destroyed");
    return WEFT_OK;
}

static weft_status append_task(weft_frame_queue *queue, weft_task *task, weft_error *error) {
    pthread_mutex_lock(&queue->lock);
    weft_status status = wait_for_capacity(queue, error);
    if (status == WEFT_OK) {
        task->references++;
        task->sequence_number = queue->submitted_count++;
        *(queue->first ? &queue->last->next : &queue->first) = task;
        queue->last = task;
        pthread_cond_signal(&queue->task_added);
    }
    pthread_mutex_unlock(&queue->lock);
    return status;
}

static weft_status resolve_and_append(weft_task *task, const weft_pipeline *pipeline,
                                      const weft_frame *frame, weft_error *error) {
    WEFT_TRY(weft_frame_resolve(pipeline, frame, &task->frame, error));
    WEFT_TRY(weft_frame_check(&task->frame, error));
    task->pipeline = weft_pipeline_retain(pipeline);
    weft_status status = append_task(task->queue, task, error);
    if (status != WEFT_OK)
        weft_pipeline_destroy(task->pipeline);
    return status;
}

weft_status weft_frame_queue_submit(weft_frame_queue *queue, const weft_pipeline *pipeline,
                                    const weft_frame *frame, weft_frame_callback *callback,
                                    void *user, weft_task **task, weft_error *error) {
    if (task)
        *task = nullptr;
    WEFT_REQUIRE(queue, error);
    WEFT_TRY(weft_driver_check_process(error));
    weft_task *new_task = malloc(sizeof *new_task);
    if (!new_task)
        return weft_fail_memory(error);
    *new_task = (weft_task){.references = 1, .queue = queue, .callback = callback, .user = user};
    weft_status status = resolve_and_append(new_task, pipeline, frame, error);
    if (status == WEFT_OK && task)
        *task = new_task;
    else
        weft_task_release(new_task);
    return status;
}

bool weft_task_ended(const weft_task *task) {
    return task->state == WEFT_TASK_ENDED;
}

weft_status weft_task_wait(weft_task *task, weft_error *error) {
    WEFT_REQUIRE(task, error);
    if (!weft_task_ended(task))
        WEFT_TRY(weft_frame_queue_wait_for_count(task->queue, task->sequence_number + 1, error));
    if (error && task->result.status != WEFT_OK)
        *error = task->result;
    return task->result.status;
}

bool weft_task_cancel(weft_task *task) {
    return atomic_compare_exchange_strong(&task->state, &(weft_task_state){WEFT_TASK_WAITING},
                                          WEFT_TASK_TAKEN);
}

void weft_task_release(weft_task *task) {
    if (task && --task->references == 0)
        free(task);
}

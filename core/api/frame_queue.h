// The definitions of the public weft_frame_queue and weft_task.
#pragma once

#include "api/frame.h"

#include <pthread.h>
#include <stdatomic.h>
#include <weft/frame_queue.h>

typedef enum weft_task_state {
    WEFT_TASK_WAITING,
    WEFT_TASK_TAKEN, // by a worker, or by whoever cancelled it first
    WEFT_TASK_ENDED,
} weft_task_state;

struct weft_task {
    atomic_int references; // the queue's, and the caller's
    _Atomic weft_task_state state;
    weft_frame_queue *queue; // which may be gone once the task has ended
    weft_task *next;
    uint64_t sequence_number; // how many were submitted before it
    weft_pipeline *pipeline;
    weft_resolved_frame frame;
    weft_frame_callback *callback;
    void *user;
    weft_error result;
};

enum { WEFT_MAX_QUEUE_WORKERS = 32 };

struct weft_frame_queue {
    weft_context *context;
    weft_frame_queue_options options;
    pthread_t workers[WEFT_MAX_QUEUE_WORKERS];
    int worker_count;

    pthread_mutex_t lock; // guards the rest
    pthread_cond_t task_added, task_ended;
    weft_task *first, *last; // those that no worker has yet
    _Atomic uint64_t submitted_count;
    uint64_t ended_count;
    bool is_closing;
    weft_error first_failure; // for weft_frame_queue_finish
};

// Whether this thread is one of the queue's own, and so inside a callback.
bool weft_frame_queue_is_in_callback(const weft_frame_queue *queue);

// Waits until `count` frames have ended.
weft_status weft_frame_queue_wait_for_count(weft_frame_queue *queue, uint64_t count,
                                            weft_error *error);

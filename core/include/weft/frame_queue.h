// Running frames in the background. Several are in flight at once, so that on a GPU one frame's
// upload, another's kernels and a third's download overlap. Frames end in the order of submission.
//
// Threads may share a queue.
#pragma once

#include <weft/run.h>

typedef struct weft_frame_queue weft_frame_queue;
typedef struct weft_task weft_task; // a submitted frame

enum { WEFT_DEFAULT_QUEUE_CAPACITY = 8 };

typedef struct weft_frame_queue_options {
    size_t struct_size; // sizeof(weft_frame_queue_options)
    int capacity;       // maximum number of unfinished frames; 0: WEFT_DEFAULT_QUEUE_CAPACITY
    bool never_wait;    // a full queue rejects a frame with WEFT_ERROR_LIMIT
} weft_frame_queue_options;

// `options` may be NULL.
WEFT_API weft_status weft_frame_queue_create(weft_context *context,
                                             const weft_frame_queue_options *options,
                                             weft_frame_queue **queue, weft_error *error);

// Cancels the frames that have not started, and waits until all have ended. Accepts NULL.
WEFT_API void weft_frame_queue_destroy(weft_frame_queue *queue);

// Called once for each frame, on one of the queue's threads, in order and never two at once. The
// frame ends when it returns. `error` is NULL on success. It may submit and cancel, but its submit
// never waits, and it cannot wait for a frame or destroy the queue.
typedef void weft_frame_callback(void *user, const weft_error *error);

// Adds a frame, after waiting for capacity. Its pixels belong to the queue until its callback is
// called or it ends; `frame` and `pipeline` may be freed at once. `callback` and `task` may be
// NULL. If this fails there is no callback, and `*task` is NULL.
WEFT_API weft_status weft_frame_queue_submit(weft_frame_queue *queue, const weft_pipeline *pipeline,
                                             const weft_frame *frame, weft_frame_callback *callback,
                                             void *user, weft_task **task, weft_error *error);

// Waits for the frames submitted so far. Returns the first failure since it was last called, other
// than a cancellation.
WEFT_API weft_status weft_frame_queue_finish(weft_frame_queue *queue, weft_error *error);

// Waits for the frame to end, and returns its status.
WEFT_API weft_status weft_task_wait(weft_task *task, weft_error *error);
WEFT_API bool weft_task_ended(const weft_task *task);

// Returns true if the frame had not started. It then ends, in submission order, with
// WEFT_ERROR_CANCELLED and its outputs untouched.
WEFT_API bool weft_task_cancel(weft_task *task);

// Releases the handle, before or after the frame or its queue ends. Accepts NULL.
WEFT_API void weft_task_release(weft_task *task);

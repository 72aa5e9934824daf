// A device's idle runners, which threads borrow for one run. A runner keeps its plans and buffers,
// so what the library holds follows the runs in progress, not the threads that ever made one.
#pragma once

#include "runtime/runner.h"

#include <pthread.h>
#include <weft/context.h>

enum { WEFT_MAX_IDLE_RUNNERS = 16 };

typedef struct weft_runner_pool {
    pthread_mutex_t lock;
    weft_runner *idle[WEFT_MAX_IDLE_RUNNERS]; // the latest last
    int idle_count;
    _Atomic int borrowed_count;
} weft_runner_pool;

// A runner on the context's device number `device`.
weft_status weft_runner_acquire(weft_context *context, int device, weft_runner **runner,
                                weft_error *error);
void weft_runner_release(weft_runner *runner);

// The number of runners that are borrowed from the same pool as `runner`, at any moment.
const _Atomic int *weft_runner_pool_get_borrowed_count(const weft_runner *runner);

// nullptr if memory ran out.
weft_runner_pool *weft_runner_pool_create(void);
// Accepts nullptr.
void weft_runner_pool_destroy(weft_runner_pool *pool);

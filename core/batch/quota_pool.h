// A FIFO semaphore over the memory limit, which is divided into one equal unit for each worker. A
// worker keeps its unit from file to file, and acquires more for an image that needs them.
#pragma once

#include "base/common.h"

#include <pthread.h>

typedef struct weft_quota_pool {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    int free_count;
    uint64_t next_ticket, current_ticket;
} weft_quota_pool;

void weft_quota_pool_init(weft_quota_pool *pool, int unit_count);
void weft_quota_pool_destroy(weft_quota_pool *pool);

// Waits for `count` units, at most the pool's total. To avoid deadlock, the caller must hold none.
void weft_quota_pool_acquire(weft_quota_pool *pool, int count);
void weft_quota_pool_release(weft_quota_pool *pool, int count);

// If this is true, workers should release their units between files.
bool weft_quota_pool_has_waiters(weft_quota_pool *pool);

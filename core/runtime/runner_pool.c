#include "runtime/runner_pool.h"

#include "runtime/context.h"
#include "runtime/runner_state.h"

#include <stdlib.h>

weft_status weft_runner_acquire(weft_context *context, int device, weft_runner **runner,
                                weft_error *error) {
    WEFT_REQUIRE(context, error);
    WEFT_TRY(weft_driver_check_process(error)); // the lock may have been held during a fork
    WEFT_TRY(weft_context_check_device(context, device, error));
    weft_runner_pool *pool = context->devices[device]->runners;
    pthread_mutex_lock(&pool->lock);
    *runner = pool->idle_count > 0 ? pool->idle[--pool->idle_count] : nullptr;
    pthread_mutex_unlock(&pool->lock);
    if (!*runner)
        WEFT_TRY(weft_runner_create(context->devices[device], runner, error));
    pool->borrowed_count++;
    return WEFT_OK;
}

void weft_runner_release(weft_runner *runner) {
    weft_runner_pool *pool = runner->workspace.device->runners;
    pool->borrowed_count--;
    pthread_mutex_lock(&pool->lock);
    bool is_retained = pool->idle_count < WEFT_MAX_IDLE_RUNNERS;
    if (is_retained)
        pool->idle[pool->idle_count++] = runner;
    pthread_mutex_unlock(&pool->lock);
    if (!is_retained)
        weft_runner_destroy(runner);
}

weft_runner_pool *weft_runner_pool_create(void) {
    weft_runner_pool *pool = malloc(sizeof *pool);
    if (pool)
        *pool = (weft_runner_pool){.lock = PTHREAD_MUTEX_INITIALIZER};
    return pool;
}

void weft_runner_pool_destroy(weft_runner_pool *pool) {
    while (pool && pool->idle_count > 0)
        weft_runner_destroy(pool->idle[--pool->idle_count]);
    free(pool);
}

const _Atomic int *weft_runner_pool_get_borrowed_count(const weft_runner *runner) {
    return &runner->workspace.device->runners->borrowed_count;
}

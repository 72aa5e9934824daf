#include "batch/quota_pool.h"

void weft_quota_pool_init(weft_quota_pool *pool, int unit_count) {
    *pool = (weft_quota_pool){.lock = PTHREAD_MUTEX_INITIALIZER,
                              .changed = PTHREAD_COND_INITIALIZER,
                              .free_count = unit_count};
}

void weft_quota_pool_destroy(weft_quota_pool *pool) {
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
}

void weft_quota_pool_acquire(weft_quota_pool *pool, int count) {
    pthread_mutex_lock(&pool->lock);
    uint64_t ticket = pool->next_ticket++;
    while (pool->current_ticket != ticket || pool->free_count < count)
        pthread_cond_wait(&pool->changed, &pool->lock);
    pool->free_count -= count;
    pool->current_ticket++;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

void weft_quota_pool_release(weft_quota_pool *pool, int count) {
    pthread_mutex_lock(&pool->lock);
    pool->free_count += count;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

bool weft_quota_pool_has_waiters(weft_quota_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    bool has_waiters = pool->current_ticket != pool->next_ticket;
    pthread_mutex_unlock(&pool->lock);
    return has_waiters;
}

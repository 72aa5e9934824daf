#include "runtime/launch_lock.h"

#include <pthread.h>

static constexpr int LOCK_COUNT = 16;
// PoCL evicts an entry once 128 others have been used since. Only exclusive launches bring in other
// entries, so a record that is overwritten after this many of them never outlives its entry.
static constexpr int RECORD_COUNT = 48;

static pthread_once_t locks_initialized = PTHREAD_ONCE_INIT;
static pthread_rwlock_t locks[LOCK_COUNT];

static pthread_mutex_t records_mutex = PTHREAD_MUTEX_INITIALIZER;
static weft_launch_signature records[RECORD_COUNT]; // a ring of the latest exclusive launches
static int next_record_index;

static pthread_mutex_t queues_mutex = PTHREAD_MUTEX_INITIALIZER;
static weft_queue_registration *queues;

void weft_launch_lock_register_queue(weft_queue_registration *registration) {
    pthread_mutex_lock(&queues_mutex);
    registration->next = queues;
    queues = registration;
    pthread_mutex_unlock(&queues_mutex);
}

void weft_launch_lock_unregister_queue(weft_queue_registration *registration) {
    pthread_mutex_lock(&queues_mutex);
    weft_queue_registration **link = &queues;
    while (*link && *link != registration)
        link = &(*link)->next;
    if (*link)
        *link = registration->next;
    pthread_mutex_unlock(&queues_mutex);
}

// Each queue's owner reports its failures, from the commands' events.
static void finish_registered_queues(void) {
    pthread_mutex_lock(&queues_mutex);
    for (const weft_queue_registration *queue = queues; queue; queue = queue->next)
        clFinish(queue->handle);
    pthread_mutex_unlock(&queues_mutex);
}

static void initialize_locks(void) {
    for (int i = 0; i < LOCK_COUNT; i++)
        locks[i] = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
}

static pthread_rwlock_t *get_rwlock(uint64_t name_hash) {
    pthread_once(&locks_initialized, initialize_locks);
    return &locks[name_hash % LOCK_COUNT];
}

static bool is_covered(const weft_launch_signature *launch) {
    bool covered = false;
    pthread_mutex_lock(&records_mutex);
    for (int i = 0; i < RECORD_COUNT && !covered; i++)
        covered = records[i].variant_hash == launch->variant_hash &&
                  records[i].has_offset == launch->has_offset &&
                  records[i].grid_width >= launch->grid_width;
    pthread_mutex_unlock(&records_mutex);
    return covered;
}

// Launches with the other kind of offset take other entries, so their records no longer hold.
static void add_record(const weft_launch_signature *launch) {
    pthread_mutex_lock(&records_mutex);
    for (int i = 0; i < RECORD_COUNT; i++)
        if (records[i].name_hash == launch->name_hash &&
            records[i].has_offset != launch->has_offset)
            records[i] = (weft_launch_signature){};
    records[next_record_index] = *launch;
    next_record_index = (next_record_index + 1) % RECORD_COUNT;
    pthread_mutex_unlock(&records_mutex);
}

weft_launch_lock weft_launch_lock_acquire(weft_launch_signature signature) {
    pthread_rwlock_t *rwlock = get_rwlock(signature.name_hash);
    pthread_rwlock_rdlock(rwlock);
    if (is_covered(&signature))
        return (weft_launch_lock){signature, false};
    pthread_rwlock_unlock(rwlock);
    pthread_rwlock_wrlock(rwlock);
    if (is_covered(&signature)) // by the thread that had the lock in between
        return (weft_launch_lock){signature, false};
    finish_registered_queues();
    return (weft_launch_lock){signature, true};
}

void weft_launch_lock_release(const weft_launch_lock *lock, cl_event launch) {
    if (lock->exclusive && launch && clWaitForEvents(1, &launch) == CL_SUCCESS)
        add_record(&lock->signature);
    pthread_rwlock_unlock(get_rwlock(lock->signature.name_hash));
}

void weft_launch_lock_acquire_all(void) {
    for (int i = 0; i < LOCK_COUNT; i++)
        pthread_rwlock_wrlock(get_rwlock(i));
    finish_registered_queues();
}

void weft_launch_lock_release_all(void) {
    pthread_mutex_lock(&records_mutex);
    memset(records, 0, sizeof records); // the number of entries that were added is not known
    pthread_mutex_unlock(&records_mutex);
    for (int i = 0; i < LOCK_COUNT; i++)
        pthread_rwlock_unlock(get_rwlock(i));
}

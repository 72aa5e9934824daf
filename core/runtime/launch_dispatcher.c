#include "runtime/launch_dispatcher.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

typedef struct pending_launch {
    weft_launch_signature signature;
    cl_event ready; // a marker just before the launch
    cl_event start; // the user event that the launch waits for
    cl_event launch;
    struct pending_launch *next;
} pending_launch;

struct weft_launch_dispatcher {
    cl_context context;
    cl_command_queue queue;
    pthread_t thread;

    pthread_mutex_t mutex; // guards the fields below
    pthread_cond_t changed;
    pending_launch *head, *tail;
    bool stopping;
};

// Two contexts may adopt one queue. If a launch of one came between the marker and the launch of
// the other, their threads would wait for each other.
static pthread_mutex_t enqueue_mutex = PTHREAD_MUTEX_INITIALIZER;

static void destroy_pending_launch(pending_launch *pending) {
    cl_event events[] = {pending->ready, pending->start, pending->launch};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(events); i++)
        if (events[i])
            clReleaseEvent(events[i]);
    free(pending);
}

// nullptr once the dispatcher is stopping and has no launch left.
static pending_launch *pop_pending_launch(weft_launch_dispatcher *self) {
    pthread_mutex_lock(&self->mutex);
    while (!self->head && !self->stopping)
        pthread_cond_wait(&self->changed, &self->mutex);
    pending_launch *pending = self->head;
    if (pending)
        self->head = pending->next;
    pthread_mutex_unlock(&self->mutex);
    return pending;
}

static void push_pending_launch(weft_launch_dispatcher *self, pending_launch *pending) {
    pthread_mutex_lock(&self->mutex);
    *(self->head ? &self->tail->next : &self->head) = pending;
    self->tail = pending;
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->mutex);
}

// Failures are left in the launch's event, where the queue's owner finds them.
static void *dispatch_launches(void *dispatcher) {
    for (pending_launch *pending; (pending = pop_pending_launch(dispatcher));) {
        clWaitForEvents(1, &pending->ready);
        weft_launch_lock lock = weft_launch_lock_acquire(pending->signature);
        clSetUserEventStatus(pending->start, CL_COMPLETE);
        clWaitForEvents(1, &pending->launch);
        weft_launch_lock_release(&lock, pending->launch);
        destroy_pending_launch(pending);
    }
    return nullptr;
}

// The thread blocks all signals, so that they go to the application's threads.
static int start_thread(weft_launch_dispatcher *self) {
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    int result = pthread_create(&self->thread, nullptr, dispatch_launches, self);
    pthread_sigmask(SIG_SETMASK, &previous, nullptr);
    return result;
}

weft_status weft_launch_dispatcher_create(cl_context context, cl_command_queue queue,
                                          weft_launch_dispatcher **dispatcher, weft_error *error) {
    weft_launch_dispatcher *self = malloc(sizeof *self);
    if (!self)
        return weft_fail_memory(error);
    *self = (weft_launch_dispatcher){context, queue, .mutex = PTHREAD_MUTEX_INITIALIZER,
                                     .changed = PTHREAD_COND_INITIALIZER};
    int result = start_thread(self);
    if (result != 0) {
        free(self);
        return weft_fail(error, WEFT_ERROR_MEMORY, "pthread_create failed: %s", strerror(result));
    }
    *dispatcher = self;
    return WEFT_OK;
}

void weft_launch_dispatcher_destroy(weft_launch_dispatcher *dispatcher) {
    if (!dispatcher)
        return;
    pthread_mutex_lock(&dispatcher->mutex);
    dispatcher->stopping = true;
    pthread_cond_signal(&dispatcher->changed);
    pthread_mutex_unlock(&dispatcher->mutex);
    pthread_join(dispatcher->thread, nullptr);
    free(dispatcher);
}

static weft_status enqueue_commands(const weft_launch_dispatcher *self, const weft_ndrange *range,
                                    pending_launch *pending, weft_error *error) {
    cl_int result = CL_SUCCESS;
    pending->start = clCreateUserEvent(self->context, &result);
    WEFT_TRY(weft_cl_check(result, "clCreateUserEvent", error));
    WEFT_TRY(WEFT_CL(error, clEnqueueMarkerWithWaitList, self->queue, 0, nullptr, &pending->ready));
    return weft_ndrange_enqueue(range, self->queue, pending->start, &pending->launch, error);
}

weft_status weft_launch_dispatcher_enqueue(weft_launch_dispatcher *dispatcher,
                                           const weft_ndrange *range, cl_event *event,
                                           weft_error *error) {
    pending_launch *pending = calloc(1, sizeof *pending);
    if (!pending)
        return weft_fail_memory(error);
    pending->signature = range->signature;
    pthread_mutex_lock(&enqueue_mutex);
    weft_status status = enqueue_commands(dispatcher, range, pending, error);
    pthread_mutex_unlock(&enqueue_mutex);
    if (status != WEFT_OK) {
        destroy_pending_launch(pending);
        return status;
    }
    *event = pending->launch;
    clRetainEvent(*event);
    push_pending_launch(dispatcher, pending);
    return WEFT_OK;
}

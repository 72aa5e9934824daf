// Threads that share one context and one pipeline. ./dev prove runs this under ThreadSanitizer.
#include "runtime/context.h"
#include "runtime/runner_pool.h"
#include "support/frames.h"

#include <pthread.h>

enum { THREAD_COUNT = 8, ITERATION_COUNT = 40, SHORT_LIVED_THREAD_COUNT = 500 };

typedef struct worker {
    pthread_t thread;
    int index, iteration_count;
    weft_error error;
} worker;

static void *run_worker(void *argument) {
    worker *self = argument;
    for (int i = 0; i < self->iteration_count && self->error.status == WEFT_OK; i++) {
        test_frame fixture;
        frame_init(&fixture, self->index * ITERATION_COUNT + i);
        if (weft_frame_run(frames_context, frames_pipeline, &fixture.frame, &self->error) !=
            WEFT_OK)
            break;
        if (!frame_has_step(&fixture, FRAME_STEP))
            self->error = (weft_error){WEFT_ERROR_IMAGE, "wrong pixels"};
        else if (i % 4 == 0)
            (void)frame_run_step(frames_context, 1 + (self->index + i) % 50, &self->error);
    }
    return nullptr;
}

static void run_concurrently(int count, int iteration_count) {
    static worker workers[THREAD_COUNT];
    for (int i = 0; i < count; i++) {
        workers[i] = (worker){.index = i, .iteration_count = iteration_count};
        assert_int_equal(pthread_create(&workers[i].thread, nullptr, run_worker, &workers[i]), 0);
    }
    for (int i = 0; i < count; i++)
        pthread_join(workers[i].thread, nullptr);
    for (int i = 0; i < count; i++)
        assert_ok(workers[i].error.status, workers[i].error);
}

static void eight_threads_share_a_pipeline_from_its_first_run(void **) {
    run_concurrently(THREAD_COUNT, ITERATION_COUNT);
    weft_program_counts counts = weft_context_program_counts(frames_context);
    assert_int_equal(counts.compiled + counts.cached, 1);
}

static void short_lived_threads_leak_no_runners(void **) {
    for (int i = 0; i < SHORT_LIVED_THREAD_COUNT; i += 4)
        run_concurrently(4, 1);
    assert_in_range(frames_context->devices[0]->runners->idle_count, 1, THREAD_COUNT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eight_threads_share_a_pipeline_from_its_first_run),
        cmocka_unit_test(short_lived_threads_leak_no_runners),
    };
    return cmocka_run_group_tests(tests, set_up_frames, tear_down_frames);
}

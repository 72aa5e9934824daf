// Frames in the background. ./dev prove runs this under ThreadSanitizer.
#include "support/frames.h"

#include <pthread.h>
#include <semaphore.h>

enum { FRAME_COUNT = 50 };

static weft_error error;
static weft_frame_queue *queue;
static test_frame frames[FRAME_COUNT];

// What the callbacks saw, in the order that they came.
static struct callback_record {
    const test_frame *frame;
    weft_status status;
} records[FRAME_COUNT];
static int record_count;
static sem_t unblocked;

static void record_callback(void *frame, const weft_error *failure) {
    records[record_count++] = (struct callback_record){frame, failure ? failure->status : WEFT_OK};
}

// Keeps its frame, and so all later ones, from ending until `unblocked` is posted.
static void block_and_record_callback(void *frame, const weft_error *failure) {
    sem_wait(&unblocked);
    record_callback(frame, failure);
}

static void create_queue(int capacity, bool never_wait) {
    weft_frame_queue_options options = {sizeof options, capacity, never_wait};
    assert_ok(weft_frame_queue_create(frames_context, &options, &queue, &error), error);
    sem_init(&unblocked, 0, 0);
    record_count = 0;
    for (int i = 0; i < FRAME_COUNT; i++)
        frame_init(&frames[i], i);
}

static weft_status submit_frame(int i, weft_frame_callback *callback, weft_task **task) {
    return weft_frame_queue_submit(queue, frames_pipeline, &frames[i].frame, callback, &frames[i],
                                   task, &error);
}

static void frames_end_in_order_each_with_its_own_param(void **) {
    create_queue(3, false);
    for (int i = 0; i < FRAME_COUNT; i++) {
        weft_pipeline *variant;
        assert_ok(
            weft_pipeline_with_number(frames_pipeline, "step", (i + 1) / 255.0, &variant, &error),
            error);
        assert_ok(weft_frame_queue_submit(queue, variant, &frames[i].frame, record_callback,
                                          &frames[i], nullptr, &error),
                  error);
        weft_pipeline_destroy(variant);
        assert_true(i < 3 || frame_has_step(&frames[i - 3], i - 2));
    }
    assert_ok(weft_frame_queue_finish(queue, &error), error);
    assert_int_equal(record_count, FRAME_COUNT);
    for (int i = 0; i < FRAME_COUNT; i++) {
        assert_ptr_equal(records[i].frame, &frames[i]);
        assert_true(frame_has_step(&frames[i], i + 1));
    }
    weft_frame_queue_destroy(queue);
}

static void a_full_queue_may_reject_and_a_waiting_frame_may_be_cancelled(void **) {
    enum { CAPACITY = 10, LAST = CAPACITY - 1 }; // more than one device has workers
    weft_task *tasks[CAPACITY + 1];
    create_queue(CAPACITY, true);
    for (int i = 0; i < CAPACITY; i++)
        assert_ok(submit_frame(i, i == 0 ? block_and_record_callback : record_callback, &tasks[i]),
                  error);
    assert_fails(submit_frame(CAPACITY, record_callback, &tasks[CAPACITY]), error, WEFT_ERROR_LIMIT,
                 "is full");
    assert_null(tasks[CAPACITY]);
    assert_false(weft_task_ended(tasks[1]));
    assert_true(weft_task_cancel(tasks[LAST]));
    sem_post(&unblocked);
    assert_ok(weft_task_wait(tasks[1], &error), error);
    assert_false(weft_task_cancel(tasks[1]));
    assert_true(frame_has_step(&frames[1], FRAME_STEP));
    assert_ok(weft_frame_queue_finish(queue, &error), error);
    weft_frame_queue_destroy(queue);

    assert_fails(weft_task_wait(tasks[LAST], &error), error, WEFT_ERROR_CANCELLED, "cancelled");
    assert_int_equal(records[LAST].status, WEFT_ERROR_CANCELLED);
    assert_memory_equal(frames[LAST].after, (char[FRAME_BYTES]){0}, FRAME_BYTES);
    for (int i = 0; i < CAPACITY; i++)
        weft_task_release(tasks[i]);
}

static void a_failure_is_reported_once_and_stops_no_other_frame(void **) {
    create_queue(0, false);
    frames[1].output.pixels.height--;
    for (int i = 0; i < 3; i++)
        assert_ok(submit_frame(i, record_callback, nullptr), error);
    assert_fails(weft_frame_queue_finish(queue, &error), error, WEFT_ERROR_USAGE, "37x20");
    assert_int_equal(records[1].status, WEFT_ERROR_USAGE);
    assert_true(frame_has_step(&frames[2], FRAME_STEP));
    assert_ok(weft_frame_queue_finish(queue, &error), error);
    weft_frame_queue_destroy(queue);
}

static void destroying_calls_back_for_every_frame(void **) {
    create_queue(FRAME_COUNT, false);
    for (int i = 0; i < FRAME_COUNT; i++)
        assert_ok(submit_frame(i, record_callback, nullptr), error);
    weft_frame_queue_destroy(queue);
    assert_int_equal(record_count, FRAME_COUNT);
    for (int i = 0; i < FRAME_COUNT; i++)
        assert_int_equal(records[i].status,
                         frame_has_step(&frames[i], FRAME_STEP) ? WEFT_OK : WEFT_ERROR_CANCELLED);
}

static void reenter_queue(void *statuses, const weft_error *failure) {
    (void)failure;
    weft_status *status = statuses;
    status[0] = weft_frame_queue_finish(queue, nullptr);
    status[1] = submit_frame(1, nullptr, nullptr);
    status[2] = submit_frame(2, nullptr, nullptr);
    sem_post(&unblocked);
}

static void a_callback_never_blocks_on_its_own_queue(void **) {
    weft_status statuses[3];
    create_queue(1, false);
    assert_int_equal(weft_frame_queue_submit(queue, frames_pipeline, &frames[0].frame,
                                             reenter_queue, statuses, nullptr, nullptr),
                     WEFT_OK);
    sem_wait(&unblocked);
    assert_ok(weft_frame_queue_finish(queue, &error), error);
    assert_int_equal(statuses[0], WEFT_ERROR_USAGE);
    assert_int_equal(statuses[1], WEFT_OK);
    assert_int_equal(statuses[2], WEFT_ERROR_LIMIT);
    assert_true(frame_has_step(&frames[1], FRAME_STEP));
    weft_frame_queue_destroy(queue);
}

static void *submit_and_wait(void *argument) {
    test_frame *frame = argument;
    for (int iteration = 0; iteration < 20; iteration++) {
        weft_task *task;
        frame_init(frame, iteration);
        (void)weft_frame_queue_submit(queue, frames_pipeline, &frame->frame, nullptr, nullptr,
                                      &task, nullptr);
        weft_status status = weft_task_wait(task, nullptr);
        weft_task_release(task);
        if (status != WEFT_OK || !frame_has_step(frame, FRAME_STEP))
            return nullptr;
    }
    return frame;
}

static void threads_share_a_queue(void **) {
    pthread_t threads[8];
    create_queue(3, false);
    for (int i = 0; i < 8; i++)
        assert_int_equal(pthread_create(&threads[i], nullptr, submit_and_wait, &frames[i]), 0);
    for (int i = 0; i < 8; i++) {
        void *result;
        pthread_join(threads[i], &result);
        assert_non_null(result);
    }
    weft_frame_queue_destroy(queue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_end_in_order_each_with_its_own_param),
        cmocka_unit_test(a_full_queue_may_reject_and_a_waiting_frame_may_be_cancelled),
        cmocka_unit_test(a_failure_is_reported_once_and_stops_no_other_frame),
        cmocka_unit_test(destroying_calls_back_for_every_frame),
        cmocka_unit_test(a_callback_never_blocks_on_its_own_queue),
        cmocka_unit_test(threads_share_a_queue),
    };
    return cmocka_run_group_tests(tests, set_up_frames, tear_down_frames);
}

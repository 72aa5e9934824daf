// One kernel, launched from several threads with different grids. PoCL before 7.0 aborts the
// process if such launches overlap.
#include "runtime/memory.h"
#include "support/device.h"

#include <stdlib.h>
#include <unistd.h>

enum { THREAD_COUNT = 4, ROUND_COUNT = 40, MAX_WIDTH = 256 };

// The loop makes a launch last long enough to overlap with others.
static const char source[] =
    "kernel void count(volatile global int *counts, int iteration_count) {\n"
    "    if (get_global_id(0) == get_global_offset(0))\n"
    "        for (int i = 0; i < iteration_count; i++)\n"
    "            counts[1] = i;\n"
    "    atomic_inc(counts);\n"
    "}\n";

typedef struct launcher {
    weft_context *context;
    weft_queue *queue;
    weft_kernel *kernel;
    weft_device_buffer counts;
    int index, expected_count;
    cl_int iteration_count;
    weft_error error;
} launcher;

// PoCL keeps its entries for the life of the process, so each test has a work-group size of its
// own.
static size_t group_size;

static weft_status launch_groups(launcher *self, size_t group_count, size_t offset) {
    weft_argument arguments[] = {{sizeof(cl_mem), &self->counts.memory},
                                 {sizeof(cl_int), &self->iteration_count}};
    weft_launch launch = {arguments, 2, {group_count, 1}, {group_size, 1}, .offset = {offset}};
    self->expected_count += (int)(group_count * group_size);
    return weft_queue_launch(self->queue, self->kernel, &launch, &self->error);
}

// Each launcher has its own context, since the driver's table belongs to the process.
static void open_launcher(launcher *self, bool adopt_queue) {
    weft_error error;
    self->context = create_test_context(nullptr);
    weft_device *device = self->context->devices[0];
    assert_ok(weft_queue_create(device, false, &self->queue, &error), error);
    assert_ok(weft_kernel_create(device, source, "count", "count", &self->kernel, &error), error);
    assert_ok(weft_device_buffer_copy(device, &self->counts, (int[2]){}, sizeof(int[2]), &error),
              error);
    assert_ok(launch_groups(self, 1, 0), self->error);
    assert_ok(weft_queue_finish(self->queue, &error), error);
    if (adopt_queue) {
        cl_command_queue handle = clCreateCommandQueue(device->context, device->id, 0, nullptr);
        assert_ok(weft_queue_adopt(self->queue, handle, &error), error);
        clReleaseCommandQueue(handle);
    }
}

static void check_and_close_launcher(launcher *self) {
    weft_error error;
    int count = 0;
    assert_ok(self->error.status, self->error);
    assert_ok(weft_queue_read(self->queue, self->counts.memory, 0, &count, sizeof count, &error),
              error);
    assert_ok(weft_queue_finish(self->queue, &error), error);
    assert_int_equal(count, self->expected_count);
    weft_queue_destroy(self->queue);
    weft_kernel_destroy(self->kernel);
    weft_device_buffer_free(&self->counts);
    weft_context_destroy(self->context);
}

// Every other launch is wider than all earlier ones of its thread.
static void *launch_growing_grids(void *argument) {
    launcher *self = argument;
    for (int round = 0; round < ROUND_COUNT; round++) {
        size_t offset = (round + self->index) % 3 == 0;
        if (launch_groups(self, 1 + round * THREAD_COUNT + self->index, offset) != WEFT_OK ||
            launch_groups(self, 1, 0) != WEFT_OK ||
            weft_queue_finish(self->queue, &self->error) != WEFT_OK)
            break;
    }
    return nullptr;
}

// The last launch starts while long ones of a single work-group are running. There are several of
// those, because PoCL 3.1 takes a surplus reference at each launch.
static void overlap_launches(bool adopt_queues, size_t group_count, size_t offset) {
    launcher launchers[THREAD_COUNT] = {}, *last = &launchers[THREAD_COUNT - 1];
    group_size++;
    for (launcher *self = launchers; self <= last; self++)
        open_launcher(self, adopt_queues);
    for (launcher *self = launchers; self < last; self++) {
        self->iteration_count = 200'000'000;
        assert_ok(launch_groups(self, 1, 0), self->error);
        assert_ok(weft_queue_flush(self->queue, &self->error), self->error);
    }
    usleep(10'000);
    assert_ok(launch_groups(last, group_count, offset), last->error);
    for (launcher *self = launchers; self <= last; self++)
        check_and_close_launcher(self);
}

static void a_wider_launch_may_follow_a_running_one(void **) {
    overlap_launches(false, MAX_WIDTH, 0);
    overlap_launches(true, MAX_WIDTH, 0);
}

static void a_launch_with_an_offset_may_follow_a_running_one(void **) {
    overlap_launches(false, 1, 1);
    overlap_launches(true, 1, 1);
}

static void threads_may_mix_grids_offsets_and_adopted_queues(void **) {
    launcher launchers[THREAD_COUNT];
    pthread_t threads[THREAD_COUNT];
    group_size++;
    for (int i = 0; i < THREAD_COUNT; i++) {
        launchers[i] = (launcher){.index = i, .iteration_count = 500'000};
        open_launcher(&launchers[i], i % 2);
    }
    for (int i = 0; i < THREAD_COUNT; i++)
        assert_false(pthread_create(&threads[i], nullptr, launch_growing_grids, &launchers[i]));
    for (int i = 0; i < THREAD_COUNT; i++)
        assert_false(pthread_join(threads[i], nullptr));
    for (int i = 0; i < THREAD_COUNT; i++)
        check_and_close_launcher(&launchers[i]);
}

static void a_blocked_adopted_queue_delays_no_other_launch(void **) {
    launcher blocked = {}, other = {};
    group_size++;
    open_launcher(&blocked, true);
    open_launcher(&other, false);
    cl_event user_event = clCreateUserEvent(blocked.context->devices[0]->context, nullptr);
    alarm(120);
    assert_ok(weft_queue_enqueue_barrier(blocked.queue, 1, &user_event, &blocked.error),
              blocked.error);
    assert_ok(launch_groups(&blocked, MAX_WIDTH / 2, 0), blocked.error);
    assert_ok(launch_groups(&other, MAX_WIDTH, 0), other.error);
    check_and_close_launcher(&other);
    clSetUserEventStatus(user_event, CL_COMPLETE);
    check_and_close_launcher(&blocked);
    alarm(0);
    clReleaseEvent(user_event);
}

int main(void) {
    setenv("POCL_MAX_PTHREAD_COUNT", "16", false);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wider_launch_may_follow_a_running_one),
        cmocka_unit_test(a_launch_with_an_offset_may_follow_a_running_one),
        cmocka_unit_test(threads_may_mix_grids_offsets_and_adopted_queues),
        cmocka_unit_test(a_blocked_adopted_queue_delays_no_other_launch),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

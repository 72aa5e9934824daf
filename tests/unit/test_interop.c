// Running in an application's own OpenCL queue.
#include "runtime/context.h"
#include "support/frames.h"

#include <unistd.h>
#include <weft/opencl.h>

enum { ROW = 3 * FRAME_WIDTH, SIZE = 4 * FRAME_BYTES };

static weft_error error;
static cl_context application_context;
static cl_command_queue queue;
static weft_context *context;

static int adopt_queue(void **) {
    cl_device_id device = frames_context->devices[0]->id;
    application_context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = clCreateCommandQueue(application_context, device, 0, nullptr);
    assert_ok(weft_context_adopt(queue, nullptr, &context, &error), error);
    return 0;
}

static int release_queue(void **) {
    assert_ok(weft_cl_finish(context, &error), error);
    weft_context_destroy(context);
    return clReleaseCommandQueue(queue) | clReleaseContext(application_context);
}

static weft_cl_pixels make_rgb_pixels(cl_mem buffer, size_t offset, size_t stride) {
    return (weft_cl_pixels){nullptr,
                            buffer,
                            offset,
                            stride,
                            FRAME_WIDTH,
                            FRAME_HEIGHT,
                            {WEFT_ORDER_RGB, WEFT_UNORM8, false}};
}

static weft_status enqueue_frame(weft_cl_pixels in, weft_cl_pixels out, cl_event after,
                                 cl_event *done) {
    weft_cl_frame frame = {sizeof frame,         &in, 1, &out, 1, after ? &after : nullptr,
                           .wait_count = !!after};
    return weft_cl_enqueue(context, frames_pipeline, &frame, done, &error);
}

static cl_mem create_test_buffer(void) {
    unsigned char bytes[SIZE];
    for (int i = 0; i < SIZE; i++)
        bytes[i] = i % 101;
    return clCreateBuffer(application_context, CL_MEM_COPY_HOST_PTR, SIZE, bytes, nullptr);
}

// `out` holds the pixels that `in` had when new, and `step` more. The rest of its buffer is as new.
static void assert_offset_added(weft_cl_pixels in, weft_cl_pixels out, int step) {
    unsigned char bytes[SIZE];
    assert_int_equal(
        clEnqueueReadBuffer(queue, out.memory, CL_TRUE, 0, SIZE, bytes, 0, nullptr, nullptr), 0);
    for (size_t i = 0; i < SIZE; i++) {
        size_t y = (i - out.offset) / out.stride, x = (i - out.offset) % out.stride;
        bool inside = i >= out.offset && y < FRAME_HEIGHT && x < ROW;
        assert_int_equal(bytes[i], inside ? (in.offset + y * in.stride + x) % 101 + step : i % 101);
    }
}

// The program is new to this context, and weft must not wait for its first launch here.
static void a_run_waits_for_an_event_that_is_set_after_the_call(void **) {
    weft_cl_pixels in = make_rgb_pixels(create_test_buffer(), 5, ROW + 7),
                   out = make_rgb_pixels(create_test_buffer(), 300, ROW + 1);
    cl_event start_event = clCreateUserEvent(application_context, nullptr), done;
    alarm(120);
    assert_ok(enqueue_frame(in, out, start_event, &done), error);
    alarm(0);
    cl_int progress;
    clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof progress, &progress, nullptr);
    assert_true(progress > CL_COMPLETE);
    clSetUserEventStatus(start_event, CL_COMPLETE);
    assert_int_equal(clWaitForEvents(1, &done), CL_SUCCESS);
    assert_offset_added(in, out, FRAME_STEP);
    clReleaseEvent(start_event);
    clReleaseEvent(done);
    clReleaseMemObject(in.memory);
    clReleaseMemObject(out.memory);
}

static void runs_follow_each_other_in_place(void **) {
    weft_cl_pixels both = make_rgb_pixels(create_test_buffer(), 200, ROW + 3);
    for (int i = 0; i < 12; i++)
        assert_ok(enqueue_frame(both, both, nullptr, nullptr), error);
    assert_offset_added(both, both, 12 * FRAME_STEP);
    clReleaseMemObject(both.memory);
}

static void images_bring_their_own_size_and_format(void **) {
    unsigned char before[] = {10, 20, 30, 255, 40, 50, 60, 128}, after[8];
    weft_pixels pixels = {before, 0, 1, 2, {WEFT_ORDER_BGRA, WEFT_UNORM8, false}};
    weft_cl_pixels in = {0}, out = {0};
    assert_ok(weft_cl_image_create(application_context, &pixels, &in.memory, &error), error);
    pixels.format.order = WEFT_ORDER_RGBA;
    assert_ok(weft_cl_image_create(application_context, &pixels, &out.memory, &error), error);
    assert_ok(enqueue_frame(in, out, nullptr, nullptr), error);
    pixels.data = after;
    assert_ok(weft_cl_image_read(queue, out.memory, &pixels, &error), error);
    assert_memory_equal(after, ((unsigned char[]){40, 30, 20, 255, 70, 60, 50, 128}), 8);
    clReleaseMemObject(in.memory);
    clReleaseMemObject(out.memory);
}

static void the_gpu_schedule_takes_a_misaligned_buffer(void **) {
    weft_context_destroy(context);
    weft_context_options options = {.schedule = WEFT_SCHEDULE_GPU};
    assert_ok(weft_context_adopt(queue, &options, &context, &error), error);
    weft_cl_pixels in = {
        nullptr, create_test_buffer(), 11, 9, 2, 2, {WEFT_ORDER_RGBA, WEFT_UNORM8, false}};
    weft_cl_pixels out = {nullptr, create_test_buffer(), 2, 0, 2, 2, in.format};
    assert_ok(enqueue_frame(in, out, nullptr, nullptr), error);
    unsigned char bytes[20];
    unsigned char expected[] = {0,  1,  21, 22, 23, 14, 25, 26, 27, 18,
                                30, 31, 32, 23, 34, 35, 36, 27, 18, 19};
    clEnqueueReadBuffer(queue, out.memory, CL_TRUE, 0, sizeof bytes, bytes, 0, nullptr, nullptr);
    assert_memory_equal(bytes, expected, sizeof bytes);
    clReleaseMemObject(in.memory);
    clReleaseMemObject(out.memory);
}

static void invalid_arguments_are_named(void **) {
    weft_cl_pixels good = make_rgb_pixels(create_test_buffer(), 0, 0);
    cl_mem other_context_buffer =
        clCreateBuffer(frames_context->devices[0]->context, 0, SIZE, nullptr, nullptr);
    assert_fails(enqueue_frame(good, make_rgb_pixels(good.memory, SIZE - FRAME_BYTES + 1, 0),
                               nullptr, nullptr),
                 error, WEFT_ERROR_USAGE,
                 "outputs[0]: the pixels take 2331 bytes from offset 6994");
    assert_fails(enqueue_frame(make_rgb_pixels(nullptr, 0, 0), good, nullptr, nullptr), error,
                 WEFT_ERROR_USAGE, "inputs[0]: 'memory' is NULL");
    assert_fails(enqueue_frame(make_rgb_pixels(other_context_buffer, 0, 0), good, nullptr, nullptr),
                 error, WEFT_ERROR_USAGE, "another cl_context");
    assert_fails(weft_cl_finish(frames_context, &error), error, WEFT_ERROR_USAGE,
                 "weft_context_adopt");
    clReleaseMemObject(other_context_buffer);
    clReleaseMemObject(good.memory);

    cl_command_queue out_of_order_queue =
        clCreateCommandQueue(application_context, frames_context->devices[0]->id,
                             CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, nullptr);
    if (!out_of_order_queue)
        return;
    weft_context *rejected_context;
    assert_fails(weft_context_adopt(out_of_order_queue, nullptr, &rejected_context, &error), error,
                 WEFT_ERROR_USAGE, "out of order");
    clReleaseCommandQueue(out_of_order_queue);
}

#define adopting_test(function)                                                                    \
    cmocka_unit_test_setup_teardown(function, adopt_queue, release_queue)

int main(void) {
    const struct CMUnitTest tests[] = {
        adopting_test(a_run_waits_for_an_event_that_is_set_after_the_call),
        adopting_test(runs_follow_each_other_in_place),
        adopting_test(images_bring_their_own_size_and_format),
        adopting_test(the_gpu_schedule_takes_a_misaligned_buffer),
        adopting_test(invalid_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, set_up_frames, tear_down_frames);
}

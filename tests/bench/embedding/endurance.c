// 100,000 frames through each execution interface. Fails if memory grows after the first tenth.
#include "runtime/context.h"
#include "support/frames.h"
#include "timing.h"

#include <pthread.h>
#include <unistd.h>
#include <weft/opencl.h>

enum { FRAMES = 100000, MAX_GROWTH_KIB = 1024 }; // a leak of 12 bytes a frame exceeds it

static test_frame frames[WEFT_DEFAULT_QUEUE_CAPACITY + 1];
static weft_frame_queue *queue;
static weft_context *adopted_context;
static cl_command_queue application_queue;
static cl_mem buffer;

static long read_resident_kib(void) {
    char line[128] = "", *second;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || !fgets(line, sizeof line, file))
        exit(1);
    fclose(file);
    strtol(line, &second, 10);
    return strtol(second, nullptr, 10) * sysconf(_SC_PAGESIZE) / 1024;
}

static void run_frame(int frame_index) {
    (void)frame_index;
    exit_on_error(weft_frame_run(frames_context, frames_pipeline, &frames[0].frame, &error));
}

static void call_with_new_param(int frame_index) {
    exit_on_error(frame_run_step(frames_context, 1 + frame_index % 50, &error));
}

static void *run_frame_thread(void *unused) {
    run_frame(0);
    return unused;
}

static void call_on_new_thread(int frame_index) {
    (void)frame_index;
    pthread_t thread;
    if (pthread_create(&thread, nullptr, run_frame_thread, nullptr) != 0 ||
        pthread_join(thread, nullptr) != 0)
        exit(1);
}

static void submit_frame(int frame_index) {
    exit_on_error(weft_frame_queue_submit(queue, frames_pipeline,
                                          &frames[frame_index % WEFT_ARRAY_LENGTH(frames)].frame,
                                          nullptr, nullptr, nullptr, &error));
    if (frame_index % 1000 == 999)
        exit_on_error(weft_frame_queue_finish(queue, &error));
}

// The application waits on its own queue, and never calls weft_cl_finish.
static void enqueue_frame(int frame_index) {
    weft_cl_pixels shared_pixels = {.memory = buffer,
                                    .width = FRAME_WIDTH,
                                    .height = FRAME_HEIGHT,
                                    .format = frames[0].input.pixels.format};
    weft_cl_frame frame = {sizeof frame, &shared_pixels, 1, &shared_pixels, .output_count = 1};
    exit_on_error(weft_cl_enqueue(adopted_context, frames_pipeline, &frame, nullptr, &error));
    if (frame_index % 10 == 9)
        clFinish(application_queue);
}

static bool check_memory_growth(const char *name, void (*step)(int frame_index)) {
    long initial_kib = 0;
    for (int frame_index = 0; frame_index < FRAMES; frame_index++) {
        step(frame_index);
        if (frame_index == FRAMES / 10)
            initial_kib = read_resident_kib();
    }
    long final_kib = read_resident_kib();
    printf("%-24s %7ld KiB after %d frames, %+5ld KiB after %d\n", name, initial_kib, FRAMES / 10,
           final_kib - initial_kib, FRAMES);
    return final_kib - initial_kib <= MAX_GROWTH_KIB;
}

int main(void) {
    set_up_frames(nullptr);
    for (int i = 0; i < WEFT_ARRAY_LENGTH(frames); i++)
        frame_init(&frames[i], i);
    const weft_device *device = frames_context->devices[0];
    application_queue = clCreateCommandQueue(device->context, device->id, 0, nullptr);
    buffer = clCreateBuffer(device->context, CL_MEM_COPY_HOST_PTR, FRAME_BYTES, frames[0].before,
                            nullptr);
    exit_on_error(weft_context_adopt(application_queue, nullptr, &adopted_context, &error));
    exit_on_error(weft_frame_queue_create(frames_context, nullptr, &queue, &error));

    bool is_bounded = check_memory_growth("calls", run_frame);
    is_bounded &= check_memory_growth("a new param for each", call_with_new_param);
    is_bounded &= check_memory_growth("a new thread for each", call_on_new_thread);
    is_bounded &= check_memory_growth("a frame queue", submit_frame);
    is_bounded &= check_memory_growth("an adopted queue", enqueue_frame);

    weft_frame_queue_destroy(queue);
    weft_context_destroy(adopted_context);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(application_queue);
    tear_down_frames(nullptr);
    return !is_bounded || !frame_has_step(&frames[0], FRAME_STEP);
}

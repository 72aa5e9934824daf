// bench.stream [CHAIN]: a stream of 4K frames through a frame queue, beside the rate at which the
// device copies pinned frames with no kernel between. The chain must keep the frames' size.
#include "runtime/context.h"
#include "runtime/memory.h"
#include "timing.h"

#include <math.h>
#include <string.h>

enum {
    SLOTS = WEFT_DEFAULT_QUEUE_CAPACITY + 1,
    FRAMES = 120,
    ROUNDS = 3,
    UPLOAD = 0,
    DOWNLOAD = 1
};

static weft_context *context;
static weft_pipeline *pipeline;
static weft_image *images[2][SLOTS];

static const weft_pixels *pixels(int direction, int frame) {
    return weft_image_pixels(images[direction][frame % SLOTS]);
}

// Each direction has a queue of its own.
static double time_copies(bool upload, bool download) {
    size_t size = get_byte_size(pixels(UPLOAD, 0));
    weft_queue *queues[2];
    weft_device_buffer buffers[2] = {{0}};
    for (int i = 0; i < 2; i++) {
        exit_on_error(weft_queue_create(context->devices[0], false, &queues[i], &error));
        exit_on_error(weft_device_buffer_copy(context->devices[0], &buffers[i],
                                              pixels(UPLOAD, 0)->data, size, &error));
    }
    double start = get_time_ms();
    for (int i = 0; i < FRAMES; i++) {
        if (upload)
            exit_on_error(weft_queue_write(queues[UPLOAD], buffers[UPLOAD].memory, 0,
                                           pixels(UPLOAD, i)->data, size, &error));
        if (download)
            exit_on_error(weft_queue_read(queues[DOWNLOAD], buffers[DOWNLOAD].memory, 0,
                                          pixels(DOWNLOAD, i)->data, size, &error));
        clFlush(weft_queue_get_handle(queues[UPLOAD]));
        clFlush(weft_queue_get_handle(queues[DOWNLOAD]));
    }
    exit_on_error(weft_queue_finish(queues[UPLOAD], &error));
    exit_on_error(weft_queue_finish(queues[DOWNLOAD], &error));
    double elapsed = get_time_ms() - start;
    for (int i = 0; i < 2; i++) {
        weft_device_buffer_free(&buffers[i]);
        weft_queue_destroy(queues[i]);
    }
    return elapsed / FRAMES;
}

static double time_frames(int capacity) {
    weft_frame_queue *queue;
    weft_frame_queue_options options = {.capacity = capacity};
    exit_on_error(weft_frame_queue_create(context, &options, &queue, &error));
    double start = get_time_ms();
    for (int i = 0; i < FRAMES; i++) {
        weft_named_pixels in = {.pixels = *pixels(UPLOAD, i)},
                          out = {.pixels = *pixels(DOWNLOAD, i)};
        weft_frame frame = {sizeof frame, &in, 1, &out, .output_count = 1};
        exit_on_error(
            weft_frame_queue_submit(queue, pipeline, &frame, nullptr, nullptr, nullptr, &error));
    }
    exit_on_error(weft_frame_queue_finish(queue, &error));
    double elapsed = get_time_ms() - start;
    weft_frame_queue_destroy(queue);
    return elapsed / FRAMES;
}

// Every input is the same, so every streamed output must be what a plain call gives.
static bool outputs_match(void) {
    weft_image *expected;
    weft_pixels shape = make_rgba_shape(3840, 2160);
    exit_on_error(weft_image_create(&shape, nullptr, &expected, &error));
    exit_on_error(
        weft_run(context, pipeline, pixels(UPLOAD, 0), weft_image_pixels(expected), &error));
    bool matches = true;
    for (int i = 0; i < SLOTS; i++)
        matches &= !memcmp(pixels(DOWNLOAD, i)->data, weft_image_pixels(expected)->data,
                           get_byte_size(&shape));
    weft_image_destroy(expected);
    return matches;
}

int main(int argc, char **argv) {
    static const char *const names[] = {"uploads alone", "downloads alone", "both at once",
                                        "one frame at a time", "frame queue"};
    const char *chain = argc > 1 ? argv[1] : "gaussian_blur sigma=2";
    exit_on_error(weft_pipeline_from_chain(chain, nullptr, &pipeline, &error));
    exit_on_error(weft_context_create(nullptr, &context, &error));
    weft_pixels shape = make_rgba_shape(3840, 2160);
    for (int i = 0; i < SLOTS; i++) {
        exit_on_error(weft_image_create_pinned(context, 0, &shape, &images[UPLOAD][i], &error));
        exit_on_error(weft_image_create_pinned(context, 0, &shape, &images[DOWNLOAD][i], &error));
        fill_opaque(pixels(UPLOAD, i));
    }
    double best[] = {INFINITY, INFINITY, INFINITY, INFINITY, INFINITY};
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < WEFT_ARRAY_LENGTH(best); i++)
            best[i] = fmin(best[i], i < 3 ? time_copies(i != 1, i != 0) : time_frames(i == 3));

    printf("%s, 3840x2160 rgba8, %s\n", context->devices[0]->name, chain);
    for (int i = 0; i < WEFT_ARRAY_LENGTH(best); i++)
        printf("%-20s %7.3f ms a frame %6.1f GB/s each way\n", names[i], best[i],
               (double)get_byte_size(&shape) / best[i] * 1e-6);
    printf("The queue has %.0f %% of the rate of both copies at once.\n", 100 * best[2] / best[4]);
    bool matches = outputs_match();
    if (!matches)
        fprintf(stderr, "The streamed frames are wrong.\n");
    for (int i = 0; i < 2 * SLOTS; i++)
        weft_image_destroy(images[i % 2][i / 2]);
    weft_context_destroy(context);
    weft_pipeline_destroy(pipeline);
    return !matches;
}

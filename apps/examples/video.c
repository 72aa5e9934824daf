// video WIDTH HEIGHT CHAIN: filters raw RGB frames from standard input to standard output.
// docs/embedding.md puts it between two ffmpeg pipes.
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <weft/weft.h>

// With one slot more than the queue holds, the next one to fill is always free.
enum { CAPACITY = 4, SLOTS = CAPACITY + 1 };

typedef struct player {
    weft_context *context;
    weft_pipeline *pipeline;
    weft_frame_queue *queue;
    weft_image *inputs[SLOTS], *outputs[SLOTS];
} player;

static size_t get_byte_count(const weft_pixels *pixels) {
    return pixels->stride * pixels->height;
}

static weft_status set_io_error(weft_error *error, const char *message) {
    snprintf(error->message, sizeof error->message, "%s", message);
    return WEFT_ERROR_IO;
}

static weft_status create_buffers_and_queue(player *self, int width, int height,
                                            weft_error *error) {
    weft_pixels in = {.width = width, .height = height, .format = {WEFT_ORDER_RGB, WEFT_UNORM8, 0}};
    weft_pixels out;
    weft_status status = weft_output_shape(self->pipeline, &in, &out, error);
    out.format = in.format;
    for (int i = 0; i < SLOTS && status == WEFT_OK; i++) {
        status = weft_image_create_pinned(self->context, 0, &in, &self->inputs[i], error);
        if (status == WEFT_OK)
            status = weft_image_create_pinned(self->context, 0, &out, &self->outputs[i], error);
    }
    weft_frame_queue_options options = {sizeof options, .capacity = CAPACITY};
    return status ? status : weft_frame_queue_create(self->context, &options, &self->queue, error);
}

static void write_frame(void *image, const weft_error *error) {
    const weft_pixels *pixels = weft_image_pixels(image);
    if (!error)
        fwrite(pixels->data, 1, get_byte_count(pixels), stdout);
}

static weft_status submit_frame(player *self, int slot, weft_error *error) {
    weft_named_pixels in = {.pixels = *weft_image_pixels(self->inputs[slot])};
    weft_named_pixels out = {.pixels = *weft_image_pixels(self->outputs[slot])};
    weft_frame frame = {sizeof frame, &in, 1, &out, .output_count = 1};
    return weft_frame_queue_submit(self->queue, self->pipeline, &frame, write_frame,
                                   self->outputs[slot], NULL, error);
}

static weft_status filter_frames(player *self, weft_error *error) {
    size_t bytes_read = 0;
    for (int slot = 0; !ferror(stdout); slot = (slot + 1) % SLOTS) {
        const weft_pixels *pixels = weft_image_pixels(self->inputs[slot]);
        bytes_read = fread(pixels->data, 1, get_byte_count(pixels), stdin);
        if (bytes_read < get_byte_count(pixels))
            break;
        if (submit_frame(self, slot, error) != WEFT_OK)
            return error->status;
    }
    if (weft_frame_queue_finish(self->queue, error) != WEFT_OK)
        return error->status;
    if (fflush(stdout) != 0 || ferror(stdout))
        return set_io_error(error, "cannot write the frames");
    return bytes_read > 0 || ferror(stdin) ? set_io_error(error, "the input ends inside a frame")
                                           : WEFT_OK;
}

// Returns 0, which the library rejects, unless `text` is a positive integer.
static int parse_dimension(const char *text) {
    char *end;
    long value = strtol(text, &end, 10);
    return *end || value < 0 || value > INT_MAX ? 0 : (int)value;
}

int main(int argc, char **argv) {
    player self = {0};
    weft_error error = {WEFT_ERROR_USAGE, "usage: video WIDTH HEIGHT CHAIN"};
    bool failed = argc != 4 || weft_pipeline_from_chain(argv[3], NULL, &self.pipeline, &error) ||
                  weft_context_create(NULL, &self.context, &error) ||
                  create_buffers_and_queue(&self, parse_dimension(argv[1]),
                                           parse_dimension(argv[2]), &error) ||
                  filter_frames(&self, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    weft_frame_queue_destroy(self.queue);
    for (int i = 0; i < SLOTS; i++) {
        weft_image_destroy(self.inputs[i]);
        weft_image_destroy(self.outputs[i]);
    }
    weft_pipeline_destroy(self.pipeline);
    weft_context_destroy(self.context);
    return failed;
}

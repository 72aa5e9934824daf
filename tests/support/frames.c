#include "support/frames.h"

#include "support/device.h"
#include "support/pipelines.h"

weft_context *frames_context;
weft_pipeline *frames_pipeline;

int set_up_frames(void **) {
    frames_context = create_test_context(nullptr);
    frames_pipeline = pipeline_load(
        "{'params': {'step': 0.0392157}, 'nodes': [{'filter': 'linear', 'offset': '$step'}]}");
    return 0;
}

int tear_down_frames(void **) {
    weft_pipeline_destroy(frames_pipeline);
    weft_context_destroy(frames_context);
    return 0;
}

void frame_init(test_frame *frame, uint64_t seed) {
    weft_pixel_format rgb = {.order = WEFT_ORDER_RGB, .sample = WEFT_UNORM8};
    *frame = (test_frame){
        .input.pixels = {frame->before, 0, FRAME_WIDTH, FRAME_HEIGHT, rgb},
        .output.pixels = {frame->after, 0, FRAME_WIDTH, FRAME_HEIGHT, rgb},
        .frame = {sizeof(weft_frame), &frame->input, 1, &frame->output, .output_count = 1},
    };
    for (int i = 0; i < FRAME_BYTES; i++)
        frame->before[i] = next_random(&seed) % 200;
}

bool frame_has_step(const test_frame *frame, int step) {
    for (int i = 0; i < FRAME_BYTES; i++)
        if (frame->after[i] != frame->before[i] + step)
            return false;
    return true;
}

weft_status frame_run_step(weft_context *context, int step, weft_error *error) {
    test_frame frame;
    frame_init(&frame, step);
    weft_pipeline *variant;
    WEFT_TRY(weft_pipeline_with_number(frames_pipeline, "step", step / 255.0, &variant, error));
    weft_status status = weft_frame_run(context, variant, &frame.frame, error);
    weft_pipeline_destroy(variant);
    if (status == WEFT_OK && !frame_has_step(&frame, step))
        return weft_fail(error, WEFT_ERROR_IMAGE, "the frame did not rise by %d", step);
    return status;
}

// Small RGB frames of a known pattern, for a pipeline that adds a known step to them. Tests of the
// library share that one program. What returns a result here may be called from any thread.
#pragma once

#include "support/testing.h"

enum { FRAME_WIDTH = 37, FRAME_HEIGHT = 21, FRAME_BYTES = FRAME_WIDTH * FRAME_HEIGHT * 3 };

typedef struct test_frame {
    unsigned char before[FRAME_BYTES], after[FRAME_BYTES];
    weft_named_pixels input, output;
    weft_frame frame;
} test_frame;

// Set by set_up_frames. The pipeline adds 10 levels; its param "step" is 1 for 255 of them.
extern weft_context *frames_context;
extern weft_pipeline *frames_pipeline;
enum { FRAME_STEP = 10 };

// A cmocka setup and teardown for a group.
int set_up_frames(void **state);
int tear_down_frames(void **state);

// Fills `before` with levels under 200 that follow from `seed`, and `after` with zeros.
void frame_init(test_frame *frame, uint64_t seed);
bool frame_has_step(const test_frame *frame, int step);

// Runs a new frame with a pipeline that is made for `step`. A wrong result gives WEFT_ERROR_IMAGE.
weft_status frame_run_step(weft_context *context, int step, weft_error *error);

// Fails the test unless `call` returns `status`, with a message in `error` that holds `part`.
#define assert_fails(call, error, status_, part)                                                   \
    do {                                                                                           \
        assert_int_equal((call), (status_));                                                       \
        assert_int_equal((error).status, (status_));                                               \
        assert_contains((error).message, (part));                                                  \
    } while (0)

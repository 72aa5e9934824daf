// Runs pipelines on the device that WEFT_DEVICE names, and compares them with the references.
//
// Each program takes most of a second to compile, so by default a pipeline is tried in one pixel
// format. WEFT_TEST_DEPTH=full tries them all; WEFT_TEST_DEPTH=small keeps to sizes and passes that
// suit a simulator.
#pragma once

#include "reference/reference.h"
#include "support/testing.h"

// cmocka's group set-up and tear-down.
int harness_start(void **state);
int harness_stop(void **state);

// Whether WEFT_TEST_DEPTH is `depth`.
bool is_test_depth(const char *depth);

typedef struct harness_case {
    const char *text; // a chain, or JSON
    double tolerance; // as in a test_case
    int variant;      // selects the pixel format, in rotation, and seeds the image
    int orientation;  // of the stored source, as in EXIF
    bool fused_only;
    bool single_format;             // even with WEFT_TEST_DEPTH=full
    size_t persistent_memory_limit; // if set, the kernels may depend on the size
    const char *format;             // if set, the first to try
} harness_case;

// Checks both schedules: fused, unfused and in the smallest bands, at sizes from 1x1 across the
// vector and tile boundaries.
void harness_check(const harness_case *test);

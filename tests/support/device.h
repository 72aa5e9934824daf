// A context on the device that WEFT_DEVICE names, and a small program whose results are known.
#pragma once

#include "runtime/context.h"
#include "runtime/queue.h"
#include "support/testing.h"

// `cache_dir` is as in weft_context_options.
weft_context *create_test_context(const char *cache_dir);

// Runs a program that multiplies numbers by `factor`, which is part of its source. A run that
// succeeds with a wrong product gives WEFT_ERROR_IMAGE. Any thread may call this.
weft_status run_multiply_program(weft_device *device, int factor, weft_error *error);

// Runs that program in a new context, which must succeed, and gives the context's counts.
weft_program_counts run_multiply_in_new_context(const char *cache_dir, int factor);

#define assert_counts(counts, compiled_, cached_, rejected_)                                       \
    do {                                                                                           \
        weft_program_counts actual = (counts);                                                     \
        assert_int_equal(actual.compiled, (compiled_));                                            \
        assert_int_equal(actual.cached, (cached_));                                                \
        assert_int_equal(actual.rejected, (rejected_));                                            \
    } while (0)

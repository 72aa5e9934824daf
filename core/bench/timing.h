// Repeating a step, and summarizing its times.
#pragma once

#include "base/error.h"

#include <weft/bench.h>

typedef struct weft_timed_step {
    weft_status (*run)(void *user, weft_error *error);
    void *user;
    // Where the step stores `count` times that it measures itself, or nullptr to time it by the
    // wall clock.
    const double *measured_times;
    int count;
} weft_timed_step;

// Warms the step up, then runs it `runs` times or, if that is 0, for about `seconds`. Fills
// one entry of `times` for each measured time, or for the wall clock.
weft_status weft_time_step(const weft_timed_step *step, int runs, double seconds,
                           weft_bench_times *times, weft_error *error);

// Sorts `samples`, of which there is at least one.
weft_bench_times weft_summarize_times(double *samples, int count);

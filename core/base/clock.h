// The monotonic clock of benchmarks and traces.
#pragma once

#include <stdint.h>
#include <time.h>

static inline int64_t weft_clock_get_ns(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static inline double weft_clock_get_elapsed_ms(int64_t start) {
    return (double)(weft_clock_get_ns() - start) * 1e-6;
}

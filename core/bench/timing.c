#include "bench/timing.h"

#include "base/clock.h"

#include <stdlib.h>

enum { MIN_RUNS = 5, MAX_RUNS = 10000, WARM_UP_DIVISOR = 5 };

static int compare_times(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static double get_quantile(const double *sorted, int count, double fraction) {
    double position = fraction * (count - 1);
    int below = (int)position, above = weft_min(below + 1, count - 1);
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): `fraction` is from 0 to 1, and count > 0
    return sorted[below] + (position - below) * (sorted[above] - sorted[below]);
}

weft_bench_times weft_summarize_times(double *samples, int count) {
    qsort(samples, count, sizeof *samples, compare_times);
    return (weft_bench_times){count,
                              samples[0],
                              get_quantile(samples, count, 0.25),
                              get_quantile(samples, count, 0.5),
                              get_quantile(samples, count, 0.75),
                              samples[count - 1]};
}

// The first run builds kernels and faults pages in. The others bring clocks up to speed.
static weft_status run_warmup(const weft_timed_step *step, double seconds, weft_error *error) {
    WEFT_TRY(step->run(step->user, error));
    for (int64_t start = weft_clock_get_ns(); weft_clock_get_elapsed_ms(start) < seconds * 1e3;)
        WEFT_TRY(step->run(step->user, error));
    return WEFT_OK;
}

weft_status weft_time_step(const weft_timed_step *step, int runs, double seconds,
                           weft_bench_times *times, weft_error *error) {
    WEFT_TRY(run_warmup(step, seconds / WARM_UP_DIVISOR, error));
    int series_count = step->measured_times ? step->count : 1;
    size_t min_run_count = runs ? runs : MIN_RUNS, max_run_count = runs ? runs : MAX_RUNS,
           run_count = 0;
    double *samples = calloc(series_count * max_run_count + 1, sizeof *samples);
    if (!samples)
        return weft_fail_memory(error);
    weft_status status = WEFT_OK;
    for (int64_t start = weft_clock_get_ns(); status == WEFT_OK && run_count < max_run_count;
         run_count++) {
        if (run_count >= min_run_count && weft_clock_get_elapsed_ms(start) >= seconds * 1e3)
            break;
        int64_t run_start = weft_clock_get_ns();
        status = step->run(step->user, error);
        double wall_time = weft_clock_get_elapsed_ms(run_start);
        for (int i = 0; i < series_count; i++)
            samples[i * max_run_count + run_count] =
                step->measured_times ? step->measured_times[i] : wall_time;
    }
    for (int i = 0; status == WEFT_OK && i < series_count; i++)
        times[i] = weft_summarize_times(samples + i * max_run_count, (int)run_count);
    free(samples);
    return status;
}

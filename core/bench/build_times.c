// Times building a pipeline's kernels, on a second handle for the device that has no programs in
// memory and a cache directory of its own.
#include "base/clock.h"
#include "base/options.h"
#include "base/pixel_format.h"
#include "bench/benchmark.h"
#include "plan/bands.h"
#include "runtime/context.h"
#include "runtime/device_open.h"
#include "runtime/runner_state.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

typedef struct build_timer {
    const weft_benchmark *benchmark;
    const weft_device *device;
    weft_arena arena;
    weft_context owner;
    char salt[96];
} build_timer;

// A driver may compile at the first launch, so the build lasts until one row is done. Computing
// that row a second time tells how much of this was filtering.
static weft_status time_first_row(build_timer *self, weft_runner *runner, double *milliseconds,
                                  weft_error *error) {
    const weft_graph *graph = self->benchmark->graph;
    weft_pixels sources[WEFT_MAX_SOURCES], rows[WEFT_MAX_OUTPUTS];
    int64_t start = weft_clock_get_ns();
    WEFT_TRY(weft_benchmark_prepare(self->benchmark, runner, rows, error));
    for (int i = 0; i < graph->source_count; i++)
        sources[i] = self->benchmark->input;
    for (int i = 0; i < graph->output_count; i++) {
        rows[i].height = 1;
        rows[i].data = weft_arena_alloc(&self->arena, weft_pixels_get_row_size(&rows[i]), 1);
        if (!rows[i].data)
            return weft_fail_memory(error);
    }
    weft_execution *execution = weft_runner_get_execution(runner);
    int count =
        weft_plan_get_max_band_count(&execution->plan); // the last band has one row of everything
    weft_execution_select_band(execution, (weft_band){.index = count - 1, .count = count});
    WEFT_TRY(weft_runner_run_rows(runner, sources, rows, error));
    double first = weft_clock_get_elapsed_ms(start);
    start = weft_clock_get_ns();
    WEFT_TRY(weft_runner_run_rows(runner, sources, rows, error));
    double second = weft_clock_get_elapsed_ms(start);
    *milliseconds = first > second ? first - second : 0;
    return WEFT_OK;
}

static weft_status time_build(build_timer *self, double *milliseconds, weft_error *error) {
    const weft_device *device = self->device;
    weft_device *cold_device = nullptr;
    weft_runner *runner = nullptr;
    WEFT_TRY(weft_device_open(&self->owner, device->id, device->info, device->context, &cold_device,
                              error));
    cold_device->salt = self->salt;
    weft_status status = weft_runner_create(cold_device, &runner, error);
    if (status == WEFT_OK)
        status = time_first_row(self, runner, milliseconds, error);
    weft_runner_destroy(runner);
    weft_device_close(cold_device);
    return status;
}

weft_status weft_benchmark_time_builds(const weft_benchmark *benchmark, const weft_device *device,
                                       weft_bench_result *result, weft_error *error) {
    build_timer self = {benchmark, device, .owner = {.schedule = device->owner->schedule}};
    // A comment or a macro would not do: drivers also cache by what the front end produces from a
    // source.
    snprintf(self.salt, sizeof self.salt, "\nconstant long weft_cold_build[] = {%d, %lld, %lld};\n",
             (int)getpid(), (long long)time(nullptr), (long long)weft_clock_get_ns());
    const char *parent = weft_getenv_nonempty("TMPDIR") ? weft_getenv_nonempty("TMPDIR") : "/tmp";
    char directory[PATH_MAX];
    snprintf(directory, sizeof directory, "%s/weft-bench-XXXXXX", parent);
    if (!mkdtemp(directory))
        return weft_fail(error, WEFT_ERROR_IO,
                         "cannot create a directory in %s to time the build: %s", parent,
                         strerror(errno));
    weft_status status =
        weft_program_cache_init(&self.owner.program_cache, directory, UINT32_MAX, error);
    if (status == WEFT_OK)
        status = time_build(&self, &result->cold_build, error);
    int compiled = self.owner.compiled;
    if (status == WEFT_OK)
        status = time_build(&self, &result->cached_build, error);
    if (self.owner.compiled != compiled) // the driver gives no binaries, or rejects its own
        result->cached_build = 0;
    (void)weft_program_cache_trim(&self.owner.program_cache, 0, &(weft_program_cache_usage){0},
                                  nullptr);
    rmdir(directory);
    weft_arena_free(&self.arena);
    return status;
}

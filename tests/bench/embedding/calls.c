// A call from host pixels to host pixels, beside the same graph's run_ms and beside OpenCV.
#include "api/pipeline.h"
#include "opencv_calls.h"
#include "runtime/context.h"
#include "runtime/runner.h"
#include "support/pipelines.h"
#include "timing.h"

enum { ROUNDS = 5, MAX_RUNS = 400 };

typedef enum call_method { RUN_MS, CALL, NEW_PARAM, OPENCV, METHOD_COUNT } call_method;

typedef struct job {
    const char *name, *json;
    double value; // of the param "k"
    double sigma;
} job;

static const job jobs[] = {
    {"linear", "{'params': {'k': 1.2}, 'nodes': [{'filter': 'linear', 'gain': '$k'}]}", 1.2, 0},
    {"blur", "{'params': {'k': 2}, 'nodes': [{'filter': 'gaussian_blur', 'sigma': '$k'}]}", 2, 2},
};

typedef struct bench {
    weft_context *context;
    weft_runner *runner;
    const job *job;
    weft_pipeline *pipeline;
    weft_pixels input, output;
    int param_change_count;
} bench;

static void run_with_new_param(bench *self) {
    weft_pipeline *updated;
    exit_on_error(weft_pipeline_with_number(self->pipeline, "k",
                                            self->job->value - ++self->param_change_count * 1e-6,
                                            &updated, &error));
    exit_on_error(weft_run(self->context, updated, &self->input, &self->output, &error));
    weft_pipeline_destroy(updated);
}

static double time_once(bench *self, call_method method) {
    double start = get_time_ms();
    if (method == RUN_MS)
        exit_on_error(weft_runner_compute(self->runner, &error));
    if (method == CALL)
        exit_on_error(weft_run(self->context, self->pipeline, &self->input, &self->output, &error));
    if (method == NEW_PARAM)
        run_with_new_param(self);
#ifdef WITH_OPENCV
    if (method == OPENCV)
        opencv_call(&self->input, &self->output, self->job->sigma);
#endif
    return get_time_ms() - start;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The methods are interleaved, so that system noise affects them equally.
static void measure_medians(bench *self, double medians[METHOD_COUNT]) {
    static double times[METHOD_COUNT][ROUNDS * MAX_RUNS];
    int runs = weft_clamp((int)(200e6 / (double)get_byte_size(&self->input)), 1, MAX_RUNS);
    for (int round = 0; round < ROUNDS; round++)
        for (call_method method = 0; method < METHOD_COUNT; method++) {
            time_once(self, method);
            for (int i = 0; i < runs; i++)
                times[method][round * runs + i] = time_once(self, method);
        }
    for (call_method method = 0; method < METHOD_COUNT; method++) {
        qsort(times[method], (size_t)ROUNDS * runs, sizeof(double), compare_doubles);
        medians[method] = times[method][ROUNDS * runs / 2];
    }
}

static void print_results(bench *self, int width, int height) {
    weft_pixels shape = self->input = self->output = make_rgba_shape(width, height);
    self->input.data = malloc(get_byte_size(&shape));
    self->output.data = malloc(get_byte_size(&shape));
    fill_opaque(&self->input);
    weft_request request = {.sources = {{width, height, .format = shape.format}}};
    exit_on_error(
        weft_runner_prepare(self->runner, self->pipeline->graph, &request, &shape, &error));
    exit_on_error(weft_runner_upload(self->runner, &self->input, &error));
    double ms[METHOD_COUNT];
    measure_medians(self, ms);
    printf("%-7s %4dx%-4d %8.3f %8.3f %+6.0f %% %10.3f", self->job->name, width, height, ms[RUN_MS],
           ms[CALL], 100 * (ms[CALL] / ms[RUN_MS] - 1), ms[NEW_PARAM]);
#ifdef WITH_OPENCV
    printf(" %8.3f", ms[OPENCV]);
#endif
    printf("\n");
    free(self->input.data);
    free(self->output.data);
}

int main(void) {
#ifdef WITH_OPENCV
    setenv("OCL_ICD_VENDORS", "/etc/OpenCL/vendors", 0); // the peers' prefix has its own loader
#endif
    bench self = {0};
    exit_on_error(weft_context_create(nullptr, &self.context, &error));
    exit_on_error(weft_runner_create(self.context->devices[0], &self.runner, &error));
    printf("%s, rgba8, median ms\n%26s %8s %8s %10s %8s\n", self.context->devices[0]->name,
           "run_ms", "call", "over", "new param", "OpenCV");
    for (self.job = jobs; self.job < jobs + WEFT_ARRAY_LENGTH(jobs); self.job++) {
        self.pipeline = pipeline_load(self.job->json);
        print_results(&self, 64, 64);
        print_results(&self, 1920, 1080);
        print_results(&self, 3840, 2160);
        weft_pipeline_destroy(self.pipeline);
    }
    weft_runner_destroy(self.runner);
    weft_context_destroy(self.context);
    return 0;
}

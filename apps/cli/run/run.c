// weft run: a pipeline over files and directories.
#include "run_monitor.h"
#include "run_options.h"
#include "run_results.h"
#include "run_trace.h"

#include <unistd.h>

// Drivers take up to a quarter of a second to start, so the inputs are listed meanwhile. The driver
// gets the main thread, as its compiler gives the thread that starts it a signal stack for good.
typedef struct batch_planner {
    const weft_pipeline *pipeline;
    const weft_batch_options *options;
    weft_batch *batch; // nullptr after a failure
    weft_error error;
} batch_planner;

static void *create_batch(void *argument) {
    batch_planner *plan = argument;
    (void)weft_batch_create(plan->pipeline, plan->options, &plan->batch, &plan->error);
    return nullptr;
}

static void close_abandoned_results(void *results, const weft_batch *batch) {
    run_results_close(results, weft_batch_get_progress(batch), CLI_EXIT_INTERRUPTED);
}

static int execute_batch(const cli_args *args, weft_batch *batch, weft_context *context,
                         run_monitor *monitor, run_trace *trace) {
    if (!run_trace_open(trace, args))
        return CLI_EXIT_USAGE;
    run_results results;
    int status = run_results_open(&results, args, monitor, context);
    if (status != CLI_EXIT_OK)
        return status;
    weft_error error;
    run_monitor_set_batch(monitor, batch, close_abandoned_results, &results);
    weft_status batch_status =
        context ? weft_batch_run(batch, context, run_results_add, &results, &error)
                : weft_batch_dry_run(batch, run_results_add, &results, &error);
    run_monitor_set_batch(monitor, nullptr, nullptr, nullptr);
    if (batch_status != WEFT_OK)
        status = batch_status == WEFT_ERROR_CANCELLED ? CLI_EXIT_INTERRUPTED : cli_fail(&error);
    return run_results_close(&results, weft_batch_get_progress(batch), status);
}

static int plan_and_execute(const cli_args *args, const weft_pipeline *pipeline,
                            weft_batch_options options, run_monitor *monitor) {
    run_trace trace = {0};
    options.trace = cli_has_option(args, "trace") ? run_trace_add : nullptr;
    options.trace_user = &trace;
    batch_planner plan = {.pipeline = pipeline, .options = &options};
    pthread_t planner;
    if (pthread_create(&planner, nullptr, create_batch, &plan) != 0)
        return cli_fail_memory();
    weft_context_options devices = {.struct_size = sizeof devices,
                                    .device = cli_get_value(args, "device"),
                                    .log = run_monitor_log,
                                    .log_user = monitor};
    weft_context *context = nullptr;
    weft_error error;
    bool ready = cli_has_option(args, "dry-run") ||
                 weft_context_create(&devices, &context, &error) == WEFT_OK;
    pthread_join(planner, nullptr);

    int status = plan.batch && ready ? execute_batch(args, plan.batch, context, monitor, &trace)
                                     : cli_fail(plan.batch ? &error : &plan.error);
    if (!run_trace_close(&trace, args) && status == CLI_EXIT_OK)
        status = CLI_EXIT_FAILED;
    weft_batch_destroy(plan.batch);
    weft_context_destroy(context);
    return status;
}

static int run_batch_command(const cli_args *args) {
    run_settings settings;
    weft_pipeline *pipeline = nullptr;
    run_monitor monitor;
    int status = run_settings_read(args, &settings);
    if (status == CLI_EXIT_OK)
        status = run_trace_check(args);
    if (status == CLI_EXIT_OK)
        status = cli_load_pipeline(args, &pipeline);
    bool shows_bar =
        isatty(STDERR_FILENO) && !cli_has_option(args, "quiet") && !cli_has_option(args, "dry-run");
    if (status == CLI_EXIT_OK)
        status = run_monitor_start(&monitor, shows_bar);
    if (status == CLI_EXIT_OK) {
        status = plan_and_execute(args, pipeline, settings.batch, &monitor);
        run_monitor_stop(&monitor);
    }
    weft_pipeline_destroy(pipeline);
    run_settings_free(&settings);
    return status;
}

static const cli_example examples[] = {
    {"weft run web photos -o site/img", "a directory, with its tree mirrored"},
    {"weft run -e 'resize width=800 | unsharp' a.jpg -o a.webp", "one file, to another format"},
    {"weft run web photos -o site/img --resume", "only what is new or has changed"},
    {"weft run enhance scans --in-place --dry-run", "see which files would be replaced"},
    {0},
};

const cli_command cli_run_command = {
    .name = "run",
    .operands = "PIPELINE INPUT... -o OUT",
    .summary = "apply a pipeline to files and directories",
    .description =
        "PIPELINE is a JSON file, a shipped pipeline's name, or -e CHAIN. An INPUT is a file, a "
        "directory, whose tree is mirrored under OUT, or - for standard input. OUT is a directory; "
        "for one input file it may also be a file with an image extension, or -.\n"
        "Nothing is replaced without an option, and no output appears until it is complete. A file "
        "that fails is named at the end, and the rest go on.\n"
        "--in-place fails a file if the output would lack some of its content, such as a video or "
        "a layer. --allow-loss permits that.\n"
        "The exit status is 0 if all is done, 1 if some files failed, 2 for wrong usage or a wrong "
        "pipeline, and 3 if there is no usable device.",
    .options = run_options,
    .examples = examples,
    .takes_pipeline = true,
    .max_operands = -1,
    .run = run_batch_command,
};

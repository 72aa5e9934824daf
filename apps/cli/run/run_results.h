// The output of weft run for each file and for the batch: the report, the dry run's list, the
// summary.
#pragma once

#include "../args.h"
#include "run_monitor.h"

typedef struct run_results {
    const cli_args *args;
    run_monitor *monitor;
    const weft_context *context; // nullptr in a dry run
    FILE *report;                // or nullptr
    FILE *failures;              // the lines that precede the summary, in `failure_text`
    char *failure_text;
    size_t failure_size;
    size_t up_to_date_count; // skipped inputs whose outputs are up to date
    size_t lossy_count;      // inputs with content that an output lacks
} run_results;

// Returns an exit status, after printing any error. On success, call run_results_close.
int run_results_open(run_results *results, const cli_args *args, run_monitor *monitor,
                     const weft_context *context);

// A weft_batch_callback whose `user` is the results.
void run_results_add(void *user, const weft_batch_result *result);

// Ends the report and prints the summary. Takes the exit status of
// the batch as a whole, and returns that of the command.
int run_results_close(run_results *results, weft_batch_progress progress, int status);

// The file of --report, in JSON Lines: one line for each input as it ends, then a summary.
#pragma once

#include "../args.h"
#include "../output.h"

typedef struct run_totals {
    weft_batch_progress progress;
    size_t remaining, lossy_count;
    double seconds;
    const weft_context *context; // nullptr in a dry run
} run_totals;

// Prints the error if it returns nullptr.
FILE *run_report_open(const cli_args *args);

void run_report_add(FILE *report, const weft_batch_result *result);

// Prints an error if any of the report could not be written.
bool run_report_close(const cli_args *args, FILE *report, run_totals totals);

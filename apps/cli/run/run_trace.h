// The file of --trace, in Chrome's Trace Event Format. Spans are written as they end.
#pragma once

#include "../report_file.h"

typedef struct run_trace {
    FILE *file; // nullptr without --trace
    int64_t start_ns;
    int worker_count;
} run_trace;

// Returns an exit status, after printing any error. Changes nothing.
int run_trace_check(const cli_args *args);

// Each does nothing without --trace, and prints the error if it returns false.
bool run_trace_open(run_trace *trace, const cli_args *args);
bool run_trace_close(run_trace *trace, const cli_args *args);

// A weft_trace_callback, for an open run_trace.
void run_trace_add(void *user, const weft_trace_span *span);

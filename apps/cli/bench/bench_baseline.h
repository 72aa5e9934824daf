// Comparing a benchmark with the JSON of an earlier one.
#pragma once

#include "bench_results.h"

typedef struct bench_baseline {
    cJSON *document;  // nullptr without --baseline; the caller deletes it
    double tolerance; // the fraction by which times may drift
} bench_baseline;

// Returns an exit status, after printing any error.
int bench_baseline_read(const cli_args *args, bench_baseline *baseline);

// Gives the entry its verdict, if the baseline has the same case on the same device.
void bench_baseline_compare(const bench_baseline *baseline, bench_entry *entry);

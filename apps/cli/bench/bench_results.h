// The results of `weft bench`, and their output formats.
#pragma once

#include "../output.h"
#include "bench_cases.h"

typedef enum bench_verdict {
    BENCH_NO_BASELINE,
    BENCH_SAME, // within noise
    BENCH_FASTER,
    BENCH_SLOWER,
} bench_verdict;

// One case on one device.
typedef struct bench_entry {
    const bench_target *target;
    const weft_bench_options *image;
    const weft_bench_result *result;
    double copy_rate; // the device's, in bytes per second; 0 if unknown
    bench_verdict verdict;
    double old_median, change; // the change is a fraction of the old median
} bench_entry;

typedef struct bench_results {
    bench_entry *entries; // by case, then by device
    int count, device_count;
} bench_results;

static inline double bench_get_spread(weft_bench_times times) {
    return (times.upper_quartile - times.lower_quartile) / times.median;
}

// One timed step. Rates that do not apply are 0.
typedef struct bench_step {
    const char *kind;   // "run", "build_cold", "build_cached", "decode", "upload", "kernel", ...
    const char *kernel; // its name, if it is one
    weft_bench_times times;
    double spread; // the interquartile range as a fraction of the median
    double megapixels_per_second, gigabytes_per_second, copy_fraction;
} bench_step;

// Gives the next step that was measured: the run, then the others in execution order.
// `*step_index` starts at 0. Returns false after the last.
bool bench_get_next_step(const bench_entry *entry, int *step_index, bench_step *step);
bench_step bench_get_run_step(const bench_entry *entry);

// Such as "gaussian_blur sigma=2, 4000x3000 rgb8", and "kernel soft + glow". Both hold users' text.
cli_string bench_format_case_label(const bench_entry *entry);
cli_string bench_format_step_label(const bench_step *step);
cli_string bench_format_device_label(const bench_entry *entry);

static inline const char *bench_get_schedule_name(const weft_bench_result *result) {
    return result->schedule == WEFT_SCHEDULE_GPU ? "gpu" : "cpu";
}

// Three or more significant digits, and no exponent; empty for 0.
cli_string bench_format_metric(double value);

// How the entry compares with the baseline and with the first device; may be empty.
cli_string bench_format_comparison(const bench_entry *entry);
const char *bench_get_verdict_name(bench_verdict verdict);

static inline bool bench_has_mismatch(const weft_bench_result *result) {
    return result->compared_with && !result->difference.agrees;
}

// The cells of a step's row, as the table and the page show them.
enum { BENCH_COLUMN_COUNT = 6 };
extern const char *const bench_headings[BENCH_COLUMN_COUNT];
cli_string bench_format_cell(const bench_step *step, int column);

void bench_print_table(const bench_results *results);
void bench_print_csv(const bench_results *results);
int bench_print_json(const bench_results *results);

// The file of --html. Each prints the error if it returns false.
bool bench_check_html_path(const cli_args *args);
bool bench_write_html(const cli_args *args, const bench_results *results);

// The members by which a result is recognised in a baseline (bench_json.c).
cJSON *bench_create_identity(const bench_entry *entry);

#include "bench_results.h"

#include <math.h>
#include <string.h>

const char *const bench_headings[BENCH_COLUMN_COUNT] = {"median ms", "min ms", "spread",
                                                        "MP/s",      "GB/s",   "of copy"};

static bench_step make_step(const bench_entry *entry, const char *kind, weft_bench_times times,
                            uint64_t bytes) {
    bench_step step = {kind, .times = times};
    if (times.median <= 0)
        return step;
    double rate = 1e3 * (double)bytes / times.median;
    step.spread = bench_get_spread(times);
    step.gigabytes_per_second = rate / 1e9;
    step.copy_fraction = entry->copy_rate > 0 ? rate / entry->copy_rate : 0;
    return step;
}

bench_step bench_get_run_step(const bench_entry *entry) {
    const weft_bench_result *result = entry->result;
    bench_step step = make_step(entry, "run", result->run, result->bytes);
    step.megapixels_per_second = 1e-3 * result->width * result->height / result->run.median;
    return step;
}

static weft_bench_times make_single_sample(double time) {
    return (weft_bench_times){time > 0, time, time, time, time, time};
}

static bench_step get_step(const bench_entry *entry, int step_index) {
    const weft_bench_result *result = entry->result;
    const bench_step before[] = {
        bench_get_run_step(entry),
        make_step(entry, "build_cold", make_single_sample(result->cold_build), 0),
        make_step(entry, "build_cached", make_single_sample(result->cached_build), 0),
        make_step(entry, "decode", result->decode, 0),
        make_step(entry, "upload", result->upload, 0)};
    const bench_step after[] = {make_step(entry, "download", result->download, 0),
                                make_step(entry, "encode", result->encode, 0),
                                {0}};
    int index = step_index - (int)(sizeof before / sizeof *before);
    if (index < 0)
        return before[step_index];
    if (index >= result->kernel_count)
        return after[index - result->kernel_count];
    const weft_bench_kernel *kernel = &result->kernels[index];
    bench_step step = make_step(entry, "kernel", kernel->times, kernel->bytes);
    step.kernel = kernel->name;
    return step;
}

bool bench_get_next_step(const bench_entry *entry, int *step_index, bench_step *step) {
    if (entry->result->failure)
        return false;
    do
        *step = get_step(entry, (*step_index)++);
    while (step->kind && !step->times.count);
    return step->kind;
}

cli_string bench_format_case_label(const bench_entry *entry) {
    const bench_target *target = entry->target;
    const char *file = entry->image->file;
    char format[WEFT_FORMAT_NAME_SIZE];
    cli_string label;
    snprintf(label.text, sizeof label.text, "%.160s%s%.160s, %.100s%s%dx%d %s", target->name,
             *target->settings ? " " : "", target->settings, file ? basename(file) : "",
             file ? " " : "", entry->result->width, entry->result->height,
             weft_pixel_format_name(entry->result->format, format));
    return label;
}

cli_string bench_format_step_label(const bench_step *step) {
    cli_string label;
    snprintf(label.text, sizeof label.text, "%s%s%s", step->kind, step->kernel ? " " : "",
             step->kernel ? step->kernel : "");
    char *separator = step->kernel ? nullptr : strchr(label.text, '_');
    if (separator)
        *separator = ' ';
    return label;
}

cli_string bench_format_device_label(const bench_entry *entry) {
    const weft_device_info *device = entry->result->device;
    cli_string label;
    snprintf(label.text, sizeof label.text, "Device %d: %.200s, %s schedule, copies %.1f GB/s",
             device->index, device->name, bench_get_schedule_name(entry->result),
             entry->copy_rate / 1e9);
    return label;
}

cli_string bench_format_metric(double value) {
    cli_string metric = {0};
    int decimals = 0;
    while (decimals < 4 && value * pow(10, decimals) < 99.95)
        decimals++;
    if (value > 0)
        snprintf(metric.text, sizeof metric.text, "%.*f", decimals, value);
    return metric;
}

static cli_string format_percentage(bool applies, double fraction) {
    cli_string metric = {0};
    if (applies)
        snprintf(metric.text, sizeof metric.text, "%.1f%%", 100 * fraction);
    return metric;
}

cli_string bench_format_cell(const bench_step *step, int column) {
    bool repeated = step->times.count > 1;
    const cli_string cells[BENCH_COLUMN_COUNT] = {
        bench_format_metric(step->times.median),
        bench_format_metric(repeated ? step->times.min : 0),
        format_percentage(repeated, step->spread),
        bench_format_metric(step->megapixels_per_second),
        bench_format_metric(step->gigabytes_per_second),
        format_percentage(step->copy_fraction > 0, step->copy_fraction)};
    return cells[column];
}

const char *bench_get_verdict_name(bench_verdict verdict) {
    static const char *const names[] = {"", "same", "faster", "slower"};
    return names[verdict];
}

cli_string bench_format_comparison(const bench_entry *entry) {
    const weft_bench_result *result = entry->result;
    char change[64] = "", agreement[128] = "";
    if (entry->verdict != BENCH_NO_BASELINE)
        snprintf(change, sizeof change, "%+.1f%% %s", 100 * entry->change,
                 entry->verdict == BENCH_SAME ? "within noise"
                                              : bench_get_verdict_name(entry->verdict));
    if (bench_has_mismatch(result))
        snprintf(agreement, sizeof agreement, "DIFFERS from device %d in %.1f%% of samples",
                 result->compared_with->index, 100 * result->difference.outliers);
    else if (result->compared_with)
        snprintf(agreement, sizeof agreement, "agrees with device %d",
                 result->compared_with->index);
    cli_string comparison;
    snprintf(comparison.text, sizeof comparison.text, "%s%s%s", change,
             *change && *agreement ? "; " : "", agreement);
    return comparison;
}

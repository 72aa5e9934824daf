// A benchmark's results as JSON, which is also what a baseline is.
#include "bench_results.h"

#include <math.h>
#include <string.h>

// Later digits would be noise.
static void add_metric(cJSON *object, const char *key, double value) {
    cJSON_AddNumberToObject(object, key, round(value * 1e6) / 1e6);
}

static void add_times(cJSON *object, const char *key, const bench_step *step) {
    cJSON *times = cJSON_AddObjectToObject(object, key);
    add_metric(times, "median", step->times.median);
    add_metric(times, "min", step->times.min);
    add_metric(times, "max", step->times.max);
    add_metric(times, "lower_quartile", step->times.lower_quartile);
    add_metric(times, "upper_quartile", step->times.upper_quartile);
    add_metric(times, "spread", step->spread);
    add_metric(times, "runs", step->times.count);
}

static void add_step(cJSON *object, cJSON *kernels, const bench_step *step) {
    char key[32] = "ms";
    if (step->kernel) {
        cJSON_AddItemToArray(kernels, object = cJSON_CreateObject());
        cli_json_add_text(object, "name", step->kernel);
    } else {
        snprintf(key, sizeof key, "%s_ms", step->kind);
    }
    add_times(object, key, step);
    if (step->megapixels_per_second > 0)
        add_metric(object, "megapixels_per_s", step->megapixels_per_second);
    if (step->gigabytes_per_second > 0)
        add_metric(object, "gb_per_s", step->gigabytes_per_second);
    if (step->copy_fraction > 0)
        add_metric(object, "copy_share", step->copy_fraction);
}

cJSON *bench_create_identity(const bench_entry *entry) {
    const weft_bench_result *result = entry->result;
    char format[WEFT_FORMAT_NAME_SIZE];
    cJSON *object = cJSON_CreateObject();
    cli_json_add_text(object, "device", result->device->name);
    cJSON_AddStringToObject(object, "schedule", bench_get_schedule_name(result));
    cli_json_add_text(object, "pipeline", entry->target->name);
    cli_json_add_text(object, "settings", entry->target->settings);
    cli_json_add_text(object, "input", entry->image->file ? entry->image->file : "");
    cJSON_AddNumberToObject(object, "width", result->width);
    cJSON_AddNumberToObject(object, "height", result->height);
    cJSON_AddStringToObject(object, "pixel_format", weft_pixel_format_name(result->format, format));
    cJSON_AddBoolToObject(object, "exact", entry->image->exact);
    return object;
}

static void add_comparisons(cJSON *object, const bench_entry *entry) {
    const weft_bench_result *result = entry->result;
    if (result->compared_with) {
        cJSON *agreement = cJSON_AddObjectToObject(object, "agreement");
        cJSON_AddNumberToObject(agreement, "device_index", result->compared_with->index);
        cJSON_AddBoolToObject(agreement, "agrees", result->difference.agrees);
        add_metric(agreement, "largest_difference", result->difference.largest);
        add_metric(agreement, "outliers", result->difference.outliers);
    }
    if (entry->verdict != BENCH_NO_BASELINE) {
        cJSON *baseline = cJSON_AddObjectToObject(object, "baseline");
        add_metric(baseline, "median", entry->old_median);
        add_metric(baseline, "change", entry->change);
        cJSON_AddStringToObject(baseline, "verdict", bench_get_verdict_name(entry->verdict));
    }
}

static cJSON *create_entry_json(const bench_entry *entry) {
    const weft_bench_result *result = entry->result;
    cJSON *object = bench_create_identity(entry);
    cJSON_AddNumberToObject(object, "device_index", result->device->index);
    cli_json_add_text(object, "driver", result->device->driver_version);
    if (result->failure) {
        cli_json_add_text(object, "error", result->failure->message);
        return object;
    }
    add_metric(object, "copy_gb_per_s", entry->copy_rate / 1e9);
    cJSON_AddNumberToObject(object, "bytes", (double)result->bytes);
    cJSON *kernels = cJSON_CreateArray();
    bench_step step;
    for (int step_index = 0; bench_get_next_step(entry, &step_index, &step);)
        add_step(object, kernels, &step);
    cJSON_AddItemToObject(object, "kernels", kernels);
    add_comparisons(object, entry);
    return object;
}

int bench_print_json(const bench_results *results) {
    cJSON *document = cJSON_CreateObject();
    cJSON_AddStringToObject(document, "weft", weft_version());
    cJSON *measured = cJSON_AddArrayToObject(document, "results");
    cJSON *failures = cJSON_AddArrayToObject(document, "failures");
    for (int i = 0; i < results->count; i++)
        cJSON_AddItemToArray(results->entries[i].result->failure ? failures : measured,
                             create_entry_json(&results->entries[i]));
    return cli_print_json(stdout, document, true);
}

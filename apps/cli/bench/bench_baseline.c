#include "bench_baseline.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const cJSON *get_member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

// All zero unless the result has the times that a comparison needs.
static weft_bench_times read_run_times(const cJSON *result) {
    const cJSON *run = get_member(result, "run_ms");
    weft_bench_times times = {
        .min = cJSON_GetNumberValue(get_member(run, "min")),
        .lower_quartile = cJSON_GetNumberValue(get_member(run, "lower_quartile")),
        .median = cJSON_GetNumberValue(get_member(run, "median")),
        .upper_quartile = cJSON_GetNumberValue(get_member(run, "upper_quartile"))};
    bool valid = times.min > 0 && times.median > 0 &&
                 isfinite(times.min + times.lower_quartile + times.median + times.upper_quartile);
    return valid ? times : (weft_bench_times){0};
}

static bool is_benchmark(const cJSON *document) {
    const cJSON *results = get_member(document, "results"), *result;
    cJSON_ArrayForEach (result, results) {
        if (read_run_times(result).median == 0)
            return false;
    }
    return cJSON_IsArray(results);
}

int bench_baseline_read(const cli_args *args, bench_baseline *baseline) {
    const char *path = cli_get_value(args, "baseline");
    long long percent = 5;
    if (!cli_parse_integer(args, "tolerance", 0, 1000, &percent))
        return CLI_EXIT_USAGE;
    baseline->tolerance = (double)percent / 100;
    if (!path && (cli_has_option(args, "tolerance") || cli_has_option(args, "fail-on-regression")))
        return cli_fail_usage(args, "there is nothing to compare with; give --baseline FILE");
    if (!path)
        return CLI_EXIT_OK;
    FILE *file = fopen(path, "re");
    char *text = nullptr;
    if (file && getdelim(&text, &(size_t){0}, '\0', file) > 0)
        baseline->document = cJSON_Parse(text);
    int cause = !file || ferror(file) ? errno : 0;
    free(text);
    if (file)
        fclose(file);
    if (cause)
        return cli_fail_usage(args, "cannot read the baseline %s: %s", path, strerror(cause));
    if (!is_benchmark(baseline->document))
        return cli_fail_usage(args, "the baseline %s is not what 'weft bench --json' prints", path);
    return CLI_EXIT_OK;
}

static bool has_members(const cJSON *result, const cJSON *identity) {
    const cJSON *expected;
    cJSON_ArrayForEach (expected, identity) {
        if (!cJSON_Compare(expected, get_member(result, expected->string), true))
            return false;
    }
    return identity != nullptr;
}

// Other work on the machine moves the median but seldom the minimum, so both have to move. The
// threshold grows with the spread of both sets of runs.
static bool is_significantly_slower(weft_bench_times a, weft_bench_times b, double tolerance) {
    double factor = 1 + tolerance + bench_get_spread(a) + bench_get_spread(b);
    return a.median > b.median * factor && a.min > b.min * factor;
}

void bench_baseline_compare(const bench_baseline *baseline, bench_entry *entry) {
    if (!baseline->document || entry->result->failure)
        return;
    cJSON *identity = bench_create_identity(entry);
    const cJSON *result = get_member(baseline->document, "results")->child;
    while (result && !has_members(result, identity))
        result = result->next;
    cJSON_Delete(identity);
    if (!result)
        return;
    weft_bench_times old = read_run_times(result), current = entry->result->run;
    entry->old_median = old.median;
    entry->change = current.median / old.median - 1;
    entry->verdict = is_significantly_slower(current, old, baseline->tolerance)   ? BENCH_SLOWER
                     : is_significantly_slower(old, current, baseline->tolerance) ? BENCH_FASTER
                                                                                  : BENCH_SAME;
}

// weft bench: measures every case on every device, and reports.
#include "bench_baseline.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct benchmark {
    const cli_args *args;
    weft_context *context;
    bench_cases cases;
    bench_baseline baseline;
    weft_bench_report **reports; // for each case; nullptr if it has not been measured
    size_t report_count;
    bench_results results;
} benchmark;

static void show_progress(int done, int total) {
    if (!isatty(STDERR_FILENO))
        return;
    fputs("\r\x1b[K", stderr);
    if (done < total)
        fprintf(stderr, "measuring %d of %d", done + 1, total);
}

static weft_status measure_case(benchmark *self, int index, weft_error *error) {
    const bench_target *target = &self->cases.targets[index / self->cases.image_count];
    const weft_bench_options *image = &self->cases.images[index % self->cases.image_count];
    bench_results *results = &self->results;
    weft_status status =
        weft_bench_run(self->context, target->pipeline, image, &self->reports[index], error);
    for (int device = 0; status == WEFT_OK && device < results->device_count; device++) {
        bench_entry *entry = &results->entries[results->count++];
        *entry = (bench_entry){target, image, weft_bench_report_get(self->reports[index], device),
                               .copy_rate = results->entries[device].copy_rate};
        if (index == 0) // a device that cannot copy has failed its case too, with an error
            (void)weft_bench_copy_rate(self->context, device, &entry->copy_rate, nullptr);
        bench_baseline_compare(&self->baseline, entry);
    }
    return status;
}

static int measure_cases(benchmark *self) {
    int total = self->cases.target_count * self->cases.image_count;
    bench_results *results = &self->results;
    results->device_count = weft_context_device_count(self->context);
    results->entries = calloc(total * results->device_count + 1, sizeof *results->entries);
    self->reports = calloc(total + 1, sizeof(weft_bench_report *));
    self->report_count = self->reports ? total : 0;
    if (!results->entries || !self->reports)
        return cli_fail_memory();
    weft_status status = WEFT_OK;
    weft_error error;
    for (int i = 0; status == WEFT_OK && i < total; i++) {
        show_progress(i, total);
        status = measure_case(self, i, &error);
    }
    show_progress(total, total);
    return status == WEFT_OK ? CLI_EXIT_OK : cli_fail(&error);
}

static int report_entry_error(const bench_entry *entry, weft_status status, const char *message) {
    weft_error error = {.status = status};
    snprintf(error.message, sizeof error.message, "%s on %.200s: %.3000s",
             bench_format_case_label(entry).text, entry->result->device->name, message);
    return cli_fail(&error);
}

static int check_entry(const benchmark *self, const bench_entry *entry) {
    const weft_error *failure = entry->result->failure;
    bool strict = cli_has_option(self->args, "fail-on-regression");
    if (failure)
        return report_entry_error(entry, failure->status, failure->message);
    if (bench_has_mismatch(entry->result) || (strict && entry->verdict == BENCH_SLOWER))
        return report_entry_error(entry, WEFT_ERROR_DEVICE, bench_format_comparison(entry).text);
    if (self->baseline.document && entry->verdict == BENCH_NO_BASELINE)
        report_entry_error(entry, WEFT_OK, "not in the baseline");
    return CLI_EXIT_OK;
}

// A check for regressions that compared nothing must not pass.
static int check_results(const benchmark *self) {
    int status = CLI_EXIT_OK;
    bool compared = false, measured = false;
    for (int i = 0; i < self->results.count; i++) {
        const bench_entry *entry = &self->results.entries[i];
        int entry_status = check_entry(self, entry);
        status = entry_status ? entry_status : status;
        measured |= !entry->result->failure;
        compared |= entry->verdict != BENCH_NO_BASELINE;
    }
    if (!status && !compared && cli_has_option(self->args, "fail-on-regression"))
        return cli_fail(&(weft_error){WEFT_ERROR_IO, "the baseline has none of these cases"});
    return status && measured ? CLI_EXIT_FAILED : status;
}

static int write_results(const benchmark *self) {
    int status = CLI_EXIT_OK;
    if (cli_has_option(self->args, "json"))
        status = bench_print_json(&self->results);
    else if (cli_has_option(self->args, "csv"))
        bench_print_csv(&self->results);
    else
        bench_print_table(&self->results);
    fflush(stdout);
    if (cli_has_option(self->args, "html") && !bench_write_html(self->args, &self->results))
        status = CLI_EXIT_FAILED;
    int check_status = check_results(self);
    return status ? status : check_status;
}

static int prepare_benchmark(benchmark *self) {
    const cli_args *args = self->args;
    if (cli_has_option(args, "json") && cli_has_option(args, "csv"))
        return cli_fail_usage(args, "choose one of --json and --csv");
    if (cli_has_option(args, "html") && !bench_check_html_path(args))
        return CLI_EXIT_USAGE;
    int status = bench_read_images(args, &self->cases);
    if (status == CLI_EXIT_OK)
        status = bench_baseline_read(args, &self->baseline);
    if (status != CLI_EXIT_OK)
        return status;
    weft_error error;
    if (cli_open_context(args, &self->context, &error) != WEFT_OK)
        return cli_fail(&error);
    return bench_read_targets(args, self->context, &self->cases);
}

static int run_bench_command(const cli_args *args) {
    benchmark self = {.args = args};
    int status = prepare_benchmark(&self);
    if (status == CLI_EXIT_OK)
        status = measure_cases(&self);
    if (self.results.count) {
        int report_status = write_results(&self);
        status = status ? status : report_status;
    }
    for (size_t i = 0; i < self.report_count; i++)
        weft_bench_report_destroy(self.reports[i]);
    free(self.reports);
    free(self.results.entries);
    cJSON_Delete(self.baseline.document);
    bench_cases_free(&self.cases);
    weft_context_destroy(self.context);
    return status;
}

static const cli_option options[] = {
    {"input", "FILE", .help = "time this image, with its codecs; may be repeated"},
    {"size", "WxH,...", .help = "of generated pixels (4000x3000)"},
    {"pixel-format", "NAME,...", .help = "of generated pixels (rgb8)"},
    {"sweep", "NAME=VALUE,...", .help = "try each value of a param or of a filter's parameter"},
    {"kernel", "NAME", .help = "which kernel of a .cl file (each of them)"},
    {"exact", .help = "use no approximate blur"},
    {"device", "gpu|cpu|all|INDEX|NAME", .help = "what to time (the best GPU, else the CPU)"},
    {"time", "MS", .help = "how long to repeat the run; other steps get a quarter (1000)"},
    {"runs", "N", .help = "repeat each step this often instead"},
    {"run-only", .help = "leave out the builds, transfers and codecs"},
    {"json", .help = "print JSON"},
    {"csv", .help = "print CSV, with a row for each step"},
    {"html", "FILE", .help = "also write a page with charts"},
    {"baseline", "FILE", .help = "compare with what --json printed earlier"},
    {"tolerance", "PERCENT", .help = "the change that still counts as noise (5)"},
    {"fail-on-regression", .help = "exit with 1 if a case is slower than its baseline"},
    {0},
};

const cli_command cli_bench_command = {
    .name = "bench",
    .operands = "PIPELINE|FILTER|FILE.cl|suite",
    .summary = "time a pipeline, a filter or a kernel",
    .description =
        "Times a pipeline, one filter's example, the kernels of an OpenCL C file, or the suite of "
        "every filter. The run lasts from submitting the whole graph to its completion, with the "
        "images on the device. Building, decoding, each transfer, each kernel and encoding are "
        "timed apart. Several devices must agree on the output.\n"
        "The exit status is 1 if a case fails or devices disagree.",
    .options = options,
    .examples =
        (const cli_example[]){
            {"weft bench web --input photo.jpg", "see where the time goes"},
            {"weft bench gaussian_blur --sweep sigma=1,2,4 --device all --html blur.html",
             "compare devices"},
            {"weft bench suite --run-only --json > old.json", "record a baseline"},
            {"weft bench suite --run-only --baseline old.json", "see what has changed since"},
            {0}},
    .takes_pipeline = true,
    .run = run_bench_command,
};

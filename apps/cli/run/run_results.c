#include "run_results.h"

#include "../option_hints.h"
#include "run_progress.h"
#include "run_report.h"

#include <stdlib.h>

int run_results_open(run_results *results, const cli_args *args, run_monitor *monitor,
                     const weft_context *context) {
    *results = (run_results){.args = args, .monitor = monitor, .context = context};
    results->failures = open_memstream(&results->failure_text, &results->failure_size);
    if (!results->failures)
        return cli_fail_memory();
    bool has_report = cli_get_value(args, "report");
    results->report = has_report ? run_report_open(args) : nullptr;
    if (has_report && !results->report) {
        fclose(results->failures);
        free(results->failure_text);
        return CLI_EXIT_USAGE;
    }
    return CLI_EXIT_OK;
}

static void list_planned(const weft_batch_result *result) {
    for (int i = 0; result->outcome == WEFT_BATCH_OK && i < result->output_count; i++) {
        cli_put_text(stdout, result->input);
        fputs(" -> ", stdout);
        cli_put_text(stdout, result->outputs[i]);
        putchar('\n');
    }
    if (result->outcome == WEFT_BATCH_SKIPPED) {
        cli_put_text(stdout, result->input);
        printf(": skipped, %s\n", cli_add_option_hints(result->reason).text);
    }
}

static constexpr size_t MAX_LISTED_LOSSY_INPUTS = 10;

static void list_losses(FILE *stream, const weft_batch_result *result) {
    fputs("weft: warning: ", stream);
    cli_put_text(stream, result->input);
    for (int i = 0; i < result->loss_count; i++) {
        fputs(i ? "; " : ": dropped ", stream);
        cli_put_text(stream, result->losses[i]);
    }
    fputc('\n', stream);
}

void run_results_add(void *user, const weft_batch_result *result) {
    run_results *results = user;
    results->up_to_date_count += result->outcome == WEFT_BATCH_SKIPPED && result->output_count;
    if (result->outcome == WEFT_BATCH_FAILED) {
        fputs("weft: ", results->failures);
        cli_put_text(results->failures, result->input);
        fputs(": ", results->failures);
        cli_put_message(results->failures, cli_add_option_hints(result->reason).text);
        fputc('\n', results->failures);
    }
    if (result->loss_count && results->lossy_count++ < MAX_LISTED_LOSSY_INPUTS &&
        !cli_has_option(results->args, "quiet"))
        list_losses(results->failures, result);
    if (results->report)
        run_report_add(results->report, result);
    if (cli_has_option(results->args, "dry-run") && results->report != stdout)
        list_planned(result);
}

static size_t count_remaining(weft_batch_progress progress) {
    return progress.total - progress.ok - progress.failed - progress.skipped;
}

static void print_summary(const run_results *results, weft_batch_progress progress, bool dry_run) {
    fprintf(stderr, "%zu %s %s", progress.ok, progress.ok == 1 ? "image" : "images",
            dry_run ? "to do" : "done");
    if (results->lossy_count)
        fprintf(stderr, " (%zu with content dropped%s)", results->lossy_count,
                results->lossy_count > MAX_LISTED_LOSSY_INPUTS ? "; --report lists them all" : "");
    if (progress.failed)
        fprintf(stderr, ", %zu failed", progress.failed);
    if (progress.skipped)
        fprintf(stderr, ", %zu skipped", progress.skipped);
    if (results->up_to_date_count)
        fprintf(stderr, " (%zu up to date)", results->up_to_date_count);
    double seconds = run_monitor_get_elapsed_seconds(results->monitor);
    if (dry_run)
        fputs("; a dry run writes no image", stderr);
    else
        fprintf(stderr, " in %s", run_format_duration(seconds).text);
    if (!dry_run && progress.ok)
        fprintf(stderr, ", %s", run_format_rate(progress.ok, seconds).text);
    fputs(progress.total ? "\n" : "; no input files were found\n", stderr);
}

int run_results_close(run_results *results, weft_batch_progress progress, int status) {
    fflush(stdout);
    if (fclose(results->failures) == 0)
        fputs(results->failure_text, stderr);
    free(results->failure_text);
    if (!cli_has_option(results->args, "quiet") && status != CLI_EXIT_USAGE)
        print_summary(results, progress, !results->context);
    if (status == CLI_EXIT_INTERRUPTED)
        fprintf(stderr, "weft: interrupted with %zu left; finish with --resume\n",
                count_remaining(progress));

    run_totals totals = {progress, count_remaining(progress), results->lossy_count,
                         run_monitor_get_elapsed_seconds(results->monitor), results->context};
    bool reported = !results->report || run_report_close(results->args, results->report, totals);
    return status == CLI_EXIT_OK && (progress.failed || !reported) ? CLI_EXIT_FAILED : status;
}

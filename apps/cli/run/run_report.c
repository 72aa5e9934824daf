#include "run_report.h"

#include "../option_hints.h"
#include "../report_file.h"

static const cli_report_kind kind = {
    "report", "report", "JSON Lines", {"{\"input\":", "{\"summary\":"}, .allows_stdout = true};

FILE *run_report_open(const cli_args *args) {
    FILE *report = cli_report_open(args, &kind);
    if (report && report != stdout)
        setlinebuf(report); // complete lines survive a kill
    return report;
}

void run_report_add(FILE *report, const weft_batch_result *result) {
    static const char *const statuses[] = {
        [WEFT_BATCH_OK] = "ok", [WEFT_BATCH_FAILED] = "failed", [WEFT_BATCH_SKIPPED] = "skipped"};
    cJSON *line = cJSON_CreateObject();
    cli_json_add_text(line, "input", result->input);
    cJSON_AddStringToObject(line, "status", statuses[result->outcome]);
    cJSON *outputs = cJSON_AddArrayToObject(line, "outputs");
    for (int i = 0; outputs && i < result->output_count; i++)
        cJSON_AddItemToArray(outputs, cli_json_create_string(result->outputs[i]));
    if (result->outcome == WEFT_BATCH_FAILED)
        cli_json_add_text(line, "error", cli_add_option_hints(result->reason).text);
    else
        cJSON_AddNullToObject(line, "error");
    if (result->outcome == WEFT_BATCH_SKIPPED)
        cli_json_add_text(line, "reason", cli_add_option_hints(result->reason).text);
    cJSON *dropped = result->loss_count ? cJSON_AddArrayToObject(line, "dropped") : nullptr;
    for (int i = 0; dropped && i < result->loss_count; i++)
        cJSON_AddItemToArray(dropped, cli_json_create_string(result->losses[i]));
    if (result->device)
        cli_json_add_text(line, "device", result->device->name);
    cli_print_json(report, line, false);
}

static cJSON *create_summary_line(run_totals totals) {
    cJSON *line = cJSON_CreateObject(), *summary = cJSON_AddObjectToObject(line, "summary");
    cJSON_AddNumberToObject(summary, "ok", (double)totals.progress.ok);
    cJSON_AddNumberToObject(summary, "failed", (double)totals.progress.failed);
    cJSON_AddNumberToObject(summary, "skipped", (double)totals.progress.skipped);
    cJSON_AddNumberToObject(summary, "remaining", (double)totals.remaining);
    cJSON_AddNumberToObject(summary, "dropped", (double)totals.lossy_count);
    cJSON_AddNumberToObject(summary, "seconds", (double)(long long)(totals.seconds * 1e3) / 1e3);
    weft_program_counts counts = {0};
    if (totals.context)
        counts = weft_context_program_counts(totals.context);
    else
        cJSON_AddTrueToObject(summary, "dry_run");
    cJSON *programs = cJSON_AddObjectToObject(summary, "programs");
    cJSON_AddNumberToObject(programs, "compiled", counts.compiled);
    cJSON_AddNumberToObject(programs, "cached", counts.cached);
    cJSON_AddNumberToObject(programs, "rejected", counts.rejected);
    return line;
}

bool run_report_close(const cli_args *args, FILE *report, run_totals totals) {
    bool written = cli_print_json(report, create_summary_line(totals), false) == CLI_EXIT_OK;
    return cli_report_close(args, &kind, report) && written;
}

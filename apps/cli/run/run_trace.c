#include "run_trace.h"

#include "run_monitor.h"

#include <string.h>

#define FILE_HEADER "{\"otherData\":{\"generator\":\"weft\"},\"traceEvents\":[\n"

static const cli_report_kind kind = {"trace", "trace", "JSON", .prefixes = {FILE_HEADER}};
static const char *const tracks[] = {[WEFT_TRACE_FILES] = "files",
                                     [WEFT_TRACE_DECODE] = "decode",
                                     [WEFT_TRACE_DEVICE] = "device",
                                     [WEFT_TRACE_ENCODE] = "encode"};
enum { TRACK_COUNT = sizeof tracks / sizeof *tracks };

int run_trace_check(const cli_args *args) {
    const char *path = cli_get_value(args, "trace"), *report = cli_get_value(args, "report");
    if (path && report && strcmp(path, report) == 0)
        return cli_fail_usage(args, "the trace and the report cannot share a file");
    if (path && cli_has_option(args, "dry-run"))
        return cli_fail_usage(args, "a dry run has nothing to trace");
    return !path || cli_report_check_path(args, &kind) ? CLI_EXIT_OK : CLI_EXIT_USAGE;
}

// Each worker is shown as a process, and its tracks as threads. No two may share a number.
static int get_track_id(int worker, int track) {
    return 1 + worker * TRACK_COUNT + track;
}

static void write_next_worker_metadata(run_trace *trace) {
    int worker = trace->worker_count++, process = get_track_id(worker, 0);
    fprintf(
        trace->file,
        "%s{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%d,\"args\":{\"name\":\"worker %d\"}}\n",
        worker ? "," : "", process, worker);
    for (int track = 0; track < TRACK_COUNT; track++)
        fprintf(trace->file,
                ",{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":%d,\"tid\":%d,\"args\":{\"name\":"
                "\"%s\"}}\n",
                process, get_track_id(worker, track), tracks[track]);
}

bool run_trace_open(run_trace *trace, const cli_args *args) {
    if (!cli_has_option(args, "trace"))
        return true;
    *trace = (run_trace){cli_report_open(args, &kind), .start_ns = run_clock_get_ns()};
    return trace->file && fputs(FILE_HEADER, trace->file) >= 0;
}

void run_trace_add(void *user, const weft_trace_span *span) {
    run_trace *trace = user;
    cJSON *event = cJSON_CreateObject();
    cJSON_AddStringToObject(event, "ph", "X");
    cli_json_add_text(event, "name", span->name);
    cJSON_AddStringToObject(event, "cat", tracks[span->track]);
    cJSON_AddNumberToObject(event, "pid", get_track_id(span->worker, 0));
    cJSON_AddNumberToObject(event, "tid", get_track_id(span->worker, span->track));
    cJSON_AddNumberToObject(event, "ts", (double)(span->start - trace->start_ns) / 1e3);
    cJSON_AddNumberToObject(event, "dur", (double)(span->end - span->start) / 1e3);
    cli_json_add_text(cJSON_AddObjectToObject(event, "args"), "input", span->input);
    flockfile(trace->file);
    while (trace->worker_count <= span->worker)
        write_next_worker_metadata(trace);
    fputc(',', trace->file);
    cli_print_json(trace->file, event, false);
    funlockfile(trace->file);
}

bool run_trace_close(run_trace *trace, const cli_args *args) {
    if (!trace->file)
        return true;
    fputs("]}\n", trace->file);
    return cli_report_close(args, &kind, trace->file);
}

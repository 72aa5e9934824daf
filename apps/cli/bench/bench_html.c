// A benchmark's results as one page, which needs no script and no other file.
#include "bench_results.h"

#include "../report_file.h"

#include <math.h>
#include <string.h>

#define FILE_HEADER                                                                                \
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta name=\"generator\" content=\"weft bench\">\n"

static const cli_report_kind kind = {"html", "benchmark page", "HTML", .prefixes = {FILE_HEADER}};

static const char head[] = FILE_HEADER
    "<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n"
    "<title>weft benchmark</title>\n"
    "<style>\n"
    ":root { color-scheme: light dark }\n"
    "body { font: 15px/1.45 system-ui, sans-serif; max-width: 76rem; margin: 2rem auto;"
    " padding: 0 1rem }\n"
    "h2 { margin: 2.2rem 0 .3rem } h3 { margin: 1.6rem 0 .2rem; font-size: 1rem }\n"
    "p { margin: .3rem 0 } .note { opacity: .75 } .bad { color: #d6452f; font-weight: 600 }\n"
    "section { overflow-x: auto } h3, tbody th, pre { overflow-wrap: anywhere }\n"
    "pre { white-space: pre-wrap; margin: 0 }\n"
    "table { border-collapse: collapse; table-layout: fixed; width: 100%; min-width: 52rem }\n"
    "th, td { padding: .25rem .5rem; text-align: right; font-variant-numeric: tabular-nums }\n"
    "thead th { font-size: .85rem; width: 4.4rem; white-space: nowrap }\n"
    "thead th:first-child { width: 26% } thead th:nth-child(2) { width: auto }\n"
    "tbody { border-top: 1px solid #8884 } tbody th { text-align: left; font-weight: 400 }\n"
    "small { display: block } svg { display: block; width: 100%; height: 16px }\n"
    "h3 svg, p svg { display: inline; width: 12px; height: 12px }\n"
    "line { stroke: currentColor; stroke-width: 1.5 }\n"
    "</style>\n"
    "<h1>weft benchmark</h1>\n";

// One for each device, cyclically. The palette is safe for color blindness.
static const char *const colors[] = {"#3b8fd4", "#e69f00", "#009e73", "#cc79a7", "#999999"};

typedef struct html_writer {
    FILE *file;
    const bench_results *results;
} html_writer;

static void put_text(const html_writer *self, const char *text) {
    cli_put_replacing(self->file, text, "<>&\"\n",
                      (const char *const[]){"&lt;", "&gt;", "&amp;", "&quot;", "\n"});
}

static const char *get_device_color(const html_writer *self, const bench_entry *entry) {
    size_t device = (entry - self->results->entries) % self->results->device_count;
    return colors[device % (sizeof colors / sizeof *colors)];
}

static void put_legend_marker(const html_writer *self, const bench_entry *entry) {
    fprintf(self->file, "<svg><rect width=\"12\" height=\"12\" fill=\"%s\"/></svg> ",
            get_device_color(self, entry));
}

static void open_table(const html_writer *self) {
    fputs("<section><table>\n<thead><tr><th></th><th></th>", self->file);
    for (int column = 0; column < BENCH_COLUMN_COUNT; column++)
        fprintf(self->file, "<th>%s</th>", bench_headings[column]);
    fputs("</tr></thead>\n", self->file);
}

// Draws the step as a fraction of `max_time`, or not at all if that is 0. Ends the row.
static void put_metrics(const html_writer *self, const bench_entry *entry, const bench_step *step,
                        double max_time) {
    fputs("</th><td>", self->file);
    double scale = max_time > 0 ? 100 / max_time : 0;
    if (scale > 0)
        fprintf(self->file,
                "<svg role=\"img\" aria-label=\"%s ms\">"
                "<rect width=\"%.2f%%\" height=\"16\" rx=\"2\" fill=\"%s\" opacity=\"%g\"/>"
                "<line x1=\"%.2f%%\" x2=\"%.2f%%\" y1=\"8\" y2=\"8\"/></svg>",
                bench_format_metric(step->times.median).text, scale * step->times.median,
                get_device_color(self, entry), step->times.median > max_time ? 0.4 : 1,
                scale * step->times.lower_quartile, scale * step->times.upper_quartile);
    fputs("</td>", self->file);
    for (int column = 0; column < BENCH_COLUMN_COUNT; column++)
        fprintf(self->file, "<td>%s</td>", bench_format_cell(step, column).text);
    fputs("</tr>\n", self->file);
}

static double extend_range(double max_time, const bench_step *step) {
    return step->times.upper_quartile > max_time ? step->times.upper_quartile : max_time;
}

static void put_run(const html_writer *self, const bench_entry *entry, double max_time) {
    fputs("<tr><th>", self->file);
    put_text(self, bench_format_case_label(entry).text);
    if (entry->result->failure) {
        fprintf(self->file, "</th><th colspan=\"%d\"><pre class=\"bad\">", BENCH_COLUMN_COUNT + 1);
        put_text(self, entry->result->failure->message);
        fputs("</pre></th></tr>\n", self->file);
        return;
    }
    bool bad = entry->verdict == BENCH_SLOWER || bench_has_mismatch(entry->result);
    fprintf(self->file, "<small class=\"%s\">%s</small>", bad ? "bad" : "note",
            bench_format_comparison(entry).text);
    bench_step run = bench_get_run_step(entry);
    put_metrics(self, entry, &run, max_time);
}

// The time that fills the chart. A few slow cases must not leave the other bars invisible.
static double get_chart_range(const bench_results *results) {
    double max_time = 0, log_sum = 0;
    int count = 0;
    bench_step run;
    for (int i = 0; i < results->count; i++)
        if (bench_get_next_step(&results->entries[i], &(int){0}, &run)) {
            max_time = extend_range(max_time, &run);
            log_sum += log(run.times.median);
            count++;
        }
    return count ? fmin(max_time, 8 * exp(log_sum / count)) : 0;
}

static void put_runs(const html_writer *self) {
    const bench_results *results = self->results;
    double max_time = get_chart_range(results);
    fputs("<h2>Runs</h2>\n<p class=\"note\">From submitting the graph to its completion, with the "
          "images on the device. A bar is the median, and its line spans the middle half of the "
          "runs. Shorter is faster; a pale bar is too long for the chart.</p>\n",
          self->file);
    open_table(self);
    for (int i = 0; i < results->count; i++) {
        fputs(i % results->device_count ? "" : "<tbody>\n", self->file);
        put_run(self, &results->entries[i], max_time);
    }
    fputs("</table></section>\n", self->file);
}

// A build happens once and takes far longer than the other steps, so it has no bar.
static bool is_build(const bench_step *step) {
    return strstr(step->kind, "build") != nullptr;
}

static void put_steps(const html_writer *self, const bench_entry *entry) {
    double max_time = 0;
    bench_step step;
    for (int step_index = 1; bench_get_next_step(entry, &step_index, &step);)
        max_time = is_build(&step) ? max_time : extend_range(max_time, &step);
    fputs("<h3>", self->file);
    put_legend_marker(self, entry);
    put_text(self, bench_format_case_label(entry).text);
    fprintf(self->file, " <span class=\"note\">on device %d</span></h3>\n",
            entry->result->device->index);
    open_table(self);
    for (int step_index = 1; bench_get_next_step(entry, &step_index, &step);) {
        fputs("<tbody><tr><th>", self->file);
        put_text(self, bench_format_step_label(&step).text);
        put_metrics(self, entry, &step, is_build(&step) ? 0 : max_time);
    }
    fputs("</table></section>\n", self->file);
}

bool bench_check_html_path(const cli_args *args) {
    return cli_report_check_path(args, &kind);
}

bool bench_write_html(const cli_args *args, const bench_results *results) {
    html_writer self = {cli_report_open(args, &kind), results};
    if (!self.file)
        return false;
    fprintf(self.file, "%s<p class=\"note\">Version %s</p>\n", head, weft_version());
    for (int device = 0; device < results->device_count; device++) {
        fputs("<p>", self.file);
        put_legend_marker(&self, &results->entries[device]);
        put_text(&self, bench_format_device_label(&results->entries[device]).text);
        fputs("</p>\n", self.file);
    }
    put_runs(&self);
    fputs("<h2>Steps</h2>\n<p class=\"note\">Each is timed on its own, and each chart has its own "
          "scale.</p>\n",
          self.file);
    for (int i = 0; i < results->count; i++)
        if (!results->entries[i].result->failure)
            put_steps(&self, &results->entries[i]);
    fputs("</html>\n", self.file);
    return cli_report_close(args, &kind, self.file);
}

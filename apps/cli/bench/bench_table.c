// A benchmark's results as a table for people, and as CSV.
#include "bench_results.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_DETAILED_CASES = 6, MAX_LABEL_WIDTH = 48, INDENT = 2, CELL_WIDTH = 10 };

static int get_label_width(const char *label, int indent) {
    size_t characters = mbstowcs(nullptr, label, 0);
    return indent + (int)(characters == (size_t)-1 ? strlen(label) : characters);
}

static cli_string format_row_label(const bench_entry *entry, const bench_step *step, bool first) {
    return first ? bench_format_case_label(entry) : bench_format_step_label(step);
}

static int get_max_label_width(const bench_results *results, bool detailed) {
    int max_width = 0;
    for (const bench_entry *entry = results->entries; entry < results->entries + results->count;
         entry++) {
        bench_step step;
        for (int step_index = 0;
             (detailed || !step_index) && bench_get_next_step(entry, &step_index, &step);) {
            int width = get_label_width(format_row_label(entry, &step, step_index == 1).text,
                                        step_index > 1 ? INDENT : 0);
            max_width = width > max_width && width <= MAX_LABEL_WIDTH ? width : max_width;
        }
    }
    return max_width;
}

// A label that is too long gets a line to itself.
static void print_row(const bench_entry *entry, const bench_step *step, bool first, int width) {
    cli_string label = format_row_label(entry, step, first),
               comparison = bench_format_comparison(entry);
    int indent = first ? 0 : INDENT, gap = width - get_label_width(label.text, indent);
    printf("%*s", indent, "");
    cli_put_text(stdout, label.text);
    if (gap < 0) {
        putchar('\n');
        gap = width;
    }
    for (int column = 0; column < BENCH_COLUMN_COUNT; column++) {
        cli_string cell = bench_format_cell(step, column);
        gap += CELL_WIDTH;
        if (cell.text[0]) {
            printf("%*s", gap, cell.text);
            gap = 0;
        }
    }
    if (first && comparison.text[0])
        printf("  %s", comparison.text);
    putchar('\n');
}

void bench_print_table(const bench_results *results) {
    bool detailed = results->count <= MAX_DETAILED_CASES * results->device_count;
    int width = get_max_label_width(results, detailed);
    for (int device = 0; device < results->device_count && device < results->count; device++) {
        printf("%s", device ? "\n" : "");
        cli_put_text(stdout, bench_format_device_label(&results->entries[device]).text);
        printf("\n%*s", width, "");
        for (int column = 0; column < BENCH_COLUMN_COUNT; column++)
            printf("%*s", CELL_WIDTH, bench_headings[column]);
        putchar('\n');
        for (int i = device; i < results->count; i += results->device_count) {
            const bench_entry *entry = &results->entries[i];
            bench_step step;
            for (int step_index = 0;
                 (detailed || !step_index) && bench_get_next_step(entry, &step_index, &step);)
                print_row(entry, &step, step_index == 1, width);
        }
    }
    if (!detailed)
        puts("\n--json, --csv and --html give each step as well.");
}

// An apostrophe keeps a spreadsheet from evaluating the text as a formula.
static void put_field(const char *text) {
    printf("\"%s", *text && strchr("=+-@", *text) ? "'" : "");
    cli_put_replacing(stdout, text, "\"", (const char *const[]){"\"\""});
    printf("\",");
}

static void put_number(bool applies, double value) {
    if (applies)
        printf("%.6g", value);
    putchar(',');
}

static void print_record(const bench_entry *entry, const bench_step *step, bool is_run) {
    const weft_bench_result *result = entry->result;
    const weft_bench_times *times = &step->times;
    char format[WEFT_FORMAT_NAME_SIZE];
    put_field(entry->target->name);
    put_field(entry->target->settings);
    put_field(entry->image->file ? entry->image->file : "");
    printf("%d,%d,%s,", result->width, result->height,
           weft_pixel_format_name(result->format, format));
    put_field(result->device->name);
    printf("%s,", step->kind);
    put_field(step->kernel ? step->kernel : "");
    printf("%d,%.6g,%.6g,%.6g,", times->count, times->median, times->min, times->max);
    put_number(times->count > 1, step->spread);
    put_number(step->megapixels_per_second > 0, step->megapixels_per_second);
    put_number(step->gigabytes_per_second > 0, step->gigabytes_per_second);
    put_number(step->copy_fraction > 0, step->copy_fraction);
    put_number(is_run && result->compared_with, result->difference.agrees);
    put_number(is_run && entry->verdict != BENCH_NO_BASELINE, entry->change);
    puts(is_run ? bench_get_verdict_name(entry->verdict) : "");
}

void bench_print_csv(const bench_results *results) {
    puts("pipeline,settings,input,width,height,pixel_format,device,step,kernel,runs,median_ms,"
         "min_ms,max_ms,spread,megapixels_per_s,gb_per_s,copy_share,agrees,change,verdict");
    for (int i = 0; i < results->count; i++) {
        bench_step step;
        for (int step_index = 0; bench_get_next_step(&results->entries[i], &step_index, &step);)
            print_record(&results->entries[i], &step, step_index == 1);
    }
}

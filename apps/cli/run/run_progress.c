#include "run_progress.h"

#include <string.h>

enum { MIN_BAR_WIDTH = 10, MAX_BAR_WIDTH = 30, TEXT_WIDTH = 56 };

cli_string run_format_duration(double seconds) {
    cli_string string;
    long integer_seconds = (long)seconds;
    if (integer_seconds >= 3600)
        snprintf(string.text, sizeof string.text, "%ld h %02ld min", integer_seconds / 3600,
                 integer_seconds / 60 % 60);
    else if (integer_seconds >= 60)
        snprintf(string.text, sizeof string.text, "%ld min %02ld s", integer_seconds / 60,
                 integer_seconds % 60);
    else
        snprintf(string.text, sizeof string.text, "%.*f s",
                 seconds == (double)integer_seconds ? 0 : 2, seconds);
    return string;
}

cli_string run_format_rate(size_t images, double seconds) {
    cli_string string;
    double rate = seconds > 0 ? (double)images / seconds : 0;
    snprintf(string.text, sizeof string.text, "%.*f images/s", rate < 1 ? 2 : rate < 100, rate);
    return string;
}

static void print_bar(FILE *line, double fraction, int width) {
    fputc('[', line);
    for (int i = 0; i < width; i++)
        fputc(i < (int)(fraction * width) ? '#' : '-', line);
    fputs("] ", line);
}

cli_string run_format_progress_line(weft_batch_progress progress, double seconds, int columns) {
    cli_string string = {0};
    FILE *line = fmemopen(string.text, sizeof string.text, "w");
    if (!line)
        return string;
    int available_width = columns - TEXT_WIDTH;
    if (available_width >= MIN_BAR_WIDTH)
        print_bar(line, progress.fraction,
                  available_width < MAX_BAR_WIDTH ? available_width : MAX_BAR_WIDTH);
    fprintf(line, "%3d%%  %zu/%zu", (int)(100 * progress.fraction),
            progress.ok + progress.failed + progress.skipped, progress.total);
    if (progress.ok)
        fprintf(line, "  %s", run_format_rate(progress.ok, seconds).text);
    if (progress.fraction > 0 && seconds > 0.5) {
        long remaining_seconds = (long)(seconds * (1 - progress.fraction) / progress.fraction) + 1;
        fprintf(line, "  %s left", run_format_duration((double)remaining_seconds).text);
    }
    if (progress.failed)
        fprintf(line, "  %zu failed", progress.failed);
    fclose(line);
    if (strlen(string.text) >= (size_t)columns)
        string.text[columns - 1] = '\0';
    return string;
}

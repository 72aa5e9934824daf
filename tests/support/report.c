#include "support/report.h"

#include "support/files.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

cJSON *report_read(const char *path) {
    char *text = file_read(path, nullptr), *rest = text;
    cJSON *lines = cJSON_CreateArray();
    for (const char *line; (line = strsep(&rest, "\n")) && rest;)
        assert_true(cJSON_AddItemToArray(lines, cJSON_ParseWithOpts(line, nullptr, true)));
    free(text);
    return lines;
}

const char *report_get_string(const cJSON *report, const char *input, const char *key) {
    const cJSON *line;
    cJSON_ArrayForEach (line, report) {
        const char *name = cJSON_GetStringValue(cJSON_GetObjectItem(line, "input"));
        if (name && strcmp(name, input) == 0)
            return cJSON_GetStringValue(cJSON_GetObjectItem(line, key));
    }
    fail_msg("the report has no line about %s", input);
    return nullptr;
}

int report_get_total(const cJSON *report, const char *key) {
    const cJSON *last = cJSON_GetArrayItem(report, cJSON_GetArraySize(report) - 1);
    const cJSON *summary = cJSON_GetObjectItem(last, "summary");
    const cJSON *number = cJSON_GetObjectItem(summary, key);
    if (!number)
        number = cJSON_GetObjectItem(cJSON_GetObjectItem(summary, "programs"), key);
    assert_true(cJSON_IsNumber(number));
    return (int)cJSON_GetNumberValue(number);
}

paused_run paused_run_start(const char *const *argv, int count) {
    unlink("paused-report");
    assert_int_equal(mkfifo("paused-report", 0600), 0);
    int fd = open("paused-report", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    assert_true(fd >= 0);
    assert_true(fcntl(fd, F_SETPIPE_SZ, 4096) > 0);
    paused_run run = {program_start((program_call){.argv = argv}), fdopen(fd, "r")};
    assert_int_equal(poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 120000), 1);
    assert_int_equal(fcntl(fd, F_SETFL, 0), 0);
    assert_non_null(run.report);
    setvbuf(run.report, nullptr, _IONBF, 0);
    for (char line[1024]; count > 0; count -= strstr(line, "\"status\":\"ok\"") != nullptr)
        assert_non_null(fgets(line, sizeof line, run.report));
    return run;
}

program_result paused_run_finish(paused_run run, int signal) {
    assert_int_equal(kill(run.process.pid, signal), 0);
    while (fgetc(run.report) != EOF)
        continue;
    fclose(run.report);
    return program_wait(run.process);
}

// Reading the report of weft run, after the run or while it is paused.
#pragma once

#include "support/program.h"

#include <cjson/cJSON.h>
#include <stdio.h>

// The lines of the file, as an array for cJSON_Delete.
cJSON *report_read(const char *path);

// A string in the line about `input`, which must be there; nullptr if it has no such string.
const char *report_get_string(const cJSON *report, const char *input, const char *key);

// A number in the summary, or in its "programs".
int report_get_total(const cJSON *report, const char *key);

// A run whose report goes to a pipe with a capacity of about 50 lines. With more inputs than that
// it cannot end before the test lets it, so the test acts in mid-run however slow either is.
typedef struct paused_run {
    program_process process;
    FILE *report;
} paused_run;

#define PAUSED_REPORT "--report", "paused-report"

// Starts `argv`, which has PAUSED_REPORT in it, and returns once it has reported `count` files as
// ok.
paused_run paused_run_start(const char *const *argv, int count);

// Sends `signal`, unless it is 0, and lets the run end.
program_result paused_run_finish(paused_run run, int signal);

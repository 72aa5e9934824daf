// The report files that options such as --report, --trace and --html name.
#pragma once

#include "args.h"

#include <stdio.h>

typedef struct cli_report_kind {
    const char *option;
    const char *noun, *format; // such as "report" and "JSON Lines"
    const char *prefixes[2];   // how such a file begins; only these are ever replaced
    bool allows_stdout;        // "-" is allowed
} cli_report_kind;

// Each of these prints the error if it returns false or nullptr.

// Whether the file may be written. Changes nothing.
bool cli_report_check_path(const cli_args *args, const cli_report_kind *kind);
FILE *cli_report_open(const cli_args *args, const cli_report_kind *kind);
// Returns whether every write succeeded.
bool cli_report_close(const cli_args *args, const cli_report_kind *kind, FILE *file);

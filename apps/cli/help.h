// The text of --help.
#pragma once

#include "output.h"

void cli_print_overview(FILE *stream);
void cli_print_help(const cli_command *command);

// Such as "-o, --output OUT" or "--format png|jpeg".
cli_string cli_format_option_synopsis(const cli_option *option);

// Calls `visit` for each shipped pipeline.
void cli_for_each_shipped_pipeline(void (*visit)(FILE *stream, const char *name,
                                                 const char *description),
                                   FILE *stream);

// One line of a list of commands or pipelines.
void cli_put_list_entry(FILE *stream, const char *name, const char *description);

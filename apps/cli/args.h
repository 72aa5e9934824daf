// A command's parsed arguments. Options are looked up by their long name.
#pragma once

#include "command.h"

typedef struct cli_parsed_option {
    const cli_option *option;
    const char *value; // empty for a flag
} cli_parsed_option;

struct cli_args {
    const cli_command *command;
    const char *pipeline;  // the PIPELINE operand; nullptr with -e
    const char **operands; // the others
    int operand_count;
    cli_parsed_option *options; // in command-line order
    int option_count;
};

// Parses `argv`, whose first word is the command's name. Returns an exit status, after printing
// any error. On success or failure, call cli_args_free.
int cli_args_parse(const cli_command *command, int argc, char **argv, cli_args *args);
void cli_args_free(cli_args *args);

// The last value given, or nullptr.
const char *cli_get_value(const cli_args *args, const char *name);
bool cli_has_option(const cli_args *args, const char *name);

// The index of the value in the option's `choices`, or -1 if the option was not given.
int cli_get_choice(const cli_args *args, const char *name);

// Stores the option's value if it was given. If that is not an integer from `min` to `max`,
// prints an error and returns false.
bool cli_parse_integer(const cli_args *args, const char *name, long long min, long long max,
                       long long *value);

// Stores --format if it was given. If it names no file format, prints an error and returns false.
bool cli_parse_file_format(const cli_args *args, weft_file_format *format);

// Reads a size such as "4000x3000". If `text` is not one, prints an error and returns false.
bool cli_parse_size(const cli_args *args, const char *text, int *width, int *height);

// Prints the error, refers to the command's help, and returns CLI_EXIT_USAGE.
int cli_fail_usage(const cli_args *args, const char *format, ...) CLI_PRINTF(2);

// Loads what PIPELINE, -e, --set and --no-code describe (pipeline_argument.c). Returns an exit
// status, after printing any error.
int cli_load_pipeline(const cli_args *args, weft_pipeline **pipeline);
// The same, but leaves --set to the caller.
int cli_load_pipeline_without_overrides(const cli_args *args, weft_pipeline **pipeline);

// Opens what --device selects, with warnings going to standard error (device_argument.c).
weft_status cli_open_context(const cli_args *args, weft_context **context, weft_error *error);

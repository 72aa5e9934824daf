// Printing. File names and messages hold users' text, so terminal control characters are escaped.
#pragma once

#include "command.h"

#include <cjson/cJSON.h>
#include <stdio.h>

// Prints `text` on one line, with control characters and broken UTF-8 as \n or \x1b.
void cli_put_text(FILE *stream, const char *text);

// Likewise, for text that may have several lines, such as a build log. Later lines are indented.
void cli_put_message(FILE *stream, const char *text);

// Likewise, with `replacements[i]` in place of the ASCII character `special[i]`.
void cli_put_replacing(FILE *stream, const char *text, const char *special,
                       const char *const *replacements);

// Prints `text`, which starts at column `column`, and a newline. Lines that would pass the right
// margin continue at column `indent`.
void cli_put_wrapped(FILE *stream, const char *text, int column, int indent);

// Prints an indented term, and its meaning from column `indent`.
void cli_put_entry(FILE *stream, const char *term, const char *description, int indent);

// Each prints one message on standard error.
void cli_print_error(const char *message);
void cli_print_warning(const char *library_message);

// Each prints a failure of the library, with option hints, and returns the exit status for it.
int cli_fail(const weft_error *error);
int cli_fail_memory(void);

// A short string that is returned by value.
typedef struct cli_string {
    char text[512];
} cli_string;

// `words` ends with nullptr.
cli_string cli_join_strings(const char *const *words, const char *separator);

// The values that `option` allows, joined by `separator`; empty if it allows any.
cli_string cli_join_option_values(const cli_option *option, const char *separator);

// "; did you mean '--name'?", or nothing if `name` is nullptr.
cli_string cli_format_suggestion(const char *prefix, const char *name);

// Adds `text` to `object`, with bytes that are not UTF-8 as U+FFFD.
void cli_json_add_text(cJSON *object, const char *key, const char *text);
cJSON *cli_json_create_string(const char *text);

// A list of `words`, which ends with nullptr.
cJSON *cli_json_create_string_array(const char *const *words);

// Prints `json` and a newline, indented or as one line, and deletes it. Returns an exit status.
int cli_print_json(FILE *stream, cJSON *json, bool indented);

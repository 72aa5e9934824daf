// Just enough of C's syntax to find preprocessor directives.
#pragma once

#include "base/common.h"

// One line as the preprocessor sees it: comments and backslashes may carry it over several.
typedef struct weft_c_line {
    const char *start, *end; // `end` is past its newline
    int newlines;
    bool open_comment;     // it runs to the end of the text
    const char *directive; // the word after '#', or nullptr
    size_t directive_length;
    const char *operand; // what follows that word
} weft_c_line;

// The line that begins at `text`, which ends with a NUL.
weft_c_line weft_c_line_read(const char *text);

bool weft_c_line_is(const weft_c_line *line, const char *directive);

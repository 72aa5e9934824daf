#include "graph/c_lines.h"

#include "graph/names.h"

#include <string.h>

// Skips one character, or a line continuation.
static const char *skip_character(const char *cursor) {
    if (cursor[0] == '\\' && cursor[1] == '\r' && cursor[2] == '\n')
        return cursor + 3;
    return cursor[0] == '\\' && cursor[1] == '\n' ? cursor + 2 : cursor + 1;
}

static bool is_line_end(const char *cursor) {
    return *cursor == '\n' || *cursor == '\0';
}

// Skips the comment, the literal or the single character at `cursor`.
static const char *skip_token(const char *cursor, weft_c_line *line) {
    if (cursor[0] == '/' && cursor[1] == '*') {
        const char *terminator = strstr(cursor + 2, "*/");
        line->open_comment = !terminator;
        return terminator ? terminator + 2 : cursor + strlen(cursor);
    }
    if (cursor[0] == '/' && cursor[1] == '/') {
        while (!is_line_end(cursor))
            cursor = skip_character(cursor);
        return cursor;
    }
    char quote = *cursor;
    if (quote != '"' && quote != '\'')
        return skip_character(cursor);
    for (cursor++; !is_line_end(cursor) && *cursor != quote; cursor = skip_character(cursor))
        if (cursor[0] == '\\' && (cursor[1] == quote || cursor[1] == '\\'))
            cursor++;
    return is_line_end(cursor) ? cursor : cursor + 1;
}

static const char *skip_whitespace(const char *cursor, weft_c_line *line) {
    while (*cursor && (strchr(" \t\r\f\v", *cursor) || skip_character(cursor) > cursor + 1 ||
                       strncmp(cursor, "/*", 2) == 0))
        cursor = skip_token(cursor, line);
    return cursor;
}

weft_c_line weft_c_line_read(const char *text) {
    weft_c_line line = {.start = text};
    const char *cursor = skip_whitespace(text, &line);
    if (*cursor == '#') {
        line.directive = skip_whitespace(cursor + 1, &line);
        line.directive_length = weft_get_identifier_length(line.directive);
        cursor = line.operand = skip_whitespace(line.directive + line.directive_length, &line);
    }
    while (!is_line_end(cursor))
        cursor = skip_token(cursor, &line);
    line.end = *cursor ? cursor + 1 : cursor;
    for (cursor = text; cursor < line.end; cursor++)
        line.newlines += *cursor == '\n';
    return line;
}

bool weft_c_line_is(const weft_c_line *line, const char *directive) {
    return line->directive && line->directive_length == strlen(directive) &&
           memcmp(line->directive, directive, line->directive_length) == 0;
}

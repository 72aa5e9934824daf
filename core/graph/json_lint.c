#include "graph/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char curly_quotes[] = "curly quotes are not JSON; use straight double quotes (\")";

typedef struct scanner {
    const char *cursor;   // the next token
    const char *previous; // the token before it, or nullptr
    char open_brackets[WEFT_MAX_JSON_DEPTH];
    int depth;
} scanner;

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

// U+2018 to U+201F.
static bool is_curly_quote(const char *text) {
    return starts_with(text, "\xe2\x80") && ((unsigned char)text[2] & 0xf8) == 0x98;
}

static bool is_previous_token_in(const scanner *state, const char *punctuation) {
    return state->previous && strchr(punctuation, *state->previous);
}

size_t weft_json_get_string_length(const char *text) {
    for (size_t i = 1; text[i]; i++) {
        if (text[i] == '"')
            return i + 1;
        i += text[i] == '\\' && text[i + 1];
    }
    return 0;
}

static const char *skip_string(scanner *state) {
    size_t length = weft_json_get_string_length(state->cursor);
    if (!length)
        return "this string is never closed";
    for (const char *end = state->cursor + length; state->cursor < end; state->cursor++) {
        if (*state->cursor != '\\')
            continue;
        const char *code = state->cursor + 1;
        if (!strchr("\"\\/bfnrtu", *code))
            return "unknown escape; write a backslash as \\\\, and use / in paths";
        char digits[5] = "";
        if (*code == 'u' && (strspn(strncat(digits, code + 1, 4), "0123456789abcdefABCDEF") < 4 ||
                             strcmp(digits, "0000") == 0))
            return "\\u takes four hexadecimal digits, not all zero";
        state->cursor++;
    }
    return nullptr;
}

static const char *skip_number(scanner *state) {
    if (*state->cursor == '.' || *state->cursor == '+')
        return "a JSON number starts with a digit or a minus sign, as in 0.5";
    if (is_previous_token_in(state, ",") && state->depth &&
        state->open_brackets[state->depth - 1] == '{')
        return "expected a key; decimals are written with a point, as in 1.5";
    char number[64] = "";
    size_t length = strspn(state->cursor, "0123456789+-.eE");
    if (length >= sizeof number || isinf(strtod(strncat(number, state->cursor, length), nullptr)))
        return "this number is too large or too long";
    state->cursor += length;
    return nullptr;
}

static const char *skip_literal(scanner *state) {
    static const char *const literals[] = {"true", "false", "null"};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(literals); i++) {
        if (starts_with(state->cursor, literals[i])) {
            state->cursor += strlen(literals[i]);
            return nullptr;
        }
    }
    if (starts_with(state->cursor, "NaN") || starts_with(state->cursor, "Infinity"))
        return "JSON has no NaN or Infinity; give a finite number";
    return "keys and text need double quotes; only true, false and null go without";
}

static const char *skip_value(scanner *state) {
    char first = *state->cursor;
    if (state->previous && state->depth == 0)
        return "unexpected text after the end";
    if (state->previous && !is_previous_token_in(state, "[{,:"))
        return "expected a comma, a colon or a closing bracket before this";
    if (first == '"')
        return skip_string(state);
    if (first != '[' && first != '{')
        return strchr("0123456789+-.", first) ? skip_number(state) : skip_literal(state);
    if (state->depth == WEFT_MAX_JSON_DEPTH)
        return "lists and objects are nested too deeply; the limit is 32 levels";
    state->open_brackets[state->depth++] = *state->cursor++;
    return nullptr;
}

static const char *skip_closing_bracket(scanner *state) {
    if (is_previous_token_in(state, ",")) {
        state->cursor = state->previous;
        return "JSON allows no trailing comma";
    }
    if (state->depth == 0 ||
        state->open_brackets[state->depth - 1] != (*state->cursor == ']' ? '[' : '{'))
        return "this bracket does not match an open one";
    state->depth--;
    state->cursor++;
    return nullptr;
}

static const char *skip_token(scanner *state) {
    const char *cursor = state->cursor;
    if (*cursor == '#' || starts_with(cursor, "//") || starts_with(cursor, "/*"))
        return "JSON allows no comments";
    if (starts_with(cursor, "```"))
        return "this is a Markdown fence; keep only the JSON inside it";
    if (is_curly_quote(cursor))
        return curly_quotes;
    if (*cursor == '\'')
        return "single quotes are not JSON; use double quotes (\")";
    if (starts_with(cursor, "\xc2\xa0"))
        return "this is a no-break space; use an ordinary one";
    if (*cursor == ']' || *cursor == '}')
        return skip_closing_bracket(state);
    if (*cursor != ',' && *cursor != ':')
        return skip_value(state);
    state->cursor++;
    return nullptr;
}

// A string whose closing quote is curly or missing extends too far, and the error appears after it.
static const char *diagnose_unterminated_string(scanner *state, const char *token,
                                                const char *cause) {
    if (!is_previous_token_in(state, "\"") ||
        token != state->previous + weft_json_get_string_length(state->previous))
        return cause;
    for (const char *cursor = state->previous; cursor < token; cursor++) {
        if (is_curly_quote(cursor) || *cursor == '\n') {
            state->cursor = *cursor == '\n' ? state->previous : cursor;
            return *cursor == '\n' ? "this string is not closed on its line" : curly_quotes;
        }
    }
    return cause;
}

const char *weft_json_lint(const char *text, const char **position) {
    scanner state = {.cursor = text};
    const char *cause = nullptr;
    while (!cause && *(state.cursor += strspn(state.cursor, " \t\r\n"))) {
        const char *token = state.cursor;
        cause = skip_token(&state);
        if (cause)
            cause = diagnose_unterminated_string(&state, token, cause);
        state.previous = token;
    }
    if (!cause && !state.previous)
        cause = "the text is empty; the minimal pipeline is {\"nodes\": []}";
    if (!cause && state.depth)
        cause = "the text ends before every bracket is closed";
    *position = state.cursor;
    return cause;
}

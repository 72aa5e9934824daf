#include "graph/chain.h"

#include <stdlib.h>
#include <string.h>

#define SPACE " \t\r\n"

typedef struct parser {
    const char *chain, *cursor;
    weft_error *error;
} parser;

static weft_status report_syntax_error(const parser *state, const char *cause) {
    return weft_fail(state->error, WEFT_ERROR_PIPELINE, "column %td, at '%.24s': %s",
                     state->cursor - state->chain + 1, state->cursor, cause);
}

static char peek_character(parser *state) {
    state->cursor += strspn(state->cursor, SPACE);
    return *state->cursor;
}

// The length of the list or object that starts `text`; 0 if it is never closed.
static size_t get_bracketed_length(const char *text) {
    int depth = 0;
    for (size_t i = 0; text[i];) {
        size_t step = text[i] == '"' ? weft_json_get_string_length(text + i) : 1;
        depth += (text[i] == '[' || text[i] == '{') - (text[i] == ']' || text[i] == '}');
        i += step;
        if (!step || !depth)
            return step ? i : 0;
    }
    return 0;
}

// 0 if a quote or a bracket is never closed.
static size_t get_value_length(const char *text) {
    if (*text == '"')
        return weft_json_get_string_length(text);
    if (*text == '\'') {
        const char *end = strchr(text + 1, '\'');
        return end ? end + 1 - text : 0;
    }
    if (*text != '[' && *text != '{')
        return strcspn(text, SPACE "|");
    size_t length = get_bracketed_length(text);
    return length ? length + strcspn(text + length, SPACE "|") : 0;
}

static cJSON *create_string(const char *text, size_t length) {
    char *copy = strndup(text, length);
    cJSON *string = copy ? cJSON_CreateString(copy) : nullptr;
    free(copy);
    return string;
}

static cJSON *create_value(const char *text, size_t length) {
    if (*text == '\'')
        return create_string(text + 1, length - 2);
    char *copy = strndup(text, length);
    cJSON *value = copy ? weft_json_parse_or_string(copy) : nullptr;
    free(copy);
    // Quotes around what is not JSON, such as C source with \d in it, still only mark its ends.
    if (*text == '"' && value && strlen(value->valuestring) == length) {
        cJSON_Delete(value);
        return create_string(text + 1, length - 2);
    }
    return value;
}

// Takes `value`, which may be nullptr, whatever happens.
static weft_status add_member(cJSON *node, const char *key, size_t key_length, cJSON *value,
                              weft_error *error) {
    char *name = strndup(key, key_length);
    bool added = cJSON_AddItemToObject(node, name, value);
    free(name);
    if (added)
        return WEFT_OK;
    cJSON_Delete(value);
    return weft_fail_memory(error);
}

static weft_status read_parameter(parser *state, cJSON *node) {
    const char *key = state->cursor;
    size_t key_length = strcspn(key, SPACE "|=");
    if (!key_length || key[key_length] != '=')
        return report_syntax_error(
            state, "expected name=value with no spaces, or | before the next filter");
    const char *value = key + key_length + 1;
    if (strchr(SPACE "|", *value))
        return report_syntax_error(state, "expected a value straight after =");
    size_t length = get_value_length(value);
    if (!length)
        return report_syntax_error(state, "a quote or a bracket in this value is never closed");
    state->cursor = value + length;
    if (!strchr(SPACE "|", *state->cursor))
        return report_syntax_error(state, "expected a space after the closing quote");
    return add_member(node, key, key_length, create_value(value, length), state->error);
}

static weft_status read_node(parser *state, cJSON *nodes) {
    peek_character(state);
    size_t length = strcspn(state->cursor, SPACE "|=");
    if (!length || state->cursor[length] == '=')
        return report_syntax_error(state, "expected a filter's name");
    cJSON *node = cJSON_CreateObject();
    if (!cJSON_AddItemToArray(nodes, node))
        return weft_fail_memory(state->error);
    WEFT_TRY(add_member(node, "filter", strlen("filter"), create_string(state->cursor, length),
                        state->error));
    state->cursor += length;
    while (peek_character(state) && *state->cursor != '|')
        WEFT_TRY(read_parameter(state, node));
    return WEFT_OK;
}

weft_status weft_chain_parse(const char *chain, cJSON **document, weft_error *error) {
    parser state = {chain, chain, error};
    *document = cJSON_CreateObject();
    cJSON *nodes = cJSON_AddArrayToObject(*document, "nodes");
    weft_status status = nodes ? WEFT_OK : weft_fail_memory(error);
    for (bool more = peek_character(&state); more && status == WEFT_OK; state.cursor += more) {
        status = read_node(&state, nodes);
        more = *state.cursor == '|';
    }
    if (status != WEFT_OK) {
        cJSON_Delete(*document);
        *document = nullptr;
    }
    return status;
}

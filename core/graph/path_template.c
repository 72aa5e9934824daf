// Output paths such as "{dir}/{stem}-small.{ext}". What a field holds is never expanded again.
#include "base/string_buffer.h"
#include "graph/graph.h"
#include "graph/names.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct expansion {
    const weft_graph *graph;
    const weft_graph_output *output;
    const char *dir, *stem, *ext;
    weft_string_buffer path;
    weft_error *error;
} expansion;

static weft_status add_field(expansion *state, const char *name) {
    if (strcmp(name, "name") == 0) {
        weft_string_buffer_printf(&state->path, "%s.%s", state->stem, state->ext);
        return WEFT_OK;
    }
    const weft_graph_param builtin_fields[] = {
        {"dir", .text = state->dir},
        {"stem", .text = state->stem},
        {"ext", .text = state->ext},
        {"id", .text = state->output->name},
    };
    int count = WEFT_ARRAY_LENGTH(builtin_fields) + state->graph->param_count;
    for (int i = 0; i < count; i++) {
        const weft_graph_param *field =
            i < WEFT_ARRAY_LENGTH(builtin_fields)
                ? &builtin_fields[i]
                : &state->graph->params[i - WEFT_ARRAY_LENGTH(builtin_fields)];
        if (strcmp(field->name, name) == 0) {
            weft_string_buffer_append_string(&state->path, field->text);
            return WEFT_OK;
        }
    }
    weft_candidates candidates = {.word = name};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(builtin_fields); i++)
        weft_candidates_add(&candidates, builtin_fields[i].name);
    weft_candidates_add(&candidates, "name");
    for (int i = 0; i < state->graph->param_count; i++)
        weft_candidates_add(&candidates, state->graph->params[i].name);
    return weft_fail_unknown(&candidates, "{field}", state->error);
}

static weft_status substitute_fields(expansion *state) {
    for (const char *cursor = state->output->path; *cursor;) {
        bool brace = *cursor == '{' || *cursor == '}';
        if (!brace || cursor[1] == *cursor) {
            weft_string_buffer_append(&state->path, cursor, 1);
            cursor += 1 + brace;
        } else {
            int length = (int)strcspn(cursor + 1, "{}");
            if (*cursor == '}' || cursor[1 + length] != '}')
                return weft_fail(state->error, WEFT_ERROR_PIPELINE,
                                 "unmatched '%c' at offset %td; write {{ or }} for a literal brace",
                                 *cursor, cursor - state->output->path);
            char name[WEFT_MAX_ID_LENGTH + 2];
            snprintf(name, sizeof name, "%.*s", length, cursor + 1);
            WEFT_TRY(add_field(state, name));
            cursor += length + 2;
        }
        if (state->path.length >= PATH_MAX)
            return weft_fail(state->error, WEFT_ERROR_PIPELINE, "the path is over %d bytes long",
                             PATH_MAX - 1);
    }
    return WEFT_OK;
}

// Drops empty and "." components, in place.
static weft_status normalize_path(char *path, weft_error *error) {
    char *end = path;
    for (const char *component = path;; component++) {
        size_t length = strcspn(component, "/");
        bool last = !component[length], dots = length <= 2 && strspn(component, ".") == length;
        if (dots && length == 2)
            return weft_fail(error, WEFT_ERROR_PIPELINE,
                             "a path cannot contain '..', which could leave the output directory");
        if (dots && last)
            return weft_fail(error, WEFT_ERROR_PIPELINE, "the path must end in a file name");
        if (!dots)
            end = (char *)memmove(end, component, length + 1) + length + 1;
        if (last)
            return WEFT_OK;
        component += length;
    }
}

weft_status weft_graph_expand_output_path(const weft_graph *graph, int output, const char *dir,
                                          const char *stem, const char *ext, char **path,
                                          weft_error *error) {
    expansion state = {graph, &graph->outputs[output], dir, stem, ext, .error = error};
    weft_status status = substitute_fields(&state);
    *path = weft_string_buffer_detach(&state.path);
    if (status == WEFT_OK)
        status = *path ? normalize_path(*path, error) : weft_fail_memory(error);
    if (status != WEFT_OK) {
        free(*path);
        *path = nullptr;
        weft_error_add_context(error, "path '%.200s': ", state.output->path);
    }
    return status;
}

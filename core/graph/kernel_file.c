#include "graph/kernel_file.h"

#include "base/error.h"
#include "base/file.h"
#include "graph/c_lines.h"
#include "graph/named_file.h"
#include "graph/names.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { MAX_DEPTH = 64 };

typedef struct expansion {
    weft_kernel_file *root;
    weft_string_buffer *source;
    size_t bytes_read;
    int conditional_depth; // of #if. Inside one, only the compiler knows which lines apply
    weft_error *error;
} expansion;

typedef struct open_file {
    const struct open_file *includer;
    const char *path; // absolute, so that the source does not depend on the working directory
    int line;
    bool has_pragma_once; // it has had a #pragma once
} open_file;

static weft_status expand_file(expansion *state, const open_file *includer, const char *path);

static void append_string_literal(weft_string_buffer *source, const char *text) {
    weft_string_buffer_append_string(source, "\"");
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < ' ' || strchr("\"\\?", *c))
            weft_string_buffer_printf(source, "\\%03o", *c);
        else
            weft_string_buffer_append(source, c, 1);
    }
    weft_string_buffer_append_string(source, "\"\n");
}

static void append_line_directive(weft_string_buffer *source, const open_file *file, int line) {
    weft_string_buffer_printf(source, "#line %d ", line);
    append_string_literal(source, file->path);
}

// Fails now, or inside an #if leaves the failure for the compiler to reach.
static weft_status reject_include(expansion *state, const open_file *file, const char *reason) {
    if (state->conditional_depth == 0)
        return weft_fail(state->error, WEFT_ERROR_PIPELINE, "%s:%d: %s", file->path, file->line,
                         reason);
    weft_string_buffer_append_string(state->source, "#error ");
    append_string_literal(state->source, reason);
    return WEFT_OK;
}

static bool resolve_in_directory(const char *directory, size_t directory_length, const char *name,
                                 char resolved[PATH_MAX]) {
    char path[PATH_MAX];
    int prefix_length = name[0] == '/' ? 0 : (int)directory_length;
    return snprintf(path, sizeof path, "%.*s/%s", prefix_length, directory, name) < PATH_MAX &&
           realpath(path, resolved);
}

static bool resolve_include(const expansion *state, const open_file *file, const char *name,
                            char resolved[PATH_MAX]) {
    const char *slash = strrchr(file->path, '/');
    if (slash && resolve_in_directory(file->path, slash - file->path, name, resolved))
        return true;
    const char *const *directories = state->root->include_dirs;
    for (int i = 0; i < state->root->include_dir_count; i++)
        if (resolve_in_directory(directories[i], strlen(directories[i]), name, resolved))
            return true;
    return false;
}

// A file that is already open once may be guarded, so only a second repeat is a cycle.
static const char *check_include_nesting(const open_file *file, const char *path) {
    int depth = 0, repeats = 0;
    for (; file; file = file->includer, depth++)
        repeats += strcmp(file->path, path) == 0;
    if (repeats > 1)
        return "it includes itself in a cycle; give it an include guard or #pragma once";
    return depth >= MAX_DEPTH ? "includes are nested too deeply; the limit is 64 levels" : nullptr;
}

// Whether `path` is open, and past its #pragma once.
static bool is_excluded_by_pragma_once(const open_file *file, const char *path) {
    return file && ((file->has_pragma_once && strcmp(file->path, path) == 0) ||
                    is_excluded_by_pragma_once(file->includer, path));
}

static weft_status expand_include(expansion *state, const open_file *file, const char *operand) {
    const char *terminators = operand[0] == '"' ? "\"\n" : operand[0] == '<' ? ">\n" : nullptr;
    size_t length = terminators ? strcspn(operand + 1, terminators) : 0;
    if (length == 0 || length >= PATH_MAX || operand[1 + length] != terminators[0])
        return reject_include(state, file,
                              "#include needs a file name in quotes or angle brackets");
    char name[PATH_MAX], path[PATH_MAX];
    snprintf(name, sizeof name, "%.*s", (int)length, operand + 1);
    const char *reason = resolve_include(state, file, name, path)
                             ? check_include_nesting(file, path)
                             : "not found in this file's directory or in 'include_dirs'";
    if (!reason)
        return is_excluded_by_pragma_once(file, path) ? WEFT_OK : expand_file(state, file, path);
    snprintf(path, sizeof path, "cannot include '%.500s': %s", name, reason);
    return reject_include(state, file, path);
}

// In one joined source, #pragma once would mean nothing, so it becomes a guard.
static void begin_include_guard(expansion *state, open_file *file) {
    uint64_t name = XXH3_64bits(file->path, strlen(file->path));
    if (!file->has_pragma_once)
        weft_string_buffer_printf(state->source,
                                  "#ifndef WEFT_ONCE_%" PRIx64 "\n#define WEFT_ONCE_%" PRIx64 "\n",
                                  name, name);
    file->has_pragma_once = true;
}

static weft_status append_line(expansion *state, open_file *file, const weft_c_line *line) {
    if (line->open_comment)
        return weft_fail(state->error, WEFT_ERROR_PIPELINE, "%s:%d: a comment is never closed",
                         file->path, file->line);
    if (weft_c_line_is(line, "include")) {
        WEFT_TRY(expand_include(state, file, line->operand));
    } else if (weft_c_line_is(line, "pragma") && weft_get_identifier_length(line->operand) == 4 &&
               strncmp(line->operand, "once", 4) == 0) {
        begin_include_guard(state, file);
    } else {
        weft_string_buffer_append(state->source, line->start, line->end - line->start);
        if (line->end[-1] != '\n')
            weft_string_buffer_append_string(state->source, "\n");
        state->conditional_depth += line->directive && strncmp(line->directive, "if", 2) == 0;
        state->conditional_depth -= weft_c_line_is(line, "endif");
        // The compiler also skips any #line in a branch that it skips.
        if (!weft_c_line_is(line, "endif") && !weft_c_line_is(line, "else") &&
            !weft_c_line_is(line, "elif"))
            return WEFT_OK;
    }
    append_line_directive(state->source, file, file->line + line->newlines);
    return WEFT_OK;
}

static weft_status append_lines(expansion *state, open_file *file, const char *text) {
    state->root->content_hash = XXH3_64bits_withSeed(text, strlen(text), state->root->content_hash);
    append_line_directive(state->source, file, 1);
    while (*text) {
        weft_c_line line = weft_c_line_read(text);
        WEFT_TRY(append_line(state, file, &line));
        if (state->source->failed)
            return weft_fail_memory(state->error);
        if (state->source->length > WEFT_MAX_KERNEL_BYTES ||
            state->bytes_read > WEFT_MAX_KERNEL_BYTES)
            return weft_fail(state->error, WEFT_ERROR_PIPELINE,
                             "%s: with its includes, the source exceeds the limit of %d MiB",
                             file->path, WEFT_MAX_KERNEL_BYTES >> 20);
        file->line += line.newlines;
        text = line.end;
    }
    weft_string_buffer_append_string(state->source, file->has_pragma_once ? "\n#endif\n" : "\n");
    return WEFT_OK;
}

static weft_status read_text(expansion *state, const char *path, weft_string_buffer *text) {
    struct stat info;
    weft_status status =
        weft_named_file_read(path, WEFT_MAX_KERNEL_BYTES, text, &info, state->error);
    if (status != WEFT_OK) {
        weft_error_add_context(state->error, "cannot read %s: ", path);
        return status;
    }
    if (strlen(text->data) < text->length)
        return weft_fail(state->error, WEFT_ERROR_PIPELINE,
                         "%s is UTF-16, UTF-32 or not text; save it as UTF-8", path);
    state->root->modified = weft_timespec_max(state->root->modified, info.st_mtim);
    state->bytes_read += text->length;
    return WEFT_OK;
}

static weft_status expand_file(expansion *state, const open_file *includer, const char *path) {
    weft_string_buffer text = {0};
    weft_status status = read_text(state, path, &text);
    if (status == WEFT_OK) {
        size_t bom_length = strncmp(text.data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
        status =
            append_lines(state, &(open_file){includer, path, .line = 1}, text.data + bom_length);
    }
    weft_string_buffer_free(&text);
    return status;
}

weft_status weft_kernel_file_expand(weft_kernel_file *file, weft_error *error) {
    char absolute[PATH_MAX];
    expansion state = {file, &file->source, .error = error};
    // A path that cannot be resolved cannot be opened either, and that error names the cause.
    const char *path = !file->text && realpath(file->path, absolute) ? absolute : file->path;
    WEFT_TRY(file->text ? append_lines(&state, &(open_file){nullptr, path, .line = 1}, file->text)
                        : expand_file(&state, nullptr, path));
    return file->source.failed ? weft_fail_memory(error) : WEFT_OK;
}

void weft_kernel_append_define(weft_string_buffer *source, const char *name, double value) {
    if (value == floor(value) && fabs(value) <= INT_MAX) {
        weft_string_buffer_printf(source, "#define %s %d\n", name, (int)value);
        return;
    }
    // Hexadecimal with no point is exact, and the same in every locale.
    int exponent = 0;
    float mantissa = ldexpf(frexpf(fabsf((float)value), &exponent), 24);
    weft_string_buffer_printf(source, "#define %s %s0x%Xp%df\n", name, value < 0 ? "-" : "",
                              (unsigned)mantissa, exponent - 24);
}

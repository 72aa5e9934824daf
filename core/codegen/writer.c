#include "codegen/writer.h"

#include "base/embedded.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

weft_code_fragment weft_format_fragment(const char *format, ...) {
    weft_code_fragment fragment;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fragment.text, sizeof fragment.text, format, arguments);
    va_end(arguments);
    return fragment;
}

void weft_write_line(weft_writer *w, const char *format, ...) {
    char line[4 * sizeof(weft_code_fragment)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    w->indent_level -= line[0] == '}';
    for (int i = 0; i < w->indent_level; i++)
        weft_string_buffer_append_string(w->source, "    ");
    weft_string_buffer_append_string(w->source, line);
    weft_string_buffer_append_string(w->source, "\n");
    w->indent_level += line[strlen(line) - 1] == '{';
}

// False if `key` was included before.
static bool mark_included(weft_writer *w, const char *key) {
    for (size_t i = 0; i < w->included.length; i += strlen(w->included.data + i) + 1)
        if (strcmp(w->included.data + i, key) == 0)
            return false;
    weft_string_buffer_append(&w->included, key, strlen(key) + 1);
    return !w->included.failed;
}

void weft_include_file(weft_writer *w, const char *file) {
    static const char directive[] = "#include \"";
    if (!file || !mark_included(w, file))
        return;
    const char *text = weft_embedded_get_text(weft_embedded_kernels, file);
    if (!text && !strchr(file, '/')) {
        weft_include_schedule_file(w, file);
        return;
    }
    if (!text) {
        weft_string_buffer_printf(w->source, "#error there is no kernels/%s\n", file);
        return;
    }
    static const char guard[] = "#pragma once\n"; // of a header that the host includes too
    const char *guard_start = strstr(text, guard);
    if (guard_start)
        text = guard_start + strlen(guard);
    for (const char *match; (match = strstr(text, directive));) {
        const char *name = match + strlen(directive);
        int length = (int)strcspn(name, "\"");
        weft_string_buffer_append(w->source, text, match - text);
        weft_include_file(w, weft_format_fragment("%.*s", length, name).text);
        text = name + length + 1;
    }
    weft_string_buffer_append_string(w->source, text);
    weft_string_buffer_append_string(w->source, "\n");
}

void weft_include_text(weft_writer *w, const char *text) {
    if (text && mark_included(w, text))
        weft_string_buffer_printf(w->source, "%s\n", text);
}

void weft_include_schedule_file(weft_writer *w, const char *file) {
    const char *directory = w->plan->schedule == WEFT_SCHEDULE_CPU ? "cpu" : "gpu";
    weft_include_file(w, weft_format_fragment("%s/%s", directory, file).text);
}

void weft_include_function(weft_writer *w, int m) {
    const weft_fused_stage *fused = weft_get_fused_stage(w, m);
    if (fused->buffer >= 0)
        return;
    weft_include_file(w, weft_stage_get_function(fused->stage)->file);
    weft_include_text(w, weft_stage_get_function(fused->stage)->text);
}

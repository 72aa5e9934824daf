#include "runtime/build_log.h"

#include "base/string_buffer.h"

#include <stdlib.h>
#include <string.h>

static const char unnamed_prefix[] = "<kernel>:";

static void append_location(weft_string_buffer *buffer, const char *source, long line) {
    static const char directive[] = "#line ";
    const char *name = nullptr; // after its opening quote
    long line_offset = 0;
    for (long physical_line = 1; physical_line < line && *source; physical_line++) {
        char *end = nullptr;
        long number = strncmp(source, directive, strlen(directive))
                          ? 0
                          : strtol(source + strlen(directive), &end, 10);
        if (number) {
            line_offset = number - (physical_line + 1);
            name = strncmp(end, " \"", 2) ? name : end + 2;
        }
        source += strcspn(source, "\n");
        source += *source == '\n';
    }
    for (const char *c = name; c && *c && *c != '"'; c++) {
        c += c[0] == '\\' && c[1];
        weft_string_buffer_append(buffer, c, 1);
    }
    weft_string_buffer_printf(buffer, "%s%ld", name ? ":" : unnamed_prefix, line + line_offset);
}

char *weft_build_log_map_locations(const char *log, const char *source) {
    weft_string_buffer buffer = {0};
    for (const char *match; (match = strstr(log, unnamed_prefix));) {
        char *end;
        weft_string_buffer_append(&buffer, log, match - log);
        append_location(&buffer, source, strtol(match + strlen(unnamed_prefix), &end, 10));
        log = end;
    }
    weft_string_buffer_append_string(&buffer, log);
    return weft_string_buffer_detach(&buffer);
}

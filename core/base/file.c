#include "base/file.h"

#include <errno.h>
#include <stdio.h>

int weft_file_read(const char *path, size_t limit, weft_string_buffer *text, struct stat *info) {
    FILE *file = fopen(path, "rbe");
    bool is_readable = file && fstat(fileno(file), info) == 0;
    while (is_readable && !feof(file) && !text->failed && text->length <= limit) {
        char bytes[4096];
        weft_string_buffer_append(text, bytes, fread(bytes, 1, sizeof bytes, file));
        is_readable = !ferror(file);
    }
    int error_number = is_readable ? 0 : errno;
    if (file)
        fclose(file);
    return error_number;
}

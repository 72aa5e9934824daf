// The input is a kernel file. Its lines follow each other with no gap, and cover every newline.
#include "fuzzing.h"
#include "graph/c_lines.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_strings(data, size);
    const char *end = text + strlen(text);
    for (const char *cursor = text; *cursor;) {
        weft_c_line line = weft_c_line_read(cursor);
        fuzz_require(line.start == cursor && line.end > cursor && line.end <= end);
        fuzz_require(line.end == end || (line.end[-1] == '\n' && line.newlines > 0));
        fuzz_require(!line.directive || (line.directive > cursor && line.operand <= line.end));
        cursor = line.end;
    }
    free(text);
    return 0;
}

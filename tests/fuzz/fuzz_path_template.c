// The input's lines are a template, a directory, a stem, an extension and a param's value. Whatever
// they are, a path that comes out stays inside the output directory.
#include "fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_strings(data, size), *remaining = text;
    const char *lines[5];
    for (int i = 0; i < WEFT_ARRAY_LENGTH(lines); i++)
        lines[i] = remaining ? strsep(&remaining, "\n") : "";
    weft_graph graph = {
        .output_count = 1,
        .outputs = &(weft_graph_output){.name = "small", .path = lines[0]},
        .param_count = 1,
        .params = &(weft_graph_param){.name = "size", .text = lines[4]},
    };
    char *path;
    if (weft_graph_expand_output_path(&graph, 0, lines[1], lines[2], lines[3], &path, nullptr) ==
        WEFT_OK) {
        for (char *parts = path; parts;) {
            const char *part = strsep(&parts, "/");
            fuzz_require(*part && strcmp(part, ".") != 0 && strcmp(part, "..") != 0);
        }
        free(path);
    }
    free(text);
    return 0;
}

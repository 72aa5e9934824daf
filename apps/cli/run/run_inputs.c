// The inputs of weft run: its operands, then the names in --files-from.
#include "../output.h"
#include "run_options.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool read_list(const char *path, char **text, size_t *size) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    FILE *copy = file ? open_memstream(text, size) : nullptr;
    char block[1 << 16];
    while (copy && !feof(file) && !ferror(file))
        fwrite(block, 1, fread(block, 1, sizeof block, file), copy);
    bool complete = copy && !ferror(file) && !ferror(copy);
    if (copy && fclose(copy) != 0)
        complete = false;
    if (file && file != stdin)
        fclose(file);
    return complete;
}

// Splits the list into NUL-terminated names. One that has NULs already is left as it is.
static void split_lines(char *text, size_t size) {
    static const char bom[] = "\xef\xbb\xbf";
    if (memchr(text, '\0', size))
        return;
    if (strncmp(text, bom, strlen(bom)) == 0)
        memset(text, 0, strlen(bom));
    for (size_t i = 0; i < size; i++)
        if (text[i] == '\n' || (text[i] == '\r' && (text[i + 1] == '\n' || !text[i + 1])))
            text[i] = '\0';
}

static bool is_utf16(const char *text) {
    return strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0;
}

// Returns the number of names. `names` may be nullptr.
static size_t collect_names(const char *text, size_t size, const char **names) {
    size_t count = 0;
    for (size_t offset = 0; offset < size; offset += strlen(text + offset) + 1) {
        if (text[offset] && names)
            names[count] = strcmp(text + offset, "-") == 0 ? "./-" : text + offset;
        count += text[offset] != '\0';
    }
    return count;
}

static int check_standard_input(const cli_args *args, const char *list) {
    int images = 0;
    for (int i = 0; i < args->operand_count; i++)
        images += strcmp(args->operands[i], "-") == 0;
    if (images + (list && strcmp(list, "-") == 0) > 1)
        return cli_fail_usage(args, "standard input can be read only once");
    if (images && isatty(STDIN_FILENO))
        return cli_fail_usage(args, "standard input is a terminal; pipe an image to it");
    return CLI_EXIT_OK;
}

int run_settings_read_inputs(const cli_args *args, run_settings *settings) {
    const char *list = cli_get_value(args, "files-from");
    if (!list && !args->operand_count)
        return cli_fail_usage(args,
                              "give a pipeline, and then at least one input file or directory");
    if (check_standard_input(args, list) != CLI_EXIT_OK)
        return CLI_EXIT_USAGE;
    size_t size = 0;
    if (list && !read_list(list, &settings->list, &size))
        return cli_fail_usage(args, "cannot read the list %s: %s", list, strerror(errno));
    if (list && is_utf16(settings->list))
        return cli_fail_usage(args, "the list %s is in UTF-16; save it as UTF-8", list);
    if (list)
        split_lines(settings->list, size);

    size_t count = args->operand_count + collect_names(settings->list, size, nullptr);
    settings->inputs = calloc(count + 1, sizeof *settings->inputs);
    if (!settings->inputs)
        return cli_fail_memory();
    for (int i = 0; i < args->operand_count; i++)
        settings->inputs[i] = args->operands[i];
    collect_names(settings->list, size, settings->inputs + args->operand_count);
    settings->batch.inputs = settings->inputs;
    settings->batch.input_count = count;
    return CLI_EXIT_OK;
}

// --input, --size, --pixel-format, and the options that say how long to measure.
#include "../output.h"
#include "bench_cases.h"

#include <stdlib.h>
#include <string.h>

char **bench_split_list(const char *list) {
    size_t length = strlen(list);
    char **items = calloc(length + 2, sizeof *items + 1);
    if (!items)
        return nullptr;
    char *text = items[0] = memcpy(items + length + 2, list, length + 1);
    bool quoted = false;
    for (int count = 1, depth = 0; *text; text++) {
        if (quoted && *text == '\\' && text[1])
            text++;
        else if (*text == '"')
            quoted = !quoted;
        else if (!quoted)
            depth += (*text == '[' || *text == '{') - (*text == ']' || *text == '}');
        if (*text == ',' && !quoted && !depth) {
            *text = '\0';
            items[count++] = text + 1;
        }
    }
    return items;
}

static int add_image(bench_cases *cases, weft_bench_options image) {
    weft_bench_options *grown = reallocarray(cases->images, cases->image_count + 1, sizeof *grown);
    if (!grown)
        return cli_fail_memory();
    cases->images = grown;
    grown[cases->image_count++] = image;
    return CLI_EXIT_OK;
}

// Every item of an option that may be both repeated and a list.
static char **gather_items(const cli_args *args, const char *name, const char *fallback) {
    char *joined = nullptr;
    size_t size = 0;
    FILE *stream = open_memstream(&joined, &size);
    if (!stream)
        return nullptr;
    for (int i = 0; i < args->option_count; i++)
        if (strcmp(args->options[i].option->name, name) == 0)
            fprintf(stream, ",%s", args->options[i].value);
    char **items =
        fclose(stream) == 0 && joined ? bench_split_list(size ? joined + 1 : fallback) : nullptr;
    free(joined);
    return items;
}

static int add_generated(const cli_args *args, weft_bench_options image, char **sizes,
                         char **formats, bench_cases *cases) {
    weft_error error;
    for (char **size = sizes; *size; size++)
        for (char **format = formats; *format; format++) {
            if (!cli_parse_size(args, *size, &image.width, &image.height))
                return CLI_EXIT_USAGE;
            if (weft_pixel_format_parse(*format, &image.format, &error) != WEFT_OK)
                return cli_fail(&error);
            if (add_image(cases, image) != CLI_EXIT_OK)
                return CLI_EXIT_FAILED;
        }
    return CLI_EXIT_OK;
}

static int add_files(const cli_args *args, weft_bench_options image, bench_cases *cases) {
    if (cli_has_option(args, "size") || cli_has_option(args, "pixel-format"))
        return cli_fail_usage(args, "--input has its own size and pixel format");
    int status = CLI_EXIT_OK;
    for (int i = 0; status == CLI_EXIT_OK && i < args->option_count; i++) {
        image.file = args->options[i].value;
        if (strcmp(args->options[i].option->name, "input") == 0)
            status = add_image(cases, image);
    }
    return status;
}

int bench_read_images(const cli_args *args, bench_cases *cases) {
    long long runs = 0, milliseconds = 1000;
    if (!cli_parse_integer(args, "runs", 1, 100000, &runs) ||
        !cli_parse_integer(args, "time", 1, 3600000, &milliseconds))
        return CLI_EXIT_USAGE;
    weft_bench_options image = {sizeof image, .exact = cli_has_option(args, "exact"),
                                .run_only = cli_has_option(args, "run-only"), .runs = (int)runs,
                                .seconds = (double)milliseconds / 1e3};
    if (cli_has_option(args, "input"))
        return add_files(args, image, cases);
    char **sizes = gather_items(args, "size", "4000x3000");
    char **formats = gather_items(args, "pixel-format", "rgb8");
    int status =
        sizes && formats ? add_generated(args, image, sizes, formats, cases) : cli_fail_memory();
    free(sizes);
    free(formats);
    return status;
}

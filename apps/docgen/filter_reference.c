#include "docgen.h"

#include "../cli/describe.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

// Prints `text` so that Markdown shows it as it is, then `after`.
static void put_text(const char *text, const char *after) {
    for (; *text; text++)
        printf("%s%c", strchr("\\*|<[", *text) ? "\\" : "", *text);
    fputs(after, stdout);
}

static void put_params(const weft_param *param) {
    if (param->name)
        puts("\n| Parameter | Meaning | Allowed | Default |\n|---|---|---|---|");
    for (; param->name; param++) {
        char allowed[WEFT_PARAM_PHRASE_SIZE];
        printf("| `%s` | ", param->name);
        put_text(param->help, " | ");
        put_text(weft_param_allowed(param, allowed), " | ");
        printf(param->fallback ? "`%s` |\n" : "%s |\n", cli_param_get_default(param));
    }
}

static void put_filter(const weft_filter_info *filter, const char *docs_directory) {
    printf("\n## %s\n\n", filter->name);
    put_text(filter->definition, "\n");
    if (filter->max_inputs != 1)
        printf("\nInputs: %s.\n", cli_format_filter_inputs(filter).text);
    put_params(filter->params);
    printf("\n```\n%s\n```\n", filter->example);
    char image_path[PATH_MAX];
    snprintf(image_path, sizeof image_path, "%s/images/%s.jpg", docs_directory, filter->name);
    if (access(image_path, F_OK) == 0)
        printf("\n![Before and after %s](images/%s.jpg)\n", filter->name, filter->name);
}

void write_filter_reference(const char *docs_directory) {
    puts("<!-- Generated from the filters' tables by ./dev docs. -->\n# Filters\n\n"
         "Each example is a chain for `weft run -e`. [Pipelines](pipelines.md) says how filters "
         "are\n"
         "joined and what pixel values mean. `weft filters NAME` prints the same in a terminal.\n"
         "The `builtin:` files are those in [pipelines/](../pipelines).\n\n"
         "| Filter | Purpose |\n|---|---|");
    weft_filter_info filter;
    for (int i = 0; weft_filter_describe(i, &filter); i++) {
        printf("| [`%s`](#%s) | ", filter.name, filter.name);
        put_text(filter.summary, " |\n");
    }
    for (int i = 0; weft_filter_describe(i, &filter); i++)
        put_filter(&filter, docs_directory);
}

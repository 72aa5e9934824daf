// PIPELINE, -e, --set and --no-code, for every command that takes a pipeline.
#include "args.h"
#include "output.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// A shipped name wins over a directory of that name, which is likely to be the output of the last
// run.
static bool is_file_argument(const char *argument) {
    struct stat info;
    if (stat(argument, &info) == 0)
        return !S_ISDIR(info.st_mode) || !weft_shipped_json(argument);
    return strpbrk(argument, "/.") && !strpbrk(argument, "=|");
}

static weft_status load_pipeline(const cli_args *args, const weft_pipeline_options *options,
                                 weft_pipeline **pipeline, weft_error *error) {
    if (!args->pipeline)
        return weft_pipeline_from_chain(cli_get_value(args, "chain"), options, pipeline, error);
    if (is_file_argument(args->pipeline))
        return weft_pipeline_from_file(args->pipeline, options, pipeline, error);
    return weft_pipeline_from_shipped(args->pipeline, options, pipeline, error);
}

static bool is_chain_argument(const char *argument) {
    int index;
    return strpbrk(argument, "=|") || weft_filter_index(argument, &index, nullptr) == WEFT_OK;
}

static int load_and_report(const cli_args *args, bool applies_overrides, weft_pipeline **pipeline) {
    *pipeline = nullptr;
    const char **overrides = calloc(args->option_count + 1, sizeof *overrides);
    if (!overrides)
        return cli_fail_memory();
    weft_pipeline_options options = {sizeof options, overrides,
                                     .refuse_code = cli_has_option(args, "no-code")};
    int chain_count = 0;
    for (const cli_parsed_option *parsed = args->options;
         parsed < args->options + args->option_count; parsed++) {
        chain_count += strcmp(parsed->option->name, "chain") == 0;
        if (applies_overrides && strcmp(parsed->option->name, "set") == 0)
            overrides[options.override_count++] = parsed->value;
    }
    weft_error error = {WEFT_ERROR_USAGE, "give -e once, and join the filters with |"};
    weft_status status =
        chain_count > 1 ? error.status : load_pipeline(args, &options, pipeline, &error);
    free(overrides);
    if (status == WEFT_OK)
        return CLI_EXIT_OK;
    cli_fail(&error);
    if (args->pipeline && !weft_shipped_json(args->pipeline) && !is_file_argument(args->pipeline))
        fputs(is_chain_argument(args->pipeline) ? "To run filters by name, put -e before them.\n"
                                                : "There is no file of that name either.\n",
              stderr);
    return status == WEFT_ERROR_MEMORY ? CLI_EXIT_FAILED : CLI_EXIT_USAGE;
}

int cli_load_pipeline(const cli_args *args, weft_pipeline **pipeline) {
    return load_and_report(args, true, pipeline);
}

int cli_load_pipeline_without_overrides(const cli_args *args, weft_pipeline **pipeline) {
    return load_and_report(args, false, pipeline);
}

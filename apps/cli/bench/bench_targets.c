// The pipelines that the operand of `weft bench` names, expanded by --set and --sweep.
#include "../output.h"
#include "bench_cases.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { MAX_TARGETS = 10000 };

// Takes ownership of `pipeline`, even on failure. `base_settings` and `setting` are joined.
static int add_target(bench_cases *cases, const char *name, const char *base_settings,
                      const char *setting, weft_pipeline *pipeline) {
    bench_target *grown = reallocarray(cases->targets, cases->target_count + 1, sizeof *grown);
    if (!grown) {
        weft_pipeline_destroy(pipeline);
        return cli_fail_memory();
    }
    cases->targets = grown;
    bench_target *added = &grown[cases->target_count++];
    *added = (bench_target){strdup(name), .pipeline = pipeline};
    if (asprintf(&added->settings, "%s%s%s", base_settings, *base_settings ? " " : "", setting) < 0)
        added->settings = nullptr;
    return added->name && added->settings ? CLI_EXIT_OK : cli_fail_memory();
}

// The suite skips an example that does not load, such as one that --no-code rejects.
static int add_example(const weft_filter_info *filter, const weft_pipeline_options *options,
                       bool in_suite, bench_cases *cases) {
    weft_pipeline *pipeline;
    weft_error cause, error = {.status = WEFT_ERROR_USAGE};
    if (weft_pipeline_from_chain(filter->example, options, &pipeline, &cause) == WEFT_OK)
        return add_target(cases, filter->name, "", "", pipeline);
    snprintf(error.message, sizeof error.message,
             "the example of %s is not timed (give your own with -e): %.3000s", filter->name,
             cause.message);
    int status = cli_fail(&error);
    return in_suite ? CLI_EXIT_OK : status;
}

static int add_kernel(const char *path, const char *name, const weft_pipeline_options *options,
                      bench_cases *cases) {
    weft_recipe *recipe = weft_recipe_create();
    weft_recipe_add_node(recipe, "kernel");
    weft_recipe_string(recipe, "id", name);
    weft_recipe_string(recipe, "file", path);
    weft_recipe_string(recipe, "name", name);
    weft_pipeline *pipeline;
    weft_error error;
    weft_status status = weft_pipeline_from_recipe(recipe, options, &pipeline, &error);
    weft_recipe_destroy(recipe);
    return status == WEFT_OK ? add_target(cases, name, "", "", pipeline) : cli_fail(&error);
}

static int add_kernels(const cli_args *args, weft_context *context,
                       const weft_pipeline_options *options, bench_cases *cases) {
    const char *path = args->pipeline;
    if (options->refuse_code)
        return cli_fail_usage(args, "%s is code, which --no-code rejects", path);
    if (cli_has_option(args, "kernel"))
        return add_kernel(path, cli_get_value(args, "kernel"), options, cases);
    weft_compiled compiled;
    weft_error error;
    if (weft_compile_file(context, 0, path, nullptr, &compiled, &error) != WEFT_OK)
        return cli_fail(&error);
    int status = *compiled.kernels ? CLI_EXIT_OK : cli_fail_usage(args, "%s has no kernel", path);
    for (char *rest = compiled.kernels; status == CLI_EXIT_OK && rest;)
        status = add_kernel(path, strsep(&rest, ";"), options, cases);
    weft_compiled_free(&compiled);
    return status;
}

// A file comes first, then a shipped pipeline, then a filter.
static int add_operand(const cli_args *args, weft_context *context, bench_cases *cases) {
    weft_pipeline_options options = {sizeof options,
                                     .refuse_code = cli_has_option(args, "no-code")};
    const char *operand = args->pipeline, *extension = operand ? strrchr(operand, '.') : nullptr;
    if (extension && strcasecmp(extension, ".cl") == 0)
        return add_kernels(args, context, &options, cases);
    if (cli_has_option(args, "kernel"))
        return cli_fail_usage(args, "--kernel is only for a .cl file");
    struct stat info;
    bool is_name = operand && !weft_shipped_json(operand) &&
                   (stat(operand, &info) != 0 || S_ISDIR(info.st_mode));
    bool suite = is_name && strcmp(operand, "suite") == 0;
    int status = CLI_EXIT_OK;
    const char *nearest = nullptr;
    weft_filter_info filter;
    for (int i = 0; is_name && status == CLI_EXIT_OK && weft_filter_describe(i, &filter); i++) {
        nearest = weft_nearer_name(operand, nearest, filter.name);
        if (suite || strcmp(operand, filter.name) == 0)
            status = add_example(&filter, &options, suite, cases);
    }
    if (status != CLI_EXIT_OK || cases->target_count)
        return status;
    weft_pipeline *pipeline;
    status = cli_load_pipeline_without_overrides(args, &pipeline);
    if (status != CLI_EXIT_OK && nearest)
        fprintf(stderr, "Did you mean the filter '%s'?\n", nearest);
    return status ? status
                  : add_target(cases, operand ? operand : cli_get_value(args, "chain"), "", "",
                               pipeline);
}

static int add_variant(const bench_target *base, const char *setting, bench_cases *cases) {
    weft_pipeline *pipeline;
    weft_error error;
    if (weft_bench_vary(base->pipeline, setting, &pipeline, &error) != WEFT_OK)
        return cli_fail(&error);
    return add_target(cases, base->name, base->settings, setting, pipeline);
}

static int add_sweep(const cli_args *args, const bench_target *base, const char *sweep,
                     bench_cases *cases) {
    const char *equals = strchr(sweep, '=');
    if (!equals)
        return cli_fail_usage(args, "--sweep takes a list such as sigma=1,2,4, not '%s'", sweep);
    char **values = bench_split_list(equals + 1);
    int status = values ? CLI_EXIT_OK : cli_fail_memory();
    for (char **value = values; values && status == CLI_EXIT_OK && *value; value++) {
        char *setting = nullptr;
        if (cases->target_count == MAX_TARGETS)
            status = cli_fail_usage(args, "the sweeps have over %d combinations", MAX_TARGETS);
        else if (asprintf(&setting, "%.*s=%s", (int)(equals - sweep), sweep, *value) < 0)
            status = cli_fail_memory();
        else {
            status = add_variant(base, setting, cases);
            free(setting);
        }
    }
    free(values);
    return status;
}

int bench_read_targets(const cli_args *args, weft_context *context, bench_cases *cases) {
    int status = add_operand(args, context, cases);
    for (const cli_parsed_option *parsed = args->options;
         status == CLI_EXIT_OK && parsed < args->options + args->option_count; parsed++) {
        bool sweeps = strcmp(parsed->option->name, "sweep") == 0;
        if (!sweeps && strcmp(parsed->option->name, "set") != 0)
            continue;
        bench_cases bases = {cases->targets, .target_count = cases->target_count};
        cases->targets = nullptr;
        cases->target_count = 0;
        for (int i = 0; status == CLI_EXIT_OK && i < bases.target_count; i++)
            status = sweeps ? add_sweep(args, &bases.targets[i], parsed->value, cases)
                            : add_variant(&bases.targets[i], parsed->value, cases);
        bench_cases_free(&bases);
    }
    return status;
}

void bench_cases_free(bench_cases *cases) {
    for (int i = 0; i < cases->target_count; i++) {
        free(cases->targets[i].name);
        free(cases->targets[i].settings);
        weft_pipeline_destroy(cases->targets[i].pipeline);
    }
    free(cases->targets);
    free(cases->images);
}

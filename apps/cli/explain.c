#include "args.h"
#include "output.h"

#include <stdlib.h>
#include <string.h>

static weft_schedule get_schedule(const cli_args *args) {
    const char *name =
        cli_get_value(args, "schedule") ? cli_get_value(args, "schedule") : getenv("WEFT_SCHEDULE");
    return name && strcmp(name, "gpu") == 0 ? WEFT_SCHEDULE_GPU : WEFT_SCHEDULE_CPU;
}

static int run_explain_command(const cli_args *args) {
    weft_explain_options options = {sizeof options, .schedule = get_schedule(args),
                                    .exact = cli_has_option(args, "exact")};
    weft_error error;
    if (cli_has_option(args, "dot") && cli_has_option(args, "source"))
        return cli_fail_usage(args, "choose one of --dot and --source");
    options.form = cli_has_option(args, "dot")      ? WEFT_EXPLAIN_DOT
                   : cli_has_option(args, "source") ? WEFT_EXPLAIN_SOURCE
                                                    : WEFT_EXPLAIN_TEXT;
    const char *size = cli_get_value(args, "size");
    if (size && !cli_parse_size(args, size, &options.width, &options.height))
        return CLI_EXIT_USAGE;
    const char *format = cli_get_value(args, "pixel-format");
    if (format && weft_pixel_format_parse(format, &options.format, &error))
        return cli_fail(&error);

    weft_pipeline *pipeline;
    int status = cli_load_pipeline(args, &pipeline);
    if (status)
        return status;
    char *text;
    if (weft_pipeline_explain(pipeline, &options, &text, &error))
        status = cli_fail(&error);
    for (char *rest = text, *line; (line = strsep(&rest, "\n")) && (rest || *line); putchar('\n'))
        cli_put_text(stdout, line);
    weft_free(text);
    weft_pipeline_destroy(pipeline);
    return status;
}

const cli_command cli_explain_command = {
    .name = "explain",
    .operands = "PIPELINE",
    .summary = "show the kernels that a pipeline becomes",
    .description = "Shows the plan for a pipeline: which nodes fuse into which kernel, and the "
                   "buffers between kernels. Needs no OpenCL device.",
    .options =
        (const cli_option[]){
            {.name = "dot", .help = "print the plan as a Graphviz graph"},
            {.name = "source", .help = "print the generated OpenCL C"},
            {.name = "schedule",
             .help = "which kind of device to plan for ($WEFT_SCHEDULE, else cpu)",
             .choices = (const char *const[]){"cpu", "gpu", nullptr}},
            {.name = "size", .value = "WxH", .help = "of the input (4000x3000)"},
            {.name = "pixel-format", .value = "NAME", .help = "of the input (rgb8)"},
            {.name = "exact", .help = "plan without approximations"},
            {0}},
    .examples =
        (const cli_example[]){
            {"weft explain web", "see what fuses"},
            {"weft explain glow --dot | dot -Tsvg > plan.svg", "draw the plan"},
            {"weft explain edges --source --schedule gpu", "read a GPU's kernels"},
            {0}},
    .takes_pipeline = true,
    .run = run_explain_command,
};

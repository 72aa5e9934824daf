#include "args.h"
#include "output.h"

// Prints "  LABEL  name", and `value` after `separator` if there is one.
static void put_property(const char *label, const char *name, const char *separator,
                         const char *value) {
    printf("  %-8s", label);
    cli_put_text(stdout, name);
    if (value) {
        fputs(separator, stdout);
        cli_put_text(stdout, value);
    }
    putchar('\n');
}

static int run_check_command(const cli_args *args) {
    weft_pipeline *pipeline;
    int status = cli_load_pipeline(args, &pipeline);
    if (status)
        return status;
    int nodes = weft_pipeline_node_count(pipeline), outputs = weft_pipeline_output_count(pipeline);
    printf("ok: %d node%s, %d output%s\n", nodes, nodes == 1 ? "" : "s", outputs,
           outputs == 1 ? "" : "s");
    if (*weft_pipeline_description(pipeline))
        put_property("about", weft_pipeline_description(pipeline), nullptr, nullptr);
    const char *name;
    for (int i = 0; (name = weft_pipeline_param_name(pipeline, i)); i++)
        put_property("param", name, " = ", weft_pipeline_param_value(pipeline, i));
    for (int i = 1; (name = weft_pipeline_input_name(pipeline, i)); i++)
        put_property("input", name, nullptr, nullptr);
    for (int i = 0; (name = weft_pipeline_output_name(pipeline, i)); i++)
        put_property("output", name, " -> ", weft_pipeline_output_path(pipeline, i));
    for (int i = 0; (name = weft_pipeline_unused_node(pipeline, i)); i++)
        put_property("unused", name, " ", "reaches no output, and is not computed");
    weft_pipeline_destroy(pipeline);
    return CLI_EXIT_OK;
}

const cli_command cli_check_command = {
    .name = "check",
    .operands = "PIPELINE",
    .summary = "validate a pipeline",
    .description = "Validates a pipeline and the files that it names, and lists its params, its "
                   "outputs and any node that reaches no output. Needs no OpenCL device.",
    .examples =
        (const cli_example[]){
            {"weft check look.json", "find the first mistake in a file"},
            {"weft check web --set size=800", "see a shipped pipeline's params"},
            {0},
        },
    .takes_pipeline = true,
    .run = run_check_command,
};

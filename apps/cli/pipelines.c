#include "args.h"
#include "help.h"

static int run_pipelines_command(const cli_args *args) {
    if (args->operand_count == 0) {
        cli_for_each_shipped_pipeline(cli_put_list_entry, stdout);
        return CLI_EXIT_OK;
    }
    const char *json = weft_shipped_json(args->operands[0]);
    if (json) {
        fputs(json, stdout);
        return CLI_EXIT_OK;
    }
    // Loading fails too, and names the nearest match.
    weft_error error;
    weft_pipeline *unused;
    (void)weft_pipeline_from_shipped(args->operands[0], nullptr, &unused, &error);
    return cli_fail(&error);
}

const cli_command cli_pipelines_command = {
    .name = "pipelines",
    .operands = "[NAME]",
    .summary = "list the shipped pipelines, or print one",
    .description =
        "Lists the pipelines that are built into weft. With a NAME, prints that one's JSON.",
    .examples =
        (const cli_example[]){
            {"weft pipelines web > mine.json", "start a pipeline of your own from a shipped one"},
            {0},
        },
    .max_operands = 1,
    .suggest = weft_shipped_name,
    .run = run_pipelines_command,
};

#include "command.h"

// Each NAME here is defined as cli_NAME_command in NAME.c.
#define COMMANDS(X)                                                                                \
    X(run)                                                                                         \
    X(check)                                                                                       \
    X(explain)                                                                                     \
    X(filters)                                                                                     \
    X(pipelines)                                                                                   \
    X(devices)                                                                                     \
    X(compile)                                                                                     \
    X(bench)                                                                                       \
    X(cache)                                                                                       \
    X(schema)                                                                                      \
    X(completion)

#define DECLARE(name) extern const cli_command cli_##name##_command;
COMMANDS(DECLARE)

#define ADDRESS(name) &cli_##name##_command,
const cli_command *const cli_commands[] = {COMMANDS(ADDRESS) nullptr};

static const cli_option pipeline_options[] = {
    {.name = "chain",
     .letter = 'e',
     .value = "CHAIN",
     .help = "in place of PIPELINE, filters in a row: 'resize width=800 | unsharp'"},
    {.name = "set", .value = "NAME=VALUE", .help = "change one of the pipeline's params"},
    {.name = "no-code", .help = "reject a pipeline that carries OpenCL code of its own"},
    {0},
};

static const cli_option common_options[] = {
    {.name = "help", .letter = 'h', .help = "show this help"},
    {0},
};

const cli_option *cli_command_get_option(const cli_command *command, int index) {
    const cli_option *tables[] = {
        command->options, command->takes_pipeline ? pipeline_options : nullptr, common_options};
    for (size_t i = 0; i < sizeof tables / sizeof tables[0]; i++)
        for (const cli_option *option = tables[i]; option && option->name; option++)
            if (index-- == 0)
                return option;
    return nullptr;
}

const char *cli_get_file_format_name(int index) {
    return weft_file_format_name((weft_file_format)(WEFT_FILE_DEFAULT + 1 + index));
}

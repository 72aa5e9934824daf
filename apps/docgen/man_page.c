#include "docgen.h"

#include "../cli/help.h"

// Prints `text` as a line of roff that holds no request or escape of its own.
static void put_line(FILE *stream, const char *text) {
    fputs("\\&", stream);
    for (; *text; text++) {
        const char *escape = *text == '\\'   ? "\\e"
                             : *text == '-'  ? "\\-"
                             : *text == '\'' ? "\\(aq"
                             : *text == '\n' ? "\n.PP\n\\&"
                                             : nullptr;
        fputs(escape ? escape : (char[]){*text, '\0'}, stream);
    }
    fputc('\n', stream);
}

static void put_entry(FILE *stream, const char *term, const char *description) {
    fputs(".TP\n.B\n", stream);
    put_line(stream, term);
    put_line(stream, description);
}

static void put_command(const cli_command *command) {
    puts(".SS");
    const char *usage[] = {"weft", command->name, command->operands, nullptr};
    cli_string title = cli_join_strings(usage, " ");
    put_line(stdout, title.text);
    put_line(stdout, command->description);
    const cli_option *option;
    for (int i = 0; (option = cli_command_get_option(command, i)); i++) {
        cli_string synopsis = cli_format_option_synopsis(option);
        put_entry(stdout, synopsis.text, option->help);
    }
    if (command->examples)
        puts(".PP\nExamples:");
    for (const cli_example *example = command->examples; example && example->command; example++)
        put_entry(stdout, example->command, example->purpose);
}

void write_man_page(void) {
    printf(".TH WEFT 1 \"\" \"weft %s\" \"User Commands\"\n", weft_version());
    puts(".SH NAME\nweft \\- run image pipelines as fused OpenCL kernels\n"
         ".SH SYNOPSIS\n.B weft\n.I COMMAND\n.RI [ ARGUMENT ...]\n"
         ".SH DESCRIPTION\n"
         "weft runs a graph of filters over image files and directories, on a GPU or the CPU.\n"
         "A PIPELINE is a JSON file, the name of a shipped pipeline, or a chain after \\-e.\n"
         ".SH COMMANDS");
    for (const cli_command *const *command = cli_commands; *command; command++)
        put_command(*command);
    puts(".SH SHIPPED PIPELINES");
    cli_for_each_shipped_pipeline(put_entry, stdout);
    puts(".SH FILTERS");
    weft_filter_info filter;
    for (int i = 0; weft_filter_describe(i, &filter); i++)
        put_entry(stdout, filter.name, filter.summary);
    puts(".SH ENVIRONMENT");
    put_entry(stdout, "WEFT_DEVICE", "the device to use when there is no --device");
    put_entry(stdout, "WEFT_CACHE_DIR",
              "the directory of compiled programs ($XDG_CACHE_HOME/weft)");
    put_entry(stdout, "WEFT_SCHEDULE", "cpu or gpu: use that schedule whatever the device");
    puts(".SH EXIT STATUS");
    put_entry(stdout, "0", "all done");
    put_entry(stdout, "1", "some files failed, and the rest are done");
    put_entry(stdout, "2", "wrong usage or pipeline; nothing was written");
    put_entry(stdout, "3", "no usable OpenCL device");
    put_entry(stdout, "130", "interrupted");
}

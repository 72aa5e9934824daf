#include "help.h"

enum { NAME_COLUMN = 16, OPTION_COLUMN = 26 };

cli_string cli_format_option_synopsis(const cli_option *option) {
    char letter[8] = "";
    if (option->letter)
        snprintf(letter, sizeof letter, "-%c, ", option->letter);
    cli_string choices = cli_join_option_values(option, "|");
    cli_string synopsis;
    snprintf(synopsis.text, sizeof synopsis.text, "%s--%s%s%.400s", letter, option->name,
             cli_option_takes_value(option) ? " " : "",
             option->value ? option->value : choices.text);
    return synopsis;
}

void cli_for_each_shipped_pipeline(void (*visit)(FILE *stream, const char *name,
                                                 const char *description),
                                   FILE *stream) {
    char name[WEFT_SHIPPED_NAME_SIZE];
    for (int i = 0; weft_shipped_name(i, name); i++) {
        // Not loaded, since a pipeline may need a param that has no default.
        cJSON *json = cJSON_Parse(weft_shipped_json(name));
        const char *description = cJSON_GetStringValue(cJSON_GetObjectItem(json, "description"));
        visit(stream, name, description ? description : "");
        cJSON_Delete(json);
    }
}

void cli_put_list_entry(FILE *stream, const char *name, const char *description) {
    cli_put_entry(stream, name, description, NAME_COLUMN);
}

void cli_print_overview(FILE *stream) {
    fputs("weft runs image pipelines as fused OpenCL kernels.\n\n"
          "Usage: weft COMMAND [ARGUMENT...]\n"
          "       weft --version\n\n"
          "Commands:\n",
          stream);
    for (const cli_command *const *command = cli_commands; *command; command++)
        cli_put_list_entry(stream, (*command)->name, (*command)->summary);
    fputs("\nShipped pipelines:\n", stream);
    cli_for_each_shipped_pipeline(cli_put_list_entry, stream);
    fputs("\nExamples:\n"
          "  weft run web photos/ -o out/\n"
          "  weft run -e 'resize width=800 | unsharp' photo.jpg -o small.webp\n\n"
          "'weft COMMAND --help' describes a command.\n",
          stream);
}

void cli_print_help(const cli_command *command) {
    printf("Usage: weft %s [OPTION...]%s%s\n\n", command->name, command->operands ? " " : "",
           command->operands ? command->operands : "");
    cli_put_wrapped(stdout, command->description, 0, 0);
    puts("\nOptions:");
    const cli_option *option;
    for (int i = 0; (option = cli_command_get_option(command, i)); i++) {
        cli_string synopsis = cli_format_option_synopsis(option);
        cli_put_entry(stdout, synopsis.text, option->help, OPTION_COLUMN);
    }
    if (command->takes_pipeline) {
        puts("\nPIPELINE is a JSON file, or one of these:");
        cli_for_each_shipped_pipeline(cli_put_list_entry, stdout);
    }
    if (command->examples)
        puts("\nExamples:");
    for (const cli_example *example = command->examples; example && example->command; example++)
        cli_put_entry(stdout, example->command, example->purpose, 6);
}

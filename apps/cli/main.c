#include "args.h"
#include "help.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

// Prints an error if there is no such command.
static const cli_command *find_command(const char *name) {
    const char *nearest = nullptr;
    for (const cli_command *const *command = cli_commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0)
            return *command;
        nearest = weft_nearer_name(name, nearest, (*command)->name);
    }
    cli_string hint = cli_format_suggestion("", nearest);
    fputs("weft: unknown command '", stderr);
    cli_put_text(stderr, name);
    fprintf(stderr, "'%s\nSee 'weft --help'.\n", hint.text);
    return nullptr;
}

static int run_command(const cli_command *command, int argc, char **argv) {
    cli_args args;
    int status = cli_args_parse(command, argc, argv, &args);
    if (status == CLI_EXIT_OK && cli_has_option(&args, "help"))
        cli_print_help(command);
    else if (status == CLI_EXIT_OK)
        status = command->run(&args);
    cli_args_free(&args);
    return status;
}

static int dispatch_command(int argc, char **argv) {
    if (argc < 2) {
        cli_print_overview(stderr);
        return CLI_EXIT_USAGE;
    }
    const char *word = argv[1];
    if (strcmp(word, "--version") == 0 || strcmp(word, "-V") == 0) {
        printf("weft %s\n", weft_version());
        return CLI_EXIT_OK;
    }
    bool help = strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
    if (help && argc == 2) {
        cli_print_overview(stdout);
        return CLI_EXIT_OK;
    }
    const cli_command *command = find_command(help ? argv[2] : word);
    if (!command)
        return CLI_EXIT_USAGE;
    if (!help)
        return run_command(command, argc - 1, argv + 1);
    cli_print_help(command);
    return CLI_EXIT_OK;
}

int main(int argc, char **argv) {
    // Names are shown as UTF-8, and numbers in one way, whatever the user's locale.
    setlocale(LC_CTYPE, "C.UTF-8");
    // PoCL would compile each kernel twice: for its launch, and in general form for its binary.
    // The general form runs as fast.
    setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
    int status = dispatch_command(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "weft: cannot write to standard output: %s\n", strerror(errno));
        return status ? status : CLI_EXIT_FAILED;
    }
    return status;
}

#include "args.h"
#include "describe.h"

#include <string.h>

static bool takes_path(const cli_option *option) {
    static const char *const kinds[] = {"DIR", "FILE", "LIST", "OUT"};
    for (size_t i = 0; option->value && i < sizeof kinds / sizeof kinds[0]; i++)
        if (strcmp(option->value, kinds[i]) == 0)
            return true;
    return false;
}

// Prints words with a space before each.
static void put_words(const char *const *words,
                      const char *(*suggest)(int, char[WEFT_SHIPPED_NAME_SIZE])) {
    for (; words && *words; words++)
        printf(" %s", *words);
    char buffer[WEFT_SHIPPED_NAME_SIZE];
    const char *word;
    for (int i = 0; suggest && (word = suggest(i, buffer)); i++)
        printf(" %s", word);
}

static void put_values(const cli_option *option) {
    if (option->get_value_name)
        printf(" %s", cli_join_option_values(option, " ").text);
    put_words(option->choices, strcmp(option->name, "chain") == 0 ? cli_get_filter_name : nullptr);
}

static void put_operands(const cli_command *command) {
    put_words(command->words, command->takes_pipeline ? weft_shipped_name : command->suggest);
}

static bool takes_paths(const cli_command *command) {
    return command->takes_pipeline ||
           (command->max_operands && !command->words && !command->suggest);
}

// Prints `text` inside single quotes, with a backslash before each of `special`.
static void put_quoted(const char *text, const char *special) {
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            printf("%s%c", strchr(special, *text) ? "\\" : "", *text);
    }
}

static void print_bash_command(const cli_command *command) {
    printf("    %s)\n        case $previous in\n", command->name);
    const cli_option *option;
    for (int i = 0; (option = cli_command_get_option(command, i)); i++) {
        if (!cli_option_takes_value(option))
            continue;
        printf("        --%s", option->name);
        if (option->letter)
            printf(" | -%c", option->letter);
        fputs(") words='", stdout);
        put_values(option);
        printf("'%s ;;\n", takes_path(option) ? " files=1" : "");
    }
    fputs("        *) words='", stdout);
    put_operands(command);
    printf("'%s options='", takes_paths(command) ? " files=1" : "");
    for (int i = 0; (option = cli_command_get_option(command, i)); i++)
        printf(" --%s", option->name);
    puts("' ;;\n        esac ;;");
}

static void print_bash_script(void) {
    puts("_weft() {\n"
         "    local current=$2 previous=$3 words='' options='' files=''\n"
         "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
         "    case ${COMP_WORDS[1]} in");
    for (const cli_command *const *command = cli_commands; *command; command++)
        print_bash_command(*command);
    fputs("    esac\n    if ((COMP_CWORD == 1)); then\n        words='", stdout);
    for (const cli_command *const *command = cli_commands; *command; command++)
        printf(" %s", (*command)->name);
    puts("' options='--help --version' files=''\n"
         "    fi\n"
         "    [[ $current == -* ]] && words=$options files=''\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\"\n"
         "        [[ $files ]] && compgen -f -- \"$current\")\n"
         "}\n"
         "complete -o filenames -F _weft weft");
}

static void print_zsh_option(const cli_option *option, const char *spelling) {
    printf("        '*%s[", spelling);
    put_quoted(option->help, "[]\\");
    putchar(']');
    if (takes_path(option)) {
        fputs(":path:_files", stdout);
    } else if (cli_option_takes_value(option)) {
        fputs(":value:(", stdout);
        put_values(option);
        putchar(')');
    }
    puts("' \\");
}

static void print_zsh_command(const cli_command *command) {
    printf("    %s) _arguments -S \\\n", command->name);
    const cli_option *option;
    for (int i = 0; (option = cli_command_get_option(command, i)); i++) {
        char spelling[64];
        snprintf(spelling, sizeof spelling, "--%s%s", option->name,
                 cli_option_takes_value(option) ? "=" : "");
        print_zsh_option(option, spelling);
        if (option->letter)
            print_zsh_option(option, (char[]){'-', option->letter, '\0'});
    }
    fputs("        '*:argument:{compadd --", stdout);
    put_operands(command);
    printf("%s}' ;;\n", takes_paths(command) ? "; _files" : "");
}

static void print_zsh_script(void) {
    puts("#compdef weft\n_weft() {\n    local -a names=(");
    for (const cli_command *const *command = cli_commands; *command; command++) {
        printf("        '%s:", (*command)->name);
        put_quoted((*command)->summary, "\\");
        puts("'");
    }
    puts("    )\n"
         "    if ((CURRENT == 2)); then _describe command names; return; fi\n"
         "    shift words; ((CURRENT--))\n"
         "    case $words[1] in");
    for (const cli_command *const *command = cli_commands; *command; command++)
        print_zsh_command(*command);
    puts("    esac\n}\n"
         "if [[ $funcstack[1] == _weft ]]; then _weft \"$@\"; else compdef _weft weft; fi");
}

static void print_fish_command(const cli_command *command) {
    printf("complete -c weft -n __fish_use_subcommand -a %s -d '", command->name);
    put_quoted(command->summary, "\\");
    printf("'\ncomplete -c weft -n '__weft_using %s'%s -a '", command->name,
           takes_paths(command) ? " -F" : "");
    put_operands(command);
    puts("'");
    const cli_option *option;
    for (int i = 0; (option = cli_command_get_option(command, i)); i++) {
        printf("complete -c weft -n '__weft_using %s' -l %s", command->name, option->name);
        if (option->letter)
            printf(" -s %c", option->letter);
        if (cli_option_takes_value(option)) {
            printf(" %s -a '", takes_path(option) ? "-r -F" : "-x");
            put_values(option);
            putchar('\'');
        }
        fputs(" -d '", stdout);
        put_quoted(option->help, "\\");
        puts("'");
    }
}

static void print_fish_script(void) {
    puts("function __weft_using\n"
         "    set -l words (commandline -opc)\n"
         "    test \"$words[2]\" = $argv[1]\n"
         "end\n"
         "complete -c weft -f");
    for (const cli_command *const *command = cli_commands; *command; command++)
        print_fish_command(*command);
}

static int run_completion_command(const cli_args *args) {
    const char *shell = args->operands[0];
    if (strcmp(shell, "bash") == 0)
        print_bash_script();
    else if (strcmp(shell, "zsh") == 0)
        print_zsh_script();
    else
        print_fish_script();
    return CLI_EXIT_OK;
}

const cli_command cli_completion_command = {
    .name = "completion",
    .operands = "bash|zsh|fish",
    .summary = "print a shell's completion script",
    .description = "Prints a script that completes weft's commands, options, shipped pipelines and "
                   "filters. Installing weft puts these scripts where the shells look for them.",
    .examples =
        (const cli_example[]){
            {"source <(weft completion bash)", "enable completion in this shell"},
            {0},
        },
    .min_operands = 1,
    .max_operands = 1,
    .words = (const char *const[]){"bash", "zsh", "fish", nullptr},
    .run = run_completion_command,
};

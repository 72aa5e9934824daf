#include "args.h"
#include "output.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS = 64, OPERAND = 1, FIRST_LONG_CODE = 256 };

static const cli_parsed_option *find_option(const cli_args *args, const char *name) {
    for (int i = args->option_count - 1; i >= 0; i--)
        if (strcmp(args->options[i].option->name, name) == 0)
            return &args->options[i];
    return nullptr;
}

static int find_choice(const char *const *choices, const char *word) {
    for (int i = 0; choices[i]; i++)
        if (strcmp(choices[i], word) == 0)
            return i;
    return -1;
}

const char *cli_get_value(const cli_args *args, const char *name) {
    const cli_parsed_option *parsed = find_option(args, name);
    return parsed ? parsed->value : nullptr;
}

bool cli_has_option(const cli_args *args, const char *name) {
    return find_option(args, name) != nullptr;
}

int cli_get_choice(const cli_args *args, const char *name) {
    const cli_parsed_option *parsed = find_option(args, name);
    return parsed ? find_choice(parsed->option->choices, parsed->value) : -1;
}

bool cli_parse_integer(const cli_args *args, const char *name, long long min, long long max,
                       long long *value) {
    const char *text = cli_get_value(args, name);
    if (!text)
        return true;
    char *end;
    errno = 0;
    long long number = strtoll(text, &end, 10);
    if (end == text || *end || errno || number < min || number > max) {
        cli_fail_usage(args, "--%s takes an integer from %lld to %lld, not '%s'", name, min, max,
                       text);
        return false;
    }
    *value = number;
    return true;
}

int cli_fail_usage(const cli_args *args, const char *format, ...) {
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    cli_print_error(message);
    fprintf(stderr, "See 'weft %s --help'.\n", args->command->name);
    return CLI_EXIT_USAGE;
}

// `dashes` and `name` name the option or command that takes one of `choices`.
static int check_choice(const cli_args *args, const char *dashes, const char *name,
                        const char *const *choices, const char *word) {
    if (!choices || find_choice(choices, word) >= 0)
        return CLI_EXIT_OK;
    const char *nearest = nullptr;
    for (int i = 0; choices[i]; i++)
        nearest = weft_nearer_name(word, nearest, choices[i]);
    cli_string allowed = cli_join_strings(choices, "|"), hint = cli_format_suggestion("", nearest);
    return cli_fail_usage(args, "%s%s takes %s, not '%s'%s", dashes, name, allowed.text, word,
                          hint.text);
}

// The option for which getopt_long returns `code`, or nullptr.
static const cli_option *get_option_by_code(const cli_command *command, int code) {
    const cli_option *option;
    for (int i = 0; (option = cli_command_get_option(command, i)); i++)
        if (code == FIRST_LONG_CODE + i || (code && code == option->letter))
            break;
    return option;
}

// Explains why getopt_long rejected `word`.
static int reject_option(const cli_args *args, const char *word) {
    const cli_option *option = get_option_by_code(args->command, optopt);
    if (option)
        return cli_fail_usage(args, "--%s %s", option->name,
                              cli_option_takes_value(option) ? "needs a value" : "takes no value");
    char name[128];
    word += strspn(word, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    const char *nearest = nullptr;
    for (int i = 0; (option = cli_command_get_option(args->command, i)); i++)
        nearest = weft_nearer_name(name, nearest, option->name);
    cli_string hint = cli_format_suggestion("--", nearest);
    if (optopt)
        return cli_fail_usage(args, "unknown option '-%s'%s", name,
                              nearest ? hint.text : "; put -- before names that start with -");
    return cli_fail_usage(args, "unknown option '--%s'%s", name, hint.text);
}

static int read_options(cli_args *args, int argc, char **argv) {
    struct option long_options[MAX_OPTIONS + 1] = {0};
    char short_options[2 * MAX_OPTIONS + 3] = "-:", *next = short_options + 2;
    const cli_option *option;
    for (int i = 0; i < MAX_OPTIONS && (option = cli_command_get_option(args->command, i)); i++) {
        bool takes_value = cli_option_takes_value(option);
        long_options[i] = (struct option){option->name, takes_value, nullptr, FIRST_LONG_CODE + i};
        if (option->letter)
            next += sprintf(next, "%c%s", option->letter, takes_value ? ":" : "");
    }
    for (int index = 1, code;
         (code = getopt_long(argc, argv, short_options, long_options, nullptr)) != -1;
         index = optind) {
        if (code == OPERAND) {
            args->operands[args->operand_count++] = optarg;
            continue;
        }
        option = get_option_by_code(args->command, code);
        if (!option)
            return reject_option(args, argv[index]);
        cli_parsed_option parsed = {option, optarg ? optarg : ""};
        if (check_choice(args, "--", option->name, option->choices, parsed.value))
            return CLI_EXIT_USAGE;
        cli_parsed_option *grown =
            reallocarray(args->options, args->option_count + 1, sizeof *grown);
        if (!grown)
            return cli_fail_memory();
        args->options = grown;
        args->options[args->option_count++] = parsed;
    }
    while (optind < argc)
        args->operands[args->operand_count++] = argv[optind++];
    return CLI_EXIT_OK;
}

static int check_operands(cli_args *args) {
    const cli_command *command = args->command;
    if (command->takes_pipeline && !cli_has_option(args, "chain")) {
        if (args->operand_count == 0)
            return cli_fail_usage(args, "no pipeline: give a JSON file, a shipped pipeline's "
                                        "name, or -e CHAIN");
        args->pipeline = args->operands[0];
        memmove(args->operands, args->operands + 1, --args->operand_count * sizeof(char *));
    }
    if (args->operand_count < command->min_operands)
        return cli_fail_usage(args, "too few arguments for: weft %s %s", command->name,
                              command->operands);
    if (command->max_operands >= 0 && args->operand_count > command->max_operands)
        return cli_fail_usage(args, "unexpected argument '%s'",
                              args->operands[command->max_operands]);
    for (int i = 0; i < args->operand_count; i++)
        if (check_choice(args, "weft ", command->name, command->words, args->operands[i]))
            return CLI_EXIT_USAGE;
    return CLI_EXIT_OK;
}

int cli_args_parse(const cli_command *command, int argc, char **argv, cli_args *args) {
    *args = (cli_args){.command = command, .operands = calloc(argc, sizeof(char *))};
    if (!args->operands)
        return cli_fail_memory();
    int status = read_options(args, argc, argv);
    return status || cli_has_option(args, "help") ? status : check_operands(args);
}

void cli_args_free(cli_args *args) {
    free(args->operands);
    free(args->options);
}

bool cli_parse_size(const cli_args *args, const char *text, int *width, int *height) {
    char *end;
    long parsed_width = strtol(text, &end, 10);
    long parsed_height = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    if (*end || parsed_width < 1 || parsed_height < 1 || parsed_width > INT_MAX ||
        parsed_height > INT_MAX) {
        cli_fail_usage(args, "expected a size such as 4000x3000, not '%s'", text);
        return false;
    }
    *width = (int)parsed_width;
    *height = (int)parsed_height;
    return true;
}

bool cli_parse_file_format(const cli_args *args, weft_file_format *format) {
    const cli_parsed_option *parsed = find_option(args, "format");
    if (!parsed)
        return true;
    *format = weft_file_format_find(parsed->value);
    if (*format)
        return true;
    cli_fail_usage(args, "--format takes %s, not '%s'",
                   cli_join_option_values(parsed->option, "|").text, parsed->value);
    return false;
}

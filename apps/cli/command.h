// What a command declares. Its tables drive option parsing, --help, the man page and completion.
#pragma once

#include <weft/weft.h>

#define CLI_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))

enum {
    CLI_EXIT_OK = 0,
    CLI_EXIT_FAILED = 1, // some of the work failed
    CLI_EXIT_USAGE = 2,  // wrong usage or pipeline; nothing was written
    CLI_EXIT_NO_DEVICE = 3,
    CLI_EXIT_INTERRUPTED = 130,
};

typedef struct cli_option {
    const char *name;  // without the dashes
    const char *value; // what it takes, such as "N"; FILE, LIST and OUT complete as paths
    const char *help;  // one phrase, with the default in brackets
    char letter;       // its short form, or 0
    // The only values allowed, ending with nullptr. An option that takes no value is a flag.
    const char *const *choices;
    // For values that the library defines: returns them by index, and then nullptr. The command
    // validates the value, since it may accept synonyms.
    const char *(*get_value_name)(int index);
} cli_option;

typedef struct cli_example {
    const char *command; // a whole command line
    const char *purpose; // one phrase
} cli_example;

typedef struct cli_args cli_args;

typedef struct cli_command {
    const char *name;
    const char *operands;        // as in the usage line, such as "PIPELINE INPUT... -o OUT"
    const char *summary;         // one short phrase
    const char *description;     // sentences; "\n" starts a paragraph
    const cli_option *options;   // ends with a nullptr name; may be nullptr
    const cli_example *examples; // ends with a nullptr command; may be nullptr
    // The first operand is PIPELINE, unless -e stands for it. Adds -e, --set and --no-code.
    bool takes_pipeline;
    int min_operands, max_operands; // besides PIPELINE; a negative maximum means any number
    const char *const *words; // the only operands allowed, ending with nullptr; may be nullptr
    // Names for a shell to offer as operands, until it returns nullptr; may be nullptr.
    const char *(*suggest)(int index, char buffer[WEFT_SHIPPED_NAME_SIZE]);
    int (*run)(const cli_args *args); // returns the exit status
} cli_command;

// Every command, in the order that help lists them, ending with nullptr (commands.c).
extern const cli_command *const cli_commands[];

// The command's option number `index`, counting the shared ones after its own; nullptr past the
// end.
const cli_option *cli_command_get_option(const cli_command *command, int index);

// The name of file format `index`, from 0, for cli_option.get_value_name.
const char *cli_get_file_format_name(int index);

static inline bool cli_option_takes_value(const cli_option *option) {
    return option->value || option->choices || option->get_value_name;
}

// The options of weft run, and the library options that they set.
#pragma once

#include "../args.h"

extern const cli_option run_options[];

// Points into itself, so it must not be copied.
typedef struct run_settings {
    weft_batch_options batch;
    weft_decode_options decode;
    weft_encode_options encode;
    const char **inputs;
    char *list; // the text of --files-from
} run_settings;

// Returns an exit status, after printing any error. On success or failure, call run_settings_free.
int run_settings_read(const cli_args *args, run_settings *settings);
void run_settings_free(run_settings *settings);

// Sets `inputs` to the operands and the names in --files-from (run_inputs.c).
int run_settings_read_inputs(const cli_args *args, run_settings *settings);

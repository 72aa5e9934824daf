// Running the weft program, or any other, and capturing what it prints.
#pragma once

#include "support/testing.h"

#include <sys/types.h>

typedef struct program_call {
    const char *const *argv;        // ends with nullptr; the first is looked up in PATH
    const char *const *environment; // "NAME=value" to set, "NAME" to unset; ends with nullptr
    const char *input;              // the file on standard input; nullptr for none
} program_call;

typedef struct program_result {
    int status;      // the exit status, or 128 plus the signal that ended it
    const char *out; // standard output and a NUL
    size_t out_size;
    const char *err;
} program_result;

#define STRING_LIST(...) ((const char *const[]){__VA_ARGS__, nullptr})

// The result's text is valid until the next program ends.
program_result program_run(program_call call);
#define run_weft(...) program_run((program_call){.argv = STRING_LIST(WEFT_PROGRAM, __VA_ARGS__)})

// The two halves of program_run, for a test that acts while programs run.
typedef struct program_process {
    pid_t pid;
    int out, err;
} program_process;
program_process program_start(program_call call);
program_result program_wait(program_process process);

// Fails the test, showing standard error, unless the program ended with `expected`.
#define assert_exit(result, expected) program_assert_exit((result), (expected), __FILE__, __LINE__)
void program_assert_exit(program_result result, int expected, const char *file, int line);

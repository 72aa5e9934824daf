#include "support/program.h"

#include "support/files.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOT_STARTED = 127 };

static void exec_program(program_call call, program_process process) {
    for (const char *const *setting = call.environment; setting && *setting; setting++) {
        if (strchr(*setting, '='))
            putenv((char *)*setting);
        else
            unsetenv(*setting);
    }
    int input = open(call.input ? call.input : "/dev/null", O_RDONLY | O_CLOEXEC);
    if (input >= 0 && dup2(input, STDIN_FILENO) >= 0 && dup2(process.out, STDOUT_FILENO) >= 0 &&
        dup2(process.err, STDERR_FILENO) >= 0)
        execvp(call.argv[0], (char *const *)call.argv);
    _exit(NOT_STARTED);
}

program_process program_start(program_call call) {
    program_process process = {.out = memfd_create("out", MFD_CLOEXEC),
                               .err = memfd_create("err", MFD_CLOEXEC)};
    assert_true(process.out >= 0 && process.err >= 0);
    process.pid = fork();
    assert_true(process.pid >= 0);
    if (process.pid == 0)
        exec_program(call, process);
    return process;
}

// Replaces `*text` with what was written to `descriptor`, and closes that.
static void read_captured_output(int descriptor, char **text, size_t *size) {
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    free(*text);
    *text = file_read(path, size);
    close(descriptor);
}

program_result program_wait(program_process process) {
    static char *out, *err;
    int status = 0;
    assert_int_equal(waitpid(process.pid, &status, 0), process.pid);
    size_t out_size;
    read_captured_output(process.out, &out, &out_size);
    read_captured_output(process.err, &err, nullptr);
    return (program_result){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out,
                            out_size, err};
}

program_result program_run(program_call call) {
    return program_wait(program_start(call));
}

void program_assert_exit(program_result result, int expected, const char *file, int line) {
    if (result.status != expected) {
        print_error("exit status %d, not %d:\n%s\n", result.status, expected, result.err);
        _fail(file, line);
    }
}

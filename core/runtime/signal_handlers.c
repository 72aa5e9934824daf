#include "runtime/signal_handlers.h"

void weft_signal_handlers_save(weft_signal_handlers *saved) {
    *saved = (weft_signal_handlers){};
    for (int number = 1; number < WEFT_STANDARD_SIGNAL_COUNT; number++)
        sigaction(number, nullptr, &saved->actions[number]);
    sigaltstack(nullptr, &saved->alternate_stack);
}

// LLVM's handlers are recognized by their flags, since it may be linked into any library.
static bool is_llvm_handler(int number, const struct sigaction *action) {
    unsigned flags = number == SIGUSR1 ? SA_ONSTACK : SA_ONSTACK | SA_NODEFER | SA_RESETHAND;
    return ((unsigned)action->sa_flags & flags) == flags;
}

// PoCL handles SIGFPE so that an integer division by zero in a kernel does not end the process, as
// OpenCL requires. That handler stays unless the host has one of its own.
static bool must_restore(int number, const struct sigaction *saved,
                         const struct sigaction *current) {
    return current->sa_handler != saved->sa_handler &&
           (is_llvm_handler(number, current) || (number == SIGFPE && saved->sa_handler != SIG_DFL));
}

void weft_signal_handlers_restore(const weft_signal_handlers *saved) {
    for (int number = 1; number < WEFT_STANDARD_SIGNAL_COUNT; number++) {
        struct sigaction current;
        if (sigaction(number, nullptr, &current) == 0 &&
            must_restore(number, &saved->actions[number], &current))
            sigaction(number, &saved->actions[number], nullptr);
    }
    stack_t stack;
    if (sigaltstack(nullptr, &stack) == 0 && stack.ss_sp != saved->alternate_stack.ss_sp)
        sigaltstack(&saved->alternate_stack, nullptr);
}

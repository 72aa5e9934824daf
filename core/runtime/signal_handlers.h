// Undoes what a driver does to the host program's signal handling. LLVM, which most drivers
// contain, replaces the handlers of 15 signals when a driver starts or first compiles.
#pragma once

#include <signal.h>

enum { WEFT_STANDARD_SIGNAL_COUNT = 32 };

typedef struct weft_signal_handlers {
    struct sigaction actions[WEFT_STANDARD_SIGNAL_COUNT];
    stack_t alternate_stack; // of the calling thread
} weft_signal_handlers;

// These bracket, on one thread, driver calls that may load or run a compiler. A handler that
// another thread of the host installs in between is left alone.
void weft_signal_handlers_save(weft_signal_handlers *saved);
void weft_signal_handlers_restore(const weft_signal_handlers *saved);

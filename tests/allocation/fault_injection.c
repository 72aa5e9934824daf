#include "fault_injection.h"

#include <cJSON.h>
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static atomic_int remaining_successes = -1;

static bool should_fail(void) {
    if (remaining_successes < 0 || atomic_fetch_sub(&remaining_successes, 1) != 0)
        return false;
    errno = ENOMEM;
    return true;
}

void start_allocation_failure(int count) {
    cJSON_InitHooks(&(cJSON_Hooks){malloc, free});
    remaining_successes = count;
}

bool stop_allocation_failure(void) {
    return atomic_exchange(&remaining_successes, -1) < 0;
}

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker's names
#define WRAP(type, function, failure, parameters, arguments)                                       \
    type __real_##function parameters;                                                             \
    type __wrap_##function parameters {                                                            \
        return should_fail() ? (failure) : __real_##function arguments;                            \
    }

WRAP(void *, malloc, nullptr, (size_t size), (size))
WRAP(void *, calloc, nullptr, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, nullptr, (void *old, size_t size), (old, size))
WRAP(void *, aligned_alloc, nullptr, (size_t alignment, size_t size), (alignment, size))
WRAP(char *, strdup, nullptr, (const char *text), (text))
WRAP(char *, strndup, nullptr, (const char *text, size_t length), (text, length))
WRAP(int, pthread_create, EAGAIN,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*start)(void *), void *argument),
     (thread, attributes, start, argument))

int __wrap_asprintf(char **text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = should_fail() ? -1 : vasprintf(text, format, arguments);
    va_end(arguments);
    return length;
}
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)

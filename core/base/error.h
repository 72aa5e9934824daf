// Reporting failures. `error` may be nullptr throughout.
#pragma once

#include "base/common.h"

// Returns from the calling function if `call` fails.
#define WEFT_TRY(call)                                                                             \
    do {                                                                                           \
        weft_status status_ = (call);                                                              \
        if (status_ != WEFT_OK)                                                                    \
            return status_;                                                                        \
    } while (0)

// Returns from the calling function if the argument `pointer` is nullptr.
#define WEFT_REQUIRE(pointer, error)                                                               \
    do {                                                                                           \
        if (!(pointer))                                                                            \
            return weft_fail((error), WEFT_ERROR_USAGE, "the argument '%s' is NULL", #pointer);    \
    } while (0)

// Describes a failure and yields `status`: `return weft_fail(error, WEFT_ERROR_IO, "...", ...)`.
// It is a macro so that static analysis sees the status; `status` is evaluated twice.
#define weft_fail(error, status, ...) (weft_error_set((error), (status), __VA_ARGS__), (status))
#define weft_fail_memory(error) weft_fail((error), WEFT_ERROR_MEMORY, "out of memory")

void weft_error_set(weft_error *error, weft_status status, const char *format, ...) WEFT_PRINTF(3);

// Prepends context, such as "node 'soft': ", to the message.
void weft_error_add_context(weft_error *error, const char *format, ...) WEFT_PRINTF(2);

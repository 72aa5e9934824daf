#include "runtime/context.h"

#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

weft_status weft_context_check_device(const weft_context *context, int index, weft_error *error) {
    if (index < 0 || index >= context->device_count)
        return weft_fail(error, WEFT_ERROR_USAGE, "the context has no device %d", index);
    return WEFT_OK;
}

void weft_log(const weft_context *context, weft_log_level level, const char *format, ...) {
    if (!context->log)
        return;
    char message[sizeof(weft_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    context->log(context->log_user, level, message);
}

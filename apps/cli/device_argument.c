// --device, for the commands that show no progress bar.
#include "args.h"
#include "output.h"

static void print_warning(void *, weft_log_level level, const char *message) {
    if (level == WEFT_LOG_WARNING)
        cli_print_warning(message);
}

weft_status cli_open_context(const cli_args *args, weft_context **context, weft_error *error) {
    weft_context_options options = {sizeof options, cli_get_value(args, "device"),
                                    .log = print_warning};
    return weft_context_create(&options, context, error);
}

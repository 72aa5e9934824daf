// The library's messages quote the fields of its options structs, as in 'max_pixels'. The command
// line shows the corresponding option instead.
#pragma once

#include <weft/status.h>

typedef struct cli_message {
    char text[sizeof((weft_error){}.message)];
} cli_message;

cli_message cli_add_option_hints(const char *library_message);

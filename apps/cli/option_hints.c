#include "option_hints.h"

#include <string.h>

typedef struct option_hint {
    const char *quoted_field, *option;
} option_hint;

// Fields that are also keys of a pipeline file, such as 'quality', are left as they are.
static const option_hint hints[] = {
    {"'allow_loss'", "--allow-loss"}, {"'first_frame'", "--first-frame"},
    {"'in_place'", "--in-place"},     {"'max_memory'", "--max-memory"},
    {"'max_pixels'", "--max-pixels"}, {"'overrides'", "--set"},
    {"'overwrite'", "--overwrite"},   {"'refuse_code'", "--no-code"},
    {"'resume'", "--resume"},         {},
};

static const option_hint *find_hint(const char *text) {
    for (const option_hint *hint = hints; hint->option; hint++)
        if (strncmp(text, hint->quoted_field, strlen(hint->quoted_field)) == 0)
            return hint;
    return nullptr;
}

cli_message cli_add_option_hints(const char *library_message) {
    cli_message message = {};
    size_t length = 0;
    for (const char *next = library_message; *next;) {
        const option_hint *hint = find_hint(next);
        size_t size = hint ? strlen(hint->option) : 1;
        if (length + size >= sizeof message.text)
            break;
        memcpy(message.text + length, hint ? hint->option : next, size);
        length += size;
        next += hint ? strlen(hint->quoted_field) : 1;
    }
    return message;
}

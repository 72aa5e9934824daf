#include "base/embedded.h"

#include <string.h>

weft_bytes weft_embedded_get_bytes(const weft_embedded_file *table, const char *name) {
    for (; table->name; table++)
        if (strcmp(table->name, name) == 0)
            return (weft_bytes){(const uint8_t *)table->text, table->size};
    return (weft_bytes){0};
}

const char *weft_embedded_get_text(const weft_embedded_file *table, const char *name) {
    return (const char *)weft_embedded_get_bytes(table, name).data;
}

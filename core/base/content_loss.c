#include "base/content_loss.h"

#include <stdarg.h>
#include <stdio.h>

static constexpr int KIND_COUNT = WEFT_LOSS_ALPHA + 1;

void weft_loss_list_add(weft_loss_list *list, weft_loss_kind kind, const char *format, ...) {
    if (!list)
        return;
    weft_loss loss = {.kind = kind};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(loss.description, sizeof loss.description, format, arguments);
    va_end(arguments);

    bool is_nearly_full = list->count >= WEFT_MAX_LOSSES - KIND_COUNT;
    for (const weft_loss *other = list->losses; other < list->losses + list->count; other++)
        if (other->kind == kind &&
            (is_nearly_full || strcmp(other->description, loss.description) == 0))
            return;
    list->losses[list->count++] = loss;
}

void weft_loss_list_append(weft_loss_list *list, const weft_loss_list *other) {
    for (int i = 0; i < other->count; i++)
        weft_loss_list_add(list, other->losses[i].kind, "%s", other->losses[i].description);
}

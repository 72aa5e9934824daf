// Accounting for bytes that lie outside a file's structure.
#pragma once

#include "base/content_loss.h"
#include "base/reader.h"

// Whether the bytes from `offset` to `end` are only 0x00, 0xFF, spaces and line ends.
bool weft_is_padding(weft_reader *file, uint64_t offset, uint64_t end);
bool weft_bytes_are_padding(weft_bytes bytes);

// Records the bytes from `offset` to `end` as lost, unless they are padding. `terminator` names
// what they follow, such as "the EOI marker".
void weft_record_trailer(weft_loss_list *losses, weft_reader *file, uint64_t offset, uint64_t end,
                         const char *terminator);

// A name from a file, such as a chunk type, that is safe to print.
typedef struct weft_printable_name {
    char text[41];
} weft_printable_name;

// The leading printable ASCII characters of `bytes`.
weft_printable_name weft_get_printable_name(weft_bytes bytes);

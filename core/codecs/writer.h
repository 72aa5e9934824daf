// Buffered writing to an output. It records the first failure, so codecs' callbacks need not.
#pragma once

#include "base/content_loss.h"
#include "base/string_buffer.h"

// Where a file's bytes go: to the end of `memory` or, if that is nullptr, to `fd`, which may be a
// pipe and is neither synced nor closed.
typedef struct weft_output {
    weft_string_buffer *memory;
    int fd;
    const _Atomic bool *cancelled; // once true, a long weft_encoder_finish fails; may be nullptr
    weft_loss_list *losses;        // receives what the file drops of its source; may be nullptr
} weft_output;

// Whether bytes already written can be replaced, which a pipe does not allow.
bool weft_output_can_patch(weft_output output);

typedef struct weft_writer {
    weft_output output;
    weft_string_buffer pending; // small writes that have not reached the descriptor
    int error_number;           // the errno of the first write that failed, or 0
} weft_writer;

void weft_writer_write(weft_writer *writer, const void *bytes, size_t size);
void weft_writer_flush(weft_writer *writer);

// Replaces `size` bytes, the first of which lies `distance` bytes before the end.
void weft_writer_patch(weft_writer *writer, uint64_t distance, const void *bytes, size_t size);

// Fails if any write so far has.
weft_status weft_writer_check(const weft_writer *writer, weft_error *error);

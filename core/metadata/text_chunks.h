// The policies for PNG text chunks and JPEG comments.
#pragma once

#include "metadata/attribution.h"
#include "metadata/update_context.h"

weft_attribution weft_text_chunks_get_attribution(const weft_text_chunk *chunks);

// Adds to `output` those of `chunks` that hold attribution.
void weft_text_chunks_copy_attribution(weft_arena *arena, const weft_text_chunk *chunks,
                                       weft_metadata *output);

// Adds to `output` those of `chunks` that the format stores and that are true of the output.
void weft_text_chunks_update(const weft_update_context *context, const weft_text_chunk *chunks,
                             weft_metadata *output);

#include "metadata/metadata.h"

void weft_metadata_add_text_chunk(weft_metadata *metadata, weft_arena *arena, const char *keyword,
                                  const char *text) {
    weft_text_chunk *chunk = keyword && text ? WEFT_NEW(arena, weft_text_chunk, 1) : nullptr;
    if (!chunk)
        return;
    *chunk = (weft_text_chunk){.keyword = keyword, .text = text};
    *(metadata->text_chunks ? &metadata->last_text_chunk->next : &metadata->text_chunks) = chunk;
    metadata->last_text_chunk = chunk;
}

void weft_metadata_add_unknown_chunk(weft_metadata *metadata, weft_arena *arena, uint32_t kind,
                                     weft_bytes contents) {
    weft_unknown_chunk *chunk = contents.size ? WEFT_NEW(arena, weft_unknown_chunk, 1) : nullptr;
    if (!chunk)
        return;
    *chunk = (weft_unknown_chunk){.kind = kind, .contents = contents};
    *(metadata->unknown_chunks ? &metadata->last_unknown_chunk->next : &metadata->unknown_chunks) =
        chunk;
    metadata->last_unknown_chunk = chunk;
}

void weft_metadata_set_profile(weft_metadata *metadata, weft_bytes profile) {
    metadata->profile = profile;
    metadata->is_color_converted = true;
    memset(metadata->color_chunks, 0, sizeof metadata->color_chunks);
}

static const char *copy_string(weft_arena *arena, const char *string) {
    return string ? weft_arena_copy(arena, string, strlen(string) + 1, 1) : nullptr;
}

weft_metadata weft_metadata_copy(weft_arena *arena, const weft_metadata *metadata) {
    weft_metadata copy = {.profile = weft_bytes_copy(arena, metadata->profile),
                          .is_color_converted = metadata->is_color_converted,
                          .resolution = metadata->resolution,
                          .exif = weft_bytes_copy(arena, metadata->exif),
                          .iptc = weft_bytes_copy(arena, metadata->iptc),
                          .xmp = copy_string(arena, metadata->xmp),
                          .extended_xmp = copy_string(arena, metadata->extended_xmp)};
    for (int i = 0; i < WEFT_COLOR_CHUNK_COUNT; i++)
        copy.color_chunks[i] = weft_bytes_copy(arena, metadata->color_chunks[i]);
    for (const weft_text_chunk *chunk = metadata->text_chunks; chunk; chunk = chunk->next)
        weft_metadata_add_text_chunk(&copy, arena, copy_string(arena, chunk->keyword),
                                     copy_string(arena, chunk->text));
    for (const weft_unknown_chunk *chunk = metadata->unknown_chunks; chunk; chunk = chunk->next)
        weft_metadata_add_unknown_chunk(&copy, arena, chunk->kind,
                                        weft_bytes_copy(arena, chunk->contents));
    return copy;
}

// ImageMagick copies EXIF tags into text chunks, with keywords such as "exif:Orientation".
#include "metadata/text_chunks.h"

#include "metadata/text.h"

#include <strings.h>

static bool has_prefix(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool has_keyword(const weft_text_chunk *chunk, const char *name) {
    const char *keyword = chunk->keyword;
    return strcasecmp(keyword + (has_prefix(keyword, "exif:") ? strlen("exif:") : 0), name) == 0;
}

static bool is_artist(const weft_text_chunk *chunk) {
    return has_keyword(chunk, "Author") || has_keyword(chunk, "Artist");
}

static bool is_date(const weft_text_chunk *chunk) {
    return has_keyword(chunk, "Creation Time") || has_keyword(chunk, "DateTimeOriginal");
}

weft_attribution weft_text_chunks_get_attribution(const weft_text_chunk *chunks) {
    weft_attribution attribution = {};
    for (const weft_text_chunk *chunk = chunks; chunk; chunk = chunk->next)
        attribution = weft_attribution_merge(
            attribution,
            (weft_attribution){
                .artist = is_artist(chunk) ? chunk->text : nullptr,
                .copyright = has_keyword(chunk, "Copyright") ? chunk->text : nullptr,
                .capture_date = weft_date_parse(is_date(chunk) ? chunk->text : nullptr),
            });
    return attribution;
}

void weft_text_chunks_copy_attribution(weft_arena *arena, const weft_text_chunk *chunks,
                                       weft_metadata *output) {
    for (const weft_text_chunk *chunk = chunks; chunk; chunk = chunk->next)
        if (is_artist(chunk) || is_date(chunk) || has_keyword(chunk, "Copyright"))
            weft_metadata_add_text_chunk(output, arena, chunk->keyword, chunk->text);
}

// Returns the text that is true of the output, or nullptr if there is none.
static const char *update_exif_text(const weft_update_context *context,
                                    const weft_text_chunk *chunk) {
    static const char *const size_tags[][2] = {{"ImageWidth", "ImageLength"},
                                               {"PixelXDimension", "PixelYDimension"},
                                               {"ExifImageWidth", "ExifImageLength"}};
    static const char *const positional_tags[] = {"SubjectArea", "SubjectLocation",
                                                  "FocalPlaneXResolution", "FocalPlaneYResolution"};
    const weft_position_map *map = &context->map;
    if (has_keyword(chunk, "Orientation"))
        return "1";
    for (int i = 0; i < WEFT_ARRAY_LENGTH(size_tags); i++)
        for (int axis = 0; axis < 2; axis++)
            if (has_keyword(chunk, size_tags[i][axis]))
                return weft_arena_printf(context->arena, "%d", map->output_size[axis]);
    for (int i = 0; i < WEFT_ARRAY_LENGTH(positional_tags); i++)
        if (map->kind != WEFT_GEOMETRY_IDENTITY && has_keyword(chunk, positional_tags[i]))
            return nullptr;
    double probe[] = {1, 2};
    bool keeps_resolution =
        weft_position_map_transform_resolution(map, probe) && probe[0] == 1 && probe[1] == 2;
    bool is_stale = has_keyword(chunk, "MakerNote") || // it may hold a preview, as decimal text
                    (has_keyword(chunk, "ColorSpace") && context->is_color_converted) ||
                    ((has_keyword(chunk, "XResolution") || has_keyword(chunk, "YResolution")) &&
                     !keeps_resolution);
    return is_stale ? nullptr : chunk->text;
}

void weft_text_chunks_update(const weft_update_context *context, const weft_text_chunk *chunks,
                             weft_metadata *output) {
    const weft_metadata_capabilities *capabilities = context->target->capabilities;
    for (const weft_text_chunk *chunk = chunks; chunk; chunk = chunk->next) {
        if (has_prefix(chunk->keyword, "exif:thumbnail"))
            continue;
        bool is_storable = capabilities->has_text_chunks ||
                           (capabilities->has_comments && strcmp(chunk->keyword, "Comment") == 0);
        const char *text =
            has_prefix(chunk->keyword, "exif:") ? update_exif_text(context, chunk) : chunk->text;
        if (is_storable && text) {
            weft_metadata_add_text_chunk(output, context->arena, chunk->keyword, text);
            continue;
        }
        const char *keyword =
            weft_text_decode(context->arena, weft_bytes_from_string(chunk->keyword));
        weft_record_tag_loss(
            context->target, "the text chunk '%s', which %s", keyword ? keyword : "",
            is_storable ? "does not apply to the output" : "the output's format cannot store");
    }
}

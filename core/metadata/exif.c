#include "metadata/exif.h"

#include "metadata/text.h"

enum { UNIT_NONE = 1, UNIT_INCH, UNIT_CENTIMETER };

weft_exif_display_info weft_exif_read_display_info(weft_arena *arena, weft_bytes exif) {
    weft_exif_block block = weft_exif_block_parse(arena, exif, nullptr);
    double orientation = weft_exif_block_get_number(&block, WEFT_EXIF_ORIENTATION);
    double unit = weft_exif_block_get_number(&block, WEFT_EXIF_RESOLUTION_UNIT);
    double scale = unit == UNIT_CENTIMETER ? 2.54 : 1;
    weft_bytes interop_index = weft_exif_block_get_bytes(&block, WEFT_EXIF_INTEROP_INDEX);
    return (weft_exif_display_info){
        .orientation = orientation <= 8 ? (int)orientation : 0,
        .resolution = {weft_exif_block_get_number(&block, WEFT_EXIF_X_RESOLUTION) * scale,
                       weft_exif_block_get_number(&block, WEFT_EXIF_Y_RESOLUTION) * scale,
                       unit == UNIT_NONE},
        .adobe_rgb = weft_bytes_consume_prefix(&interop_index, WEFT_LITERAL("R03")) &&
                     weft_exif_block_get_number(&block, WEFT_EXIF_COLOR_SPACE) != 1,
    };
}

static const char *get_text(const weft_exif_block *block, weft_exif_tag tag) {
    return weft_text_decode(block->arena, weft_exif_block_get_bytes(block, tag));
}

// The tag holds the photographer's notice and optionally, after a NUL, the editor's.
static const char *get_copyright(const weft_exif_block *block) {
    weft_bytes value = weft_exif_block_get_bytes(block, WEFT_EXIF_COPYRIGHT);
    const char *photographer = weft_text_decode(block->arena, weft_bytes_split(&value, '\0'));
    const char *editor = weft_text_decode(block->arena, value);
    if (photographer && editor)
        return weft_arena_printf(block->arena, "%s; %s", photographer, editor);
    return photographer ? photographer : editor;
}

static weft_date get_date(const weft_exif_block *block, weft_exif_tag tag,
                          weft_exif_tag offset_tag) {
    const char *time = get_text(block, tag), *utc_offset = get_text(block, offset_tag);
    return weft_date_parse(
        time && utc_offset ? weft_arena_printf(block->arena, "%s%s", time, utc_offset) : time);
}

weft_attribution weft_exif_get_attribution(const weft_exif_block *block) {
    return (weft_attribution){
        .artist = get_text(block, WEFT_EXIF_ARTIST),
        .copyright = get_copyright(block),
        .capture_date =
            get_date(block, WEFT_EXIF_DATE_TIME_ORIGINAL, WEFT_EXIF_OFFSET_TIME_ORIGINAL),
        .creation_date =
            get_date(block, WEFT_EXIF_DATE_TIME_DIGITIZED, WEFT_EXIF_OFFSET_TIME_DIGITIZED),
    };
}

// Stores UTF-8 under the type ASCII, which more readers accept than EXIF 3.0's type.
static void set_text(weft_exif_block *block, weft_exif_tag tag, const char *text) {
    if (text && *text)
        weft_exif_block_set_bytes(block, tag, WEFT_IFD_ASCII,
                                  (weft_bytes){(const uint8_t *)text, strlen(text) + 1});
}

static void set_date(weft_exif_block *block, weft_exif_tag tag, weft_exif_tag offset_tag,
                     const weft_date *date) {
    if (!weft_exif_block_find(block, WEFT_EXIF_VERSION))
        weft_exif_block_set_bytes(block, WEFT_EXIF_VERSION, WEFT_IFD_UNDEFINED,
                                  WEFT_LITERAL("0232"));
    set_text(block, tag, date->local_time);
    set_text(block, offset_tag, date->utc_offset);
}

void weft_exif_add_attribution(weft_exif_block *block, weft_attribution attribution) {
    weft_attribution current = weft_exif_get_attribution(block);
    if (!current.artist)
        set_text(block, WEFT_EXIF_ARTIST, attribution.artist);
    if (!current.copyright)
        set_text(block, WEFT_EXIF_COPYRIGHT, attribution.copyright);
    if (*current.capture_date.local_time)
        return;
    if (*attribution.capture_date.local_time)
        set_date(block, WEFT_EXIF_DATE_TIME_ORIGINAL, WEFT_EXIF_OFFSET_TIME_ORIGINAL,
                 &attribution.capture_date);
    else if (*attribution.creation_date.local_time && !*current.creation_date.local_time)
        set_date(block, WEFT_EXIF_DATE_TIME_DIGITIZED, WEFT_EXIF_OFFSET_TIME_DIGITIZED,
                 &attribution.creation_date);
}

static void truncate_text(weft_exif_block *block, weft_exif_tag tag, const char *text,
                          size_t length, weft_loss_list *losses) {
    if (text && strlen(text) > length) {
        while (length && (text[length] & 0xC0) == 0x80) // a UTF-8 continuation byte
            length--;
        weft_loss_list_add(losses, WEFT_LOSS_METADATA, "the EXIF %s after its first %zu bytes",
                           tag == WEFT_EXIF_ARTIST ? "artist" : "copyright", length);
        text = weft_arena_printf(block->arena, "%.*s", (int)length, text);
    }
    weft_exif_block_remove(block, tag);
    set_text(block, tag, text);
}

void weft_exif_truncate_attribution(weft_exif_block *block, size_t max_size,
                                    weft_loss_list *losses) {
    constexpr size_t RESERVED_SIZE = 1024; // for the directories, dates and resolution
    if (weft_exif_block_get_bytes(block, WEFT_EXIF_ARTIST).size +
            weft_exif_block_get_bytes(block, WEFT_EXIF_COPYRIGHT).size + RESERVED_SIZE <=
        max_size)
        return;
    weft_attribution attribution = weft_exif_get_attribution(block);
    size_t length = (max_size - RESERVED_SIZE) / 2;
    truncate_text(block, WEFT_EXIF_ARTIST, attribution.artist, length, losses);
    truncate_text(block, WEFT_EXIF_COPYRIGHT, attribution.copyright, length, losses);
}

void weft_exif_set_resolution(weft_exif_block *block, weft_resolution resolution) {
    double unit = resolution.is_aspect_ratio_only ? UNIT_NONE : UNIT_INCH;
    weft_exif_block_set_numbers(block, WEFT_EXIF_X_RESOLUTION, WEFT_IFD_RATIONAL, &resolution.x, 1);
    weft_exif_block_set_numbers(block, WEFT_EXIF_Y_RESOLUTION, WEFT_IFD_RATIONAL, &resolution.y, 1);
    weft_exif_block_set_numbers(block, WEFT_EXIF_RESOLUTION_UNIT, WEFT_IFD_SHORT, &unit, 1);
}

#include "metadata/iptc.h"

#include "metadata/previews.h"
#include "metadata/text.h"

constexpr int IPTC_RESOURCE = 0x0404;
constexpr int TAG_MARKER = 0x1C;

// Each value is the record's number << 8 | the dataset's number.
enum {
    DATE_CREATED = 2 << 8 | 55,
    TIME_CREATED = 2 << 8 | 60,
    DIGITAL_CREATION_DATE = 2 << 8 | 62,
    DIGITAL_CREATION_TIME = 2 << 8 | 63,
    BYLINE = 2 << 8 | 80,
    COPYRIGHT_NOTICE = 2 << 8 | 116,
    IMAGE_ORIENTATION = 2 << 8 | 131,
    PIXELS_PER_LINE = 3 << 8 | 20,
    NUMBER_OF_LINES = 3 << 8 | 30,
};

void weft_iptc_to_resources(weft_string_buffer *resources, weft_bytes iptc) {
    uint8_t header[12] = {'8', 'B', 'I', 'M'};
    weft_store_uint(header + 4, 2, true, IPTC_RESOURCE);
    weft_store_uint(header + 8, 4, true, iptc.size);
    weft_string_buffer_append(resources, header, sizeof header);
    weft_string_buffer_append(resources, iptc.data, iptc.size);
    weft_string_buffer_append(resources, "", iptc.size % 2);
}

// Consumes the first dataset of `iptc`. Returns its id, or -1 if there is none.
static int read_dataset(weft_bytes *iptc, weft_bytes *value) {
    constexpr size_t HEADER_SIZE = 5;
    constexpr size_t EXTENDED_LENGTH = 0x8000;
    if (iptc->size < HEADER_SIZE || iptc->data[0] != TAG_MARKER)
        return -1;
    int id = (int)weft_load_big_endian(iptc->data + 1, 2);
    size_t size = weft_load_big_endian(iptc->data + 3, 2);
    *value = weft_bytes_drop_front(*iptc, HEADER_SIZE);
    if (size > EXTENDED_LENGTH && size <= EXTENDED_LENGTH + 4 &&
        size - EXTENDED_LENGTH <= value->size) {
        int length_size = (int)(size - EXTENDED_LENGTH);
        size = weft_load_big_endian(value->data, length_size);
        *value = weft_bytes_drop_front(*value, length_size);
    }
    if (size > value->size)
        return -1;
    *iptc = weft_bytes_drop_front(*value, size);
    value->size = size;
    return id;
}

// Returns the values of every dataset with this id, joined.
static const char *get_text(weft_arena *arena, weft_bytes iptc, int requested_id) {
    weft_string_buffer text = {};
    weft_bytes value;
    for (int id; (id = read_dataset(&iptc, &value)) >= 0;) {
        if (id != requested_id)
            continue;
        value = weft_bytes_split(&value, '\0');
        weft_string_buffer_append_string(&text, text.length && value.size ? "; " : "");
        weft_string_buffer_append(&text, value.data, value.size);
    }
    return weft_text_decode(arena, weft_bytes_from_string_buffer(arena, &text));
}

static weft_date get_date(weft_arena *arena, weft_bytes iptc, int date_id, int time_id) {
    const char *date = get_text(arena, iptc, date_id), *time = get_text(arena, iptc, time_id);
    return weft_date_parse(date && time ? weft_arena_printf(arena, "%s %s", date, time) : date);
}

weft_attribution weft_iptc_get_attribution(weft_arena *arena, weft_bytes iptc) {
    return (weft_attribution){
        .artist = get_text(arena, iptc, BYLINE),
        .copyright = get_text(arena, iptc, COPYRIGHT_NOTICE),
        .capture_date = get_date(arena, iptc, DATE_CREATED, TIME_CREATED),
        .creation_date = get_date(arena, iptc, DIGITAL_CREATION_DATE, DIGITAL_CREATION_TIME),
    };
}

weft_bytes weft_iptc_update(weft_arena *arena, weft_bytes iptc, const int size[2],
                            bool has_new_geometry) {
    iptc = weft_erase_previews(arena, iptc);
    weft_bytes remaining = iptc, value;
    for (int id; has_new_geometry && (id = read_dataset(&remaining, &value)) >= 0;) {
        uint8_t *bytes = (uint8_t *)value.data;
        if (id == IMAGE_ORIENTATION && value.size == 1) // landscape, portrait or square
            *bytes = size[0] > size[1] ? 'L' : size[0] < size[1] ? 'P' : 'S';
        if ((id == PIXELS_PER_LINE || id == NUMBER_OF_LINES) && value.size == 2) {
            int dimension = size[id == NUMBER_OF_LINES];
            weft_store_uint(bytes, 2, true, dimension <= UINT16_MAX ? dimension : 0);
        }
    }
    return iptc;
}

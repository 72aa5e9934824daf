// A camera's EXIF block, built without a library: four IFDs at fixed offsets, then the values.
#include "support/file_fixtures.h"

enum { ASCII = 2, SHORT, LONG, RATIONAL, UNDEFINED = 7 };
enum {
    PRIMARY_IFD = 8,
    PHOTO_IFD = 160,
    GPS_IFD = 260,
    THUMBNAIL_IFD = 300,
    VALUES_OFFSET = 360,
    CAPACITY = 1024
};

#define PREVIEW "\xFF\xD8\xFF\xE1\0\4\xFF\xD9\xFF\xDA" EXIF_PREVIEW "\xFF\xD9"

typedef struct exif_builder {
    uint8_t *data;
    bool big_endian;
    size_t directory_offset, end;
} exif_builder;

static void write_uint(exif_builder *exif, size_t offset, int size, size_t value) {
    weft_store_uint(exif->data + offset, size, exif->big_endian, value);
}

static size_t append_value(exif_builder *exif, weft_bytes value) {
    size_t offset = exif->end;
    memcpy(exif->data + offset, value.data, value.size);
    exif->end += value.size + value.size % 2;
    return offset;
}

static void add_entry(exif_builder *exif, int tag, int type, size_t count, size_t value) {
    size_t index = weft_load_uint(exif->data + exif->directory_offset, 2, exif->big_endian);
    size_t entry = exif->directory_offset + 2 + 12 * index;
    write_uint(exif, exif->directory_offset, 2, index + 1);
    write_uint(exif, entry, 2, tag);
    write_uint(exif, entry + 2, 2, type);
    write_uint(exif, entry + 4, 4, count);
    write_uint(exif, entry + 8, type == SHORT ? 2 : 4, value);
}

static void add_text(exif_builder *exif, int tag, int type, const char *text) {
    weft_bytes value = {(const uint8_t *)text, strlen(text) + 1};
    add_entry(exif, tag, type, value.size, append_value(exif, value));
}

static void add_rational(exif_builder *exif, int tag, int value) {
    add_entry(exif, tag, RATIONAL, 1, exif->end);
    write_uint(exif, exif->end, 4, value);
    write_uint(exif, exif->end + 4, 4, 1);
    exif->end += 8;
}

weft_bytes create_fixture_exif(bool big_endian, int orientation) {
    exif_builder exif = {WEFT_NEW(get_fixture_arena(), uint8_t, CAPACITY), big_endian, PRIMARY_IFD,
                         VALUES_OFFSET};
    memset(exif.data, big_endian ? 'M' : 'I', 2);
    write_uint(&exif, 2, 2, 42);
    write_uint(&exif, 4, 4, PRIMARY_IFD);
    add_entry(&exif, 0x0112, SHORT, 1, orientation);
    add_rational(&exif, 0x011A, 300);
    add_rational(&exif, 0x011B, 200);
    add_text(&exif, 0x013B, ASCII, EXIF_ARTIST);
    add_text(&exif, 0x8298, ASCII, EXIF_COPYRIGHT);
    add_entry(&exif, 0x8769, LONG, 1, PHOTO_IFD);
    add_entry(&exif, 0x8825, LONG, 1, GPS_IFD);
    write_uint(&exif, PRIMARY_IFD + 2 + 12 * 7, 4, THUMBNAIL_IFD);

    exif.directory_offset = PHOTO_IFD;
    add_text(&exif, 0x9003, ASCII, EXIF_DATE);
    add_text(&exif, 0x927C, UNDEFINED, EXIF_MAKER_NOTE PREVIEW);
    add_entry(&exif, 0xA002, LONG, 1, 4000);
    add_entry(&exif, 0xA003, SHORT, 1, 3000);
    add_text(&exif, 0xA431, ASCII, EXIF_SERIAL);

    exif.directory_offset = GPS_IFD;
    add_text(&exif, 0x001C, UNDEFINED, EXIF_LOCATION);

    exif.directory_offset = THUMBNAIL_IFD;
    add_entry(&exif, 0x0201, LONG, 1, append_value(&exif, WEFT_LITERAL(PREVIEW)));
    add_entry(&exif, 0x0202, LONG, 1, WEFT_LITERAL(PREVIEW).size);
    return (weft_bytes){exif.data, exif.end};
}

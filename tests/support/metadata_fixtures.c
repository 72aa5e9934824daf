#include "support/metadata_fixtures.h"

#include <libexif/exif-data.h>

weft_bytes create_fixture_exif_with_tags(const exif_fixture_tag *tags) {
    constexpr size_t PHOTO_IFD_OFFSET = 128;
    constexpr size_t VALUES_OFFSET = 256;
    weft_bytes entries[2] = {}, values = {};
    for (; tags->tag; tags++) {
        int unit_size = weft_max(exif_format_get_size((ExifFormat)tags->type), 1);
        weft_bytes field = concatenate_bytes(tags->value, NUMBERS(4, 0));
        if (tags->value.size > 4) {
            field = NUMBERS(4, VALUES_OFFSET + values.size);
            values = concatenate_bytes(values, tags->value);
        }
        field.size = 4;
        weft_bytes header = concatenate_bytes(NUMBERS(2, tags->tag, tags->type),
                                              NUMBERS(4, tags->value.size / unit_size));
        weft_bytes *directory = &entries[tags->tag >= 0x9000];
        *directory = concatenate_bytes(*directory, concatenate_bytes(header, field));
    }
    entries[0] = concatenate_bytes(entries[0], NUMBERS(2, 0x8769, 4, 0, 1, 0, PHOTO_IFD_OFFSET));
    uint8_t *block = WEFT_NEW(get_fixture_arena(), uint8_t, VALUES_OFFSET);
    memcpy(block, NUMBERS(2, 0x4D4D, 42, 0, 8).data, 8);
    for (int i = 0; i < 2; i++) {
        weft_bytes directory = concatenate_bytes(NUMBERS(2, entries[i].size / 12), entries[i]);
        assert_true(directory.size + 12 <= PHOTO_IFD_OFFSET);
        memcpy(block + (i ? PHOTO_IFD_OFFSET : 8), directory.data, directory.size);
    }
    return concatenate_bytes((weft_bytes){block, VALUES_OFFSET}, values);
}

selection select_metadata(weft_metadata source, selection_options options) {
    static const weft_metadata_capabilities unlimited = {"image/png", 0,    true, true,
                                                         true,        true, true};
    const int size[] = {400, 200};
    bool is_transposed = options.orientation >= 5;
    weft_loss_list losses = {};
    const weft_metadata_target target = {
        .options =
            &(weft_encode_options){.format = options.capabilities ? WEFT_FILE_JPEG : WEFT_FILE_PNG,
                                   .metadata = options.policy ? options.policy : WEFT_METADATA_ALL},
        .capabilities = options.capabilities ? options.capabilities : &unlimited,
        .shape = &(weft_pixels){.width = options.width ? options.width : size[is_transposed],
                                .height = options.height ? options.height : size[!is_transposed],
                                .format = parse_pixel_format("rgb8")},
        .source_format = WEFT_FILE_PNG,
        .source_size = {size[0], size[1]},
        .source_orientation = weft_max(options.orientation, 1),
        .geometry = options.geometry,
        .losses = &losses,
    };
    weft_arena *arena = get_fixture_arena();
    selection result = {.metadata = weft_metadata_select(arena, &source, &target), .losses = ""};
    assert_false(arena->failed);
    for (int i = 0; i < losses.count; i++)
        result.losses =
            weft_arena_printf(arena, "%s%s\n", result.losses, losses.losses[i].description);
    result.first_loss_kind = losses.losses[0].kind;
    return result;
}

static void format_entry(const ExifEntry *entry, ExifByteOrder order, weft_string_buffer *text) {
    for (size_t i = 0; i < entry->components; i++) {
        const uint8_t *value = entry->data + i * exif_format_get_size(entry->format);
        const char *separator = i ? " " : "";
        if (entry->format == EXIF_FORMAT_RATIONAL) {
            ExifRational ratio = exif_get_rational(value, order);
            weft_string_buffer_printf(text, "%s%g", separator,
                                      (double)ratio.numerator / ratio.denominator);
        } else if (entry->format == EXIF_FORMAT_SHORT) {
            weft_string_buffer_printf(text, "%s%d", separator, exif_get_short(value, order));
        } else if (entry->format == EXIF_FORMAT_LONG) {
            weft_string_buffer_printf(text, "%s%u", separator, exif_get_long(value, order));
        } else {
            weft_string_buffer_append(text, value, 1);
        }
    }
}

const char *read_exif_tag(weft_bytes exif, int tag) {
    weft_bytes block = concatenate_bytes(WEFT_LITERAL("Exif\0\0"), exif);
    ExifData *data = exif_data_new();
    exif_data_unset_option(data, EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
    exif_data_load_data(data, block.data, (unsigned)block.size);
    assert_int_equal(data->size, 0); // no thumbnail
    const ExifEntry *entry = exif_data_get_entry(data, (ExifTag)tag);
    weft_string_buffer text = {};
    if (entry)
        format_entry(entry, exif_data_get_byte_order(data), &text);
    else
        weft_string_buffer_append_string(&text, "absent");
    exif_data_unref(data);
    return (const char *)weft_bytes_from_string_buffer(get_fixture_arena(), &text).data;
}

// EXIF blocks, attribution, and the losses that an output's format causes.
#include "color/profile.h"
#include "support/metadata_fixtures.h"

#include <libexif/exif-tag.h>

enum { ASCII = 2, SHORT = 3, UNDEFINED = 7, UTF8 = 129 };

static const weft_metadata_capabilities jpeg = {.media_type = "image/jpeg",
                                                .max_exif_size = 65527,
                                                .has_resolution = true,
                                                .has_iptc = true,
                                                .has_comments = true};
static const weft_metadata_capabilities webp = {.media_type = "image/webp"};
static const selection_options safe = {.policy = WEFT_METADATA_SAFE};

static weft_bytes create_long_text(int length) {
    char *text = weft_arena_printf(get_fixture_arena(), "%0*d", length, 0);
    return (weft_bytes){(uint8_t *)text, length + 1};
}

static void a_camera_block_is_kept_without_loss(void **) {
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        weft_metadata source = {.exif = create_fixture_exif(big_endian, 6)};
        selection result = select_metadata(source, (selection_options){.orientation = 6});
        assert_string_equal(result.losses, "");
        assert_int_equal(find_bytes(result.metadata.exif, WEFT_LITERAL(EXIF_MAKER_NOTE)),
                         find_bytes(source.exif, WEFT_LITERAL(EXIF_MAKER_NOTE)));
        assert_string_equal(read_exif_tag(result.metadata.exif, EXIF_TAG_ORIENTATION), "1");
        assert_false(contains_text(result.metadata.exif, EXIF_PREVIEW));
        assert_string_equal(select_metadata(source, safe).losses, "");
    }
}

static void attribution_in_the_utf8_type_is_kept(void **) {
    weft_metadata source = {
        .exif = EXIF_WITH_TAGS({EXIF_TAG_ARTIST, UTF8, WEFT_LITERAL("Zoë\0")},
                               {EXIF_TAG_COPYRIGHT, UTF8, WEFT_LITERAL("© 山田\0")})};
    weft_bytes exif = select_metadata(source, safe).metadata.exif;
    assert_string_equal(read_exif_tag(exif, EXIF_TAG_ARTIST), "Zoë");
    assert_string_equal(read_exif_tag(exif, EXIF_TAG_COPYRIGHT), "© 山田");
    selection all = select_metadata(source, (selection_options){});
    assert_true(contains_bytes(all.metadata.exif, NUMBERS(2, EXIF_TAG_COPYRIGHT, UTF8)) &&
                contains_text(all.metadata.exif, "© 山田"));
    assert_string_equal(all.losses, "");
}

static void attribution_is_kept_beside_a_large_description(void **) {
    weft_metadata source = {
        .exif = EXIF_WITH_TAGS({EXIF_TAG_IMAGE_DESCRIPTION, ASCII, create_long_text(65500)},
                               {EXIF_TAG_MODEL, ASCII, WEFT_LITERAL("Model 1\0")},
                               {EXIF_TAG_ARTIST, ASCII, WEFT_LITERAL(EXIF_ARTIST "\0")})};
    assert_string_equal(read_exif_tag(select_metadata(source, safe).metadata.exif, EXIF_TAG_ARTIST),
                        EXIF_ARTIST);
    selection result = select_metadata(source, (selection_options){.capabilities = &jpeg});
    assert_string_equal(read_exif_tag(result.metadata.exif, EXIF_TAG_ARTIST), EXIF_ARTIST);
    assert_string_equal(read_exif_tag(result.metadata.exif, EXIF_TAG_MODEL), "Model 1");
    assert_string_equal(
        result.losses,
        "the EXIF tag 0x010E of 65501 bytes, past the format's limit of 65527 bytes of EXIF\n");

    source.exif = EXIF_WITH_TAGS({EXIF_TAG_ARTIST, ASCII, WEFT_LITERAL(EXIF_ARTIST "\0")},
                                 {EXIF_TAG_COPYRIGHT, ASCII, create_long_text(70000)});
    result = select_metadata(source, (selection_options){.capabilities = &jpeg});
    assert_string_equal(read_exif_tag(result.metadata.exif, EXIF_TAG_ARTIST), EXIF_ARTIST);
    assert_contains(read_exif_tag(result.metadata.exif, EXIF_TAG_COPYRIGHT), "00000");
    assert_contains(result.losses, "the EXIF copyright after its first");
}

static void a_maker_note_keeps_its_offset_or_is_dropped(void **) {
    const exif_fixture_tag note = {EXIF_TAG_MAKER_NOTE, UNDEFINED, WEFT_LITERAL(EXIF_MAKER_NOTE)};
    const exif_fixture_tag comment = {EXIF_TAG_USER_COMMENT, UNDEFINED, create_long_text(70000)};
    const selection_options options = {.capabilities = &jpeg};
    weft_metadata source = {.exif = EXIF_WITH_TAGS(note, comment)};
    selection result = select_metadata(source, options);
    assert_int_equal(find_bytes(result.metadata.exif, note.value),
                     find_bytes(source.exif, note.value));
    assert_null(strstr(result.losses, "maker note"));

    result = select_metadata((weft_metadata){.exif = EXIF_WITH_TAGS(comment, note)}, options);
    assert_false(contains_bytes(result.metadata.exif, note.value));
    assert_contains(result.losses, "the maker note");
}

static void damaged_exif_is_a_loss_under_all(void **) {
    weft_bytes truncated = EXIF_WITH_TAGS({EXIF_TAG_MAKE, ASCII, WEFT_LITERAL("Maker\0")},
                                          {EXIF_TAG_MODEL, ASCII, WEFT_LITERAL("Model 1\0")});
    truncated.size -= 2;
    selection result = select_metadata((weft_metadata){.exif = truncated}, (selection_options){});
    assert_string_equal(read_exif_tag(result.metadata.exif, EXIF_TAG_MAKE), "Maker");
    assert_string_equal(result.losses, "the damaged EXIF tag 0x0110\n");

    weft_metadata source = {.exif = WEFT_LITERAL("not a TIFF header")};
    assert_string_equal(select_metadata(source, (selection_options){}).losses,
                        "a damaged EXIF block of 17 bytes\n");
    assert_string_equal(select_metadata(source, safe).losses, "");
}

static void the_color_space_tag_follows_a_conversion(void **) {
    weft_metadata source = {.exif = EXIF_WITH_TAGS({EXIF_TAG_COLOR_SPACE, SHORT, NUMBERS(2, 1)})};
    weft_metadata_set_profile(&source, weft_profile_create_adobe_rgb(get_fixture_arena()));
    source = select_metadata(source, (selection_options){}).metadata;
    assert_string_equal(read_exif_tag(source.exif, EXIF_TAG_COLOR_SPACE), "65535");
    weft_metadata_set_profile(&source, (weft_bytes){});
    source = select_metadata(source, (selection_options){}).metadata;
    assert_string_equal(read_exif_tag(source.exif, EXIF_TAG_COLOR_SPACE), "1");
}

static void color_chunks_beside_a_profile_are_kept_under_all(void **) {
    weft_metadata source = {.profile = weft_profile_create_adobe_rgb(get_fixture_arena()),
                            .color_chunks[WEFT_GAMA] = NUMBERS(4, 45471)};
    weft_metadata all = select_metadata(source, (selection_options){}).metadata;
    assert_true(weft_bytes_equal(all.color_chunks[WEFT_GAMA], NUMBERS(4, 45471)));
    assert_int_equal(select_metadata(source, safe).metadata.color_chunks[WEFT_GAMA].size, 0);
}

static void iptc_text_and_dates_become_exif(void **) {
    weft_metadata source = {.iptc = WEFT_LITERAL("\x1C\2\x78\x80\2\0\3abc" // an extended length
                                                 "\x1C\2\x50\0\6O\x92Neil"
                                                 "\x1C\2\x74\0\4\xC2\xA9 A"
                                                 "\x1C\2\x37\0\01020190708"
                                                 "\x1C\2\x3C\0\013091011-0330")};
    weft_bytes exif = select_metadata(source, safe).metadata.exif;
    assert_string_equal(read_exif_tag(exif, EXIF_TAG_ARTIST), "O’Neil");
    assert_string_equal(read_exif_tag(exif, EXIF_TAG_COPYRIGHT), "© A");
    assert_string_equal(read_exif_tag(exif, EXIF_TAG_DATE_TIME_ORIGINAL), "2019:07:08 09:10:11");
    assert_string_equal(read_exif_tag(exif, EXIF_TAG_OFFSET_TIME_ORIGINAL), "-03:30");
}

static void a_date_without_a_zone_takes_that_of_the_same_date_in_xmp(void **) {
    weft_metadata source = {
        .exif = EXIF_WITH_TAGS({EXIF_TAG_DATE_TIME_ORIGINAL, ASCII, WEFT_LITERAL(EXIF_DATE "\0")}),
        .xmp = XMP("photoshop:DateCreated='2020-02-29T12:34:56+02:00'", "")};
    assert_string_equal(
        read_exif_tag(select_metadata(source, safe).metadata.exif, EXIF_TAG_OFFSET_TIME_ORIGINAL),
        "+02:00");
}

static void what_a_format_cannot_store_is_a_loss_under_all(void **) {
    weft_arena *arena = get_fixture_arena();
    weft_metadata source = {.resolution = {300, 300, false},
                            .exif =
                                EXIF_WITH_TAGS({EXIF_TAG_MODEL, ASCII, WEFT_LITERAL("Model 1\0")}),
                            .iptc = WEFT_LITERAL("\x1C\2\x50\0\3Ada")};
    weft_metadata_add_text_chunk(&source, arena, "Comment", "A comment");
    weft_metadata_add_text_chunk(&source, arena, "Title", "A title");
    weft_metadata_add_unknown_chunk(&source, arena, 0x6E6F5465, WEFT_LITERAL("data"));
    assert_string_equal(select_metadata(source, (selection_options){}).losses, "");
    assert_string_equal(select_metadata(source, (selection_options){.capabilities = &jpeg}).losses,
                        "the text chunk 'Title', which the output's format cannot store\n"
                        "a 'noTe' chunk, which only the input's format can store\n");

    selection_options options = {.capabilities = &webp};
    selection result = select_metadata(source, options);
    assert_contains(result.losses, "IPTC");
    assert_contains(result.losses, "'Comment'");
    assert_string_equal(read_exif_tag(result.metadata.exif, EXIF_TAG_ARTIST), "Ada");
    assert_string_equal(read_exif_tag(result.metadata.exif, EXIF_TAG_MODEL), "Model 1");
    assert_string_equal(read_exif_tag(result.metadata.exif, EXIF_TAG_X_RESOLUTION), "300");
    options.policy = WEFT_METADATA_SAFE;
    assert_string_equal(select_metadata(source, options).losses, "");
    options.policy = WEFT_METADATA_NONE;
    assert_string_equal(select_metadata(source, options).losses, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_camera_block_is_kept_without_loss),
        cmocka_unit_test(attribution_in_the_utf8_type_is_kept),
        cmocka_unit_test(attribution_is_kept_beside_a_large_description),
        cmocka_unit_test(a_maker_note_keeps_its_offset_or_is_dropped),
        cmocka_unit_test(damaged_exif_is_a_loss_under_all),
        cmocka_unit_test(the_color_space_tag_follows_a_conversion),
        cmocka_unit_test(color_chunks_beside_a_profile_are_kept_under_all),
        cmocka_unit_test(iptc_text_and_dates_become_exif),
        cmocka_unit_test(a_date_without_a_zone_takes_that_of_the_same_date_in_xmp),
        cmocka_unit_test(what_a_format_cannot_store_is_a_loss_under_all),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

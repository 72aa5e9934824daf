// Orientation, and what each metadata policy keeps, in every output format.
#include "support/metadata_fixtures.h"

#include <libexif/exif-data.h>
#include <math.h>
#include <zlib.h>

#define XMP_RIGHTS                                                                                 \
    "<dc:rights>\n <rdf:Alt><rdf:li xml:lang='x-default'>&#169; R &amp; D</rdf:li></rdf:Alt>"      \
    "</dc:rights><dc:creator><rdf:Seq><rdf:li>One</rdf:li> <rdf:li>Two</rdf:li></rdf:Seq>"         \
    "</dc:creator>"

static weft_bytes create_plain_jpeg(void) {
    return create_fixture_jpeg(create_gradient_image(24, 16, 3), (jpeg_fixture_options){});
}

static weft_bytes create_plain_png(void) {
    return create_fixture_plain_png(create_gradient_image(24, 16, 3));
}

static weft_bytes insert_xmp(weft_bytes jpeg, const char *xmp) {
    return insert_jpeg_segment(jpeg, JPEG_APP0 + 1, WEFT_LITERAL("http://ns.adobe.com/xap/1.0/\0"),
                               weft_bytes_from_string(xmp));
}

// Photoshop's thumbnail, and IPTC with a copyright and a city.
static weft_bytes insert_photoshop_resources(weft_bytes jpeg) {
    weft_bytes iptc = WEFT_LITERAL("\x1C\2\x74\0\x0BIPTC rights\x1C\2\x5A\0\x0D" EXIF_LOCATION);
    weft_bytes resources = WEFT_LITERAL("8BIM\4\x0C\0\0\0\0\0\x14" EXIF_PREVIEW "8BIM\4\4\0\0");
    resources = concatenate_bytes(concatenate_bytes(resources, NUMBERS(4, iptc.size)), iptc);
    return insert_jpeg_segment(jpeg, JPEG_APP0 + 13, WEFT_LITERAL("Photoshop 3.0\0"), resources);
}

// A photo with its location and its preview in every segment that can hold one.
static weft_bytes create_photo(int orientation) {
    weft_bytes file = insert_photoshop_resources(create_plain_jpeg());
    file =
        insert_xmp(file, XMP("tiff:Orientation='6' photoshop:City=\"" EXIF_LOCATION "\"",
                             "<xmp:Thumbnails><xmpGImg:image>" EXIF_PREVIEW "</xmpGImg:image>"
                             "</xmp:Thumbnails><exif:PixelXDimension>4000</exif:PixelXDimension>"));
    file = insert_jpeg_segment(file, JPEG_COM, WEFT_LITERAL("At "), WEFT_LITERAL(EXIF_LOCATION));
    file =
        insert_jpeg_segment(file, JPEG_APP0 + 2, WEFT_LITERAL("MPF\0"), WEFT_LITERAL(EXIF_PREVIEW));
    file = insert_jpeg_exif(file, create_fixture_exif(orientation % 2, orientation));
    return concatenate_bytes(file, WEFT_LITERAL(EXIF_PREVIEW EXIF_LOCATION));
}

static weft_bytes reencode_with_policy(weft_bytes file, weft_file_format format,
                                       weft_metadata_policy policy) {
    decoded_image source = decode_image(file);
    weft_pixels upright = source.info.orientation >= 5
                              ? create_gradient_image(source.pixels.height, source.pixels.width, 3)
                              : source.pixels;
    return encode_image(upright, (weft_encode_options){.format = format, .metadata = policy},
                        &source.info);
}

static const char *get_tag_text(weft_bytes file, ExifTag tag) {
    return read_exif_tag(decode_image(file).info.metadata->exif, tag);
}

static void exif_orientation_is_read_from_every_container(void **) {
    for (int i = 0; i < 16; i++) {
        int orientation = 1 + i % 8;
        weft_bytes exif = create_fixture_exif(i / 8, orientation);
        const weft_bytes files[] = {
            insert_jpeg_exif(create_plain_jpeg(), exif),
            insert_xmp(insert_jpeg_exif(create_plain_jpeg(), exif), XMP("", "")),
            insert_png_chunk(create_plain_png(), "IDAT", "eXIf", exif),
            insert_png_chunk(create_plain_png(), "IEND", "eXIf", exif),
            insert_png_chunk(create_plain_png(), "IDAT", "eXIf",
                             concatenate_bytes(WEFT_LITERAL("Exif\0\0"), exif)),
        };
        for (int j = 0; j < WEFT_ARRAY_LENGTH(files); j++)
            assert_int_equal(decode_image(files[j]).info.orientation, orientation);
    }
    weft_bytes invalid = insert_jpeg_exif(create_plain_jpeg(), create_fixture_exif(false, 9));
    assert_int_equal(decode_image(invalid).info.orientation, 1);
}

static void default_policy_keeps_attribution_and_drops_private_tags(void **) {
    for_each_format (format) {
        weft_bytes file = reencode_with_policy(create_photo(6), format, WEFT_METADATA_DEFAULT);
        assert_string_equal(get_tag_text(file, EXIF_TAG_ARTIST), EXIF_ARTIST);
        assert_contains(get_tag_text(file, EXIF_TAG_COPYRIGHT), EXIF_COPYRIGHT);
        assert_string_equal(get_tag_text(file, EXIF_TAG_DATE_TIME_ORIGINAL), EXIF_DATE);
        assert_false(contains_text(file, EXIF_LOCATION) || contains_text(file, EXIF_SERIAL) ||
                     contains_text(file, EXIF_MAKER_NOTE) || contains_text(file, EXIF_PREVIEW));
        weft_image_info info = decode_image(file).info;
        assert_int_equal(info.orientation, 1);
        assert_int_equal(lround(info.metadata->resolution.x), 200); // transposed with the image
        assert_int_equal(lround(info.metadata->resolution.y), 300);
    }
}

static void all_drops_previews_and_updates_stale_tags(void **) {
    for_each_format (format) {
        weft_bytes file = create_photo(6 + format % 2);
        for (int iteration = 0; iteration < 2; iteration++) {
            file = reencode_with_policy(file, format, WEFT_METADATA_ALL);
            const weft_image_info info = decode_image(file).info;
            assert_int_equal(info.orientation, 1);
            assert_true(contains_text(info.metadata->exif, EXIF_LOCATION) &&
                        contains_text(file, EXIF_MAKER_NOTE));
            assert_string_equal(get_tag_text(file, EXIF_TAG_BODY_SERIAL_NUMBER), EXIF_SERIAL);
            assert_string_equal(get_tag_text(file, EXIF_TAG_PIXEL_X_DIMENSION), "16");
            assert_string_equal(get_tag_text(file, EXIF_TAG_PIXEL_Y_DIMENSION), "24");
            assert_contains(get_tag_text(file, EXIF_TAG_X_RESOLUTION), "200");
            assert_int_equal(contains_text(info.metadata->iptc, "IPTC rights"),
                             format != WEFT_FILE_WEBP);
            assert_contains(info.metadata->xmp, "photoshop:City=\"" EXIF_LOCATION "\"");
            assert_contains(info.metadata->xmp, "tiff:Orientation=\"1\"");
            assert_contains(info.metadata->xmp, "<exif:PixelXDimension>16<");
            assert_false(contains_text(file, EXIF_PREVIEW));
        }
    }
    weft_bytes file = reencode_with_policy(create_photo(1), WEFT_FILE_JPEG, WEFT_METADATA_ALL);
    assert_true(contains_text(file, "At " EXIF_LOCATION));
}

// Maker notes hold offsets from the start of the block.
static void all_keeps_the_maker_note_offset(void **) {
    weft_bytes exif =
        decode_image(reencode_with_policy(create_photo(1), WEFT_FILE_JPEG, WEFT_METADATA_ALL))
            .info.metadata->exif;
    assert_int_equal(find_bytes(exif, WEFT_LITERAL(EXIF_MAKER_NOTE)),
                     find_bytes(create_fixture_exif(true, 1), WEFT_LITERAL(EXIF_MAKER_NOTE)));
}

static void none_keeps_nothing(void **) {
    for_each_format (format) {
        weft_bytes expected = encode_image(decode_image(create_photo(1)).pixels,
                                           (weft_encode_options){.format = format}, nullptr);
        weft_bytes file = reencode_with_policy(create_photo(1), format, WEFT_METADATA_NONE);
        assert_int_equal(file.size, expected.size);
        assert_memory_equal(file.data, expected.data, expected.size);
    }
}

static weft_bytes compress_text(weft_bytes header, const char *text) {
    uint8_t compressed[1024];
    uLongf size = sizeof compressed;
    assert_int_equal(compress(compressed, &size, (const Bytef *)text, strlen(text)), Z_OK);
    return concatenate_bytes(header, (weft_bytes){compressed, size});
}

static void attribution_is_kept_from_every_source(void **) {
    weft_bytes png =
        insert_png_chunk(create_plain_png(), "IDAT", "tEXt", WEFT_LITERAL("Place\0" EXIF_LOCATION));
    weft_bytes xmp_chunk =
        compress_text(WEFT_LITERAL("XML:com.adobe.xmp\0\1\0\0\0"), XMP("", XMP_RIGHTS));
    const struct {
        weft_bytes file;
        const char *copyright;
    } cases[] = {
        {insert_xmp(create_plain_jpeg(),
                    XMP("exif:GPSAreaInformation='" EXIF_LOCATION "'", XMP_RIGHTS)),
         "© R & D"},
        {insert_photoshop_resources(create_plain_jpeg()), "IPTC rights"},
        {insert_png_chunk(png, "IEND", "iTXt", xmp_chunk), "© R & D"},
        {insert_png_chunk(png, "IEND", "tEXt", WEFT_LITERAL("Copyright\0\xA9 Latin")), "© Latin"},
        {insert_png_chunk(png, "IDAT", "zTXt",
                          compress_text(WEFT_LITERAL("Copyright\0\0"), "Packed")),
         "Packed"},
        {insert_png_chunk(png, "IDAT", "tEXt",
                          WEFT_LITERAL("Raw profile type iptc\0\niptc\n  8\n1c02740003\n486578\n")),
         "Hex"},
    };
    for_each_format (format) {
        for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++) {
            weft_bytes file = reencode_with_policy(cases[i].file, format, WEFT_METADATA_SAFE);
            assert_contains(get_tag_text(file, EXIF_TAG_COPYRIGHT), cases[i].copyright);
            assert_false(contains_text(file, EXIF_LOCATION));
            assert_true(
                contains_text(reencode_with_policy(cases[i].file, format, WEFT_METADATA_ALL),
                              cases[i].copyright));
        }
        weft_bytes file = reencode_with_policy(cases[0].file, format, WEFT_METADATA_SAFE);
        assert_string_equal(get_tag_text(file, EXIF_TAG_ARTIST), "One; Two");
        assert_contains(decode_image(file).info.metadata->xmp, ">© R &amp; D<");
    }
}

static void a_capture_date_in_xmp_becomes_exif(void **) {
    weft_bytes file =
        insert_xmp(create_plain_jpeg(), XMP("photoshop:DateCreated='2019-07-08T09:10+02:00'", ""));
    file = reencode_with_policy(file, WEFT_FILE_JPEG, WEFT_METADATA_SAFE);
    assert_string_equal(get_tag_text(file, EXIF_TAG_DATE_TIME_ORIGINAL), "2019:07:08 09:10:00");
    assert_string_equal(get_tag_text(file, EXIF_TAG_OFFSET_TIME_ORIGINAL), "+02:00");
}

static void xmp_too_large_for_a_segment_survives_jpeg(void **) {
    char *xmp = weft_arena_printf(
        get_fixture_arena(),
        XMP("GImage:Data='" EXIF_PREVIEW "'", "<dc:source>%0150000d</dc:source>"), 7);
    weft_bytes chunk =
        concatenate_bytes(WEFT_LITERAL("XML:com.adobe.xmp\0\0\0\0\0"), weft_bytes_from_string(xmp));
    weft_bytes file = insert_png_chunk(create_plain_png(), "IDAT", "iTXt", chunk);
    file = reencode_with_policy(file, WEFT_FILE_JPEG, WEFT_METADATA_ALL);
    assert_true(contains_text(file, "HasExtendedXMP"));
    file = reencode_with_policy(file, WEFT_FILE_PNG, WEFT_METADATA_ALL);
    assert_true(contains_text(file, weft_arena_printf(get_fixture_arena(), ">%0150000d<", 7)));
    assert_false(contains_text(file, EXIF_PREVIEW) || contains_text(file, "HasExtendedXMP"));
}

static void all_keeps_unknown_chunks_in_the_same_format(void **) {
    weft_bytes png = insert_png_chunk(create_plain_png(), "IEND", "noTe", WEFT_LITERAL("own data"));
    png = insert_png_chunk(png, "IDAT", "noTE", WEFT_LITERAL("stale data"));
    weft_bytes jpeg = insert_jpeg_segment(create_plain_jpeg(), JPEG_APP0 + 6, WEFT_LITERAL("own "),
                                          WEFT_LITERAL("data"));
    jpeg = insert_jpeg_segment(
        jpeg, JPEG_APP0 + 4, WEFT_LITERAL("stale data"),
        weft_bytes_from_string(weft_arena_printf(get_fixture_arena(), "%060000d", 0)));
    const weft_bytes files[] = {[WEFT_FILE_PNG] = png, [WEFT_FILE_JPEG] = jpeg};
    for (weft_file_format from = WEFT_FILE_PNG; from <= WEFT_FILE_JPEG; from++) {
        for_each_format (format) {
            weft_bytes file = reencode_with_policy(files[from], format, WEFT_METADATA_ALL);
            assert_int_equal(contains_text(file, "own data"), format == from);
            assert_false(contains_text(file, "stale data"));
        }
        assert_false(
            contains_text(reencode_with_policy(files[from], from, WEFT_METADATA_SAFE), "own data"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exif_orientation_is_read_from_every_container),
        cmocka_unit_test(default_policy_keeps_attribution_and_drops_private_tags),
        cmocka_unit_test(all_drops_previews_and_updates_stale_tags),
        cmocka_unit_test(all_keeps_the_maker_note_offset),
        cmocka_unit_test(all_keeps_unknown_chunks_in_the_same_format),
        cmocka_unit_test(none_keeps_nothing),
        cmocka_unit_test(attribution_is_kept_from_every_source),
        cmocka_unit_test(a_capture_date_in_xmp_becomes_exif),
        cmocka_unit_test(xmp_too_large_for_a_segment_survives_jpeg),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

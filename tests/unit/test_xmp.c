// Parsing XMP, and the properties that do not depend on the geometry.
#include "metadata/xmp.h"
#include "metadata/xmp_split.h"
#include "support/metadata_fixtures.h"

#include <libexif/exif-tag.h>

#define RIGHTS(text) "<dc:rights><rdf:Alt><rdf:li>" text "</rdf:li></rdf:Alt></dc:rights>"
#define RDF_URI "'http://www.w3.org/1999/02/22-rdf-syntax-ns#'"
#define DC_URI "'http://purl.org/dc/elements/1.1/'"

static selection select_xmp(const char *xmp, weft_metadata_policy policy) {
    return select_metadata((weft_metadata){.xmp = xmp}, (selection_options){.policy = policy});
}

static const char *get_safe_tag(const char *xmp, int tag) {
    return read_exif_tag(select_xmp(xmp, WEFT_METADATA_SAFE).metadata.exif, tag);
}

static const char *repeat_text(const char *format, int count) {
    weft_string_buffer text = {};
    for (int i = 0; i < count; i++)
        weft_string_buffer_printf(&text, format, i, i, i);
    return (const char *)weft_bytes_from_string_buffer(get_fixture_arena(), &text).data;
}

#define FORMAT(...) weft_arena_printf(get_fixture_arena(), __VA_ARGS__)

static void properties_are_found_in_every_form(void **) {
    static const char *const packets[] = {
        XMP("", RIGHTS("R &amp; D")),
        XMP("dc:rights = 'R &#38; &#x44;'", ""),
        XMP("", RIGHTS("<![CDATA[R & ]]><!-- comment -->D")),
        XMP("", "<dc:rights rdf:parseType='Resource'><rdf:value>R &amp; D</rdf:value></dc:rights>"),
        XMP("", "<dc:rights><rdf:Alt><rdf:li xml:lang='de'>F und E</rdf:li>"
                "<rdf:li xml:lang='x-default'>R &amp; D</rdf:li></rdf:Alt></dc:rights>"),
        "<a:RDF xmlns:a=" RDF_URI "><a:Description/><a:Description xmlns:b=" DC_URI
        " b:rights='R &amp; D'/></a:RDF>",
        "<?xml version='1.0' encoding='UTF-16'?><RDF xmlns=" RDF_URI "><Description>"
        "<rights xmlns=" DC_URI ">R &amp; D</rights></Description></RDF>\n\1 padding",
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(packets); i++) {
        assert_string_equal(get_safe_tag(packets[i], EXIF_TAG_COPYRIGHT), "R & D");
        selection all = select_xmp(packets[i], WEFT_METADATA_ALL);
        assert_string_equal(all.losses, "");
        assert_string_equal(get_safe_tag(all.metadata.xmp, EXIF_TAG_COPYRIGHT), "R & D");
    }
}

static void safe_ignores_other_namespaces_and_nested_values(void **) {
    static const char *const packets[] = {
        XMP("xmlns:dc='urn:other' dc:rights='" EXIF_LOCATION "'", ""),
        XMP("", "<!--" RIGHTS(EXIF_LOCATION) "-->"),
        XMP("", "<xmp:Other rdf:parseType='Resource'>" RIGHTS(EXIF_LOCATION) "</xmp:Other>"),
        XMP("", RIGHTS("<photoshop:City>" EXIF_LOCATION "</photoshop:City>")),
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(packets); i++) {
        selection safe = select_xmp(packets[i], WEFT_METADATA_SAFE);
        assert_null(safe.metadata.xmp);
        assert_int_equal(safe.metadata.exif.size, 0);
    }
}

static void one_prefix_for_two_namespaces_keeps_them_apart(void **) {
    const char *xmp = select_xmp(XMP("", "<p:rights xmlns:p='urn:other'>Other</p:rights>"
                                         "<p:rights xmlns:p=" DC_URI ">Mine</p:rights>"),
                                 WEFT_METADATA_ALL)
                          .metadata.xmp;
    assert_contains(xmp, "xmlns:p=\"urn:other\"");
    assert_contains(xmp, "<p:rights>Other<");
    assert_string_equal(get_safe_tag(xmp, EXIF_TAG_COPYRIGHT), "Mine");
}

static void packets_are_decoded_from_every_unicode_encoding(void **) {
    static const char latin1[] = "\xFF" XMP("", RIGHTS("\xA9 Ada")); // 0xFF stands for the BOM
    for (int variant = 0; variant < 8; variant++) {
        int unit_size = variant & 1 ? 4 : 2;
        bool big_endian = variant & 2, has_bom = variant & 4;
        uint8_t *units = WEFT_NEW(get_fixture_arena(), uint8_t, sizeof latin1 *unit_size);
        for (size_t i = 0; i < sizeof latin1; i++)
            weft_store_uint(units + i * unit_size, unit_size, big_endian,
                            i ? (uint8_t)latin1[i] : 0xFEFF);
        weft_bytes packet = weft_bytes_drop_front((weft_bytes){units, sizeof latin1 * unit_size},
                                                  has_bom ? 0 : unit_size);
        assert_string_equal(weft_xmp_decode(get_fixture_arena(), packet), XMP("", RIGHTS("© Ada")));
    }
    assert_string_equal(weft_xmp_decode(get_fixture_arena(), WEFT_LITERAL("\xEF\xBB\xBF<a>©\0\0")),
                        "<a>©");
}

static void malformed_packets_are_dropped_and_recorded_under_all(void **) {
    const struct {
        const char *packet, *cause;
    } cases[] = {
        {XMP("", "<dc:rights><exif:GPSLatitude>" EXIF_LOCATION "</dc:rights>"), "mismatched tag"},
        {XMP("gps:place='" EXIF_LOCATION "'", ""), "unbound prefix"},
        {XMP("", RIGHTS("&place;")), "undefined entity"},
        {"<!DOCTYPE x [<!ENTITY place '" EXIF_LOCATION "'>]>" XMP("", RIGHTS("&place;")), "DTD"},
        {XMP("", RIGHTS("A<b/>" EXIF_LOCATION)), "both text and child elements"},
        {XMP("", "") "<place>" EXIF_LOCATION "</place>", "junk"},
        {"<place>" EXIF_LOCATION "</place>", "no rdf:RDF"},
        {repeat_text("<a>", 100000), "nested too deeply"},
        {FORMAT("<a>%s</a>", repeat_text("<b/>", 600000)), "too many elements"},
        {FORMAT("<a>%s</a>", repeat_text("<p:b xmlns:p='urn:%d'/>", 300)), "too many namespaces"},
        {FORMAT("<a xmlns:p='%01000000d' %s/>", 0, repeat_text("p:b%d='' ", 50000)), "too long"},
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++) {
        selection safe = select_xmp(cases[i].packet, WEFT_METADATA_SAFE);
        selection all = select_xmp(cases[i].packet, WEFT_METADATA_ALL);
        assert_false(safe.metadata.xmp || safe.metadata.exif.size || all.metadata.xmp);
        assert_string_equal(safe.losses, "");
        assert_contains(all.losses, "a malformed XMP packet");
        assert_contains(all.losses, cases[i].cause);
        assert_int_equal(all.first_loss_kind, WEFT_LOSS_METADATA);
    }
}

static void the_extended_packet_is_merged(void **) {
    weft_metadata source = {
        .xmp =
            XMP("xmlns:n='http://ns.adobe.com/xmp/note/' n:HasExtendedXMP='0A' xmp:Rating='4'", ""),
        .extended_xmp = "<r:RDF xmlns:r=" RDF_URI " xmlns:n=" DC_URI
                        "><r:Description n:rights='Extended'/></r:RDF>"};
    selection result = select_metadata(source, (selection_options){});
    assert_string_equal(result.losses, "");
    assert_contains(result.metadata.xmp, "xmp:Rating=\"4\"");
    assert_null(strstr(result.metadata.xmp, "HasExtendedXMP"));
    assert_string_equal(get_safe_tag(result.metadata.xmp, EXIF_TAG_COPYRIGHT), "Extended");

    source.extended_xmp = "<r:RDF xmlns:r=" RDF_URI ">";
    result = select_metadata(source, (selection_options){});
    assert_contains(result.losses, "a malformed extended XMP packet");
    assert_contains(result.metadata.xmp, "xmp:Rating=\"4\"");
}

static void only_large_properties_move_to_the_extension(void **) {
    const char *xmp = FORMAT(XMP("xmp:Rating='4'", "<dc:source>%070000d</dc:source>"), 7);
    weft_xmp_packets packets = weft_xmp_split(get_fixture_arena(), xmp, 65504);
    assert_contains(packets.standard, "xmp:Rating=\"4\"");
    assert_contains(packets.standard, FORMAT("HasExtendedXMP=\"%s\"", packets.digest));
    assert_null(strstr(packets.standard, "dc:source"));
    assert_contains(packets.extension, FORMAT("<dc:source>%070000d<", 7));
    assert_null(strstr(packets.extension, "Rating"));

    xmp = FORMAT(XMP("", "%s"), repeat_text("<dc:p%d/>", 20000));
    packets = weft_xmp_split(get_fixture_arena(), xmp, 65504);
    assert_true(strlen(packets.standard) <= 65504);
    assert_contains(packets.extension, "<dc:p19999/>");
}

static void orientation_is_read_from_xmp(void **) {
    static const struct {
        const char *packet;
        int expected;
    } cases[] = {{XMP("tiff:Orientation='6'", ""), 6},
                 {XMP("xmlns:t='" WEFT_XMP_TIFF "'", "<t:Orientation> 3 </t:Orientation>"), 3},
                 {XMP("tiff:Orientation='9'", ""), 0},
                 {XMP("", ""), 0}};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++)
        assert_int_equal(
            weft_xmp_get_orientation(get_fixture_arena(), &(weft_metadata){.xmp = cases[i].packet}),
            cases[i].expected);
}

static void dates_keep_their_time_zone_and_meaning(void **) {
    static const char *const cases[][3] = {
        {"2019-07-08T09:10:11.25+02:00", "2019:07:08 09:10:11", "+02:00"},
        {"2019-07-08T09:10-05:30", "2019:07:08 09:10:00", "-05:30"},
        {"2019-07-08T09:10:11Z", "2019:07:08 09:10:11", "+00:00"},
        {"2019-07-08", "2019:07:08 00:00:00", "absent"},
        {"2019-13-08", "absent", "absent"},
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++) {
        const char *xmp = FORMAT(XMP("exif:DateTimeOriginal='%s'", ""), cases[i][0]);
        assert_string_equal(get_safe_tag(xmp, EXIF_TAG_DATE_TIME_ORIGINAL), cases[i][1]);
        assert_string_equal(get_safe_tag(xmp, EXIF_TAG_OFFSET_TIME_ORIGINAL), cases[i][2]);
        xmp = FORMAT(XMP("xmp:CreateDate='%s'", ""), cases[i][0]);
        assert_string_equal(get_safe_tag(xmp, EXIF_TAG_DATE_TIME_DIGITIZED), cases[i][1]);
        assert_string_equal(get_safe_tag(xmp, EXIF_TAG_OFFSET_TIME_DIGITIZED), cases[i][2]);
    }
}

static void references_to_dropped_content_are_not_written(void **) {
    static const char *const cases[][3] = {
        {"http://ns.adobe.com/hdr-gain-map/1.0/", "Version", "a gain map"},
        {"http://ns.google.com/photos/1.0/container/", "Directory", "appended files"},
        {"http://ns.google.com/photos/1.0/camera/", "MotionPhoto", "a video"},
        {"http://ns.google.com/photos/1.0/camera/", "MicroVideoOffset", "a video"},
        {"http://ns.google.com/photos/1.0/depthmap/", "Near", "a depth map"},
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++) {
        const char *xmp = FORMAT(XMP("xmlns:p='%s' p:%s='1'", ""), cases[i][0], cases[i][1]);
        selection all = select_xmp(xmp, WEFT_METADATA_ALL);
        assert_null(strstr(all.metadata.xmp, cases[i][0]));
        assert_contains(all.losses, cases[i][2]);
        assert_string_equal(select_xmp(xmp, WEFT_METADATA_SAFE).losses, "");
    }
    selection still = select_xmp(
        XMP("xmlns:p='http://ns.google.com/photos/1.0/camera/' p:MotionPhoto='0'", ""), 0);
    assert_contains(still.metadata.xmp, "p:MotionPhoto=\"0\"");
    assert_string_equal(still.losses, "");
}

static void an_embedded_image_is_lost_content_and_a_thumbnail_is_not(void **) {
    for (weft_metadata_policy policy = WEFT_METADATA_SAFE; policy <= WEFT_METADATA_NONE; policy++) {
        selection result = select_xmp(XMP("GImage:Data='" EXIF_PREVIEW "'", ""), policy);
        assert_string_equal(result.losses, "a second image in the XMP property GImage:Data\n");
        assert_int_equal(result.first_loss_kind, WEFT_LOSS_CONTENT);
    }
    selection result =
        select_xmp(XMP("", "<xmp:Other xmpGImg:image='" EXIF_PREVIEW "'/>"), WEFT_METADATA_ALL);
    assert_null(strstr(result.metadata.xmp, EXIF_PREVIEW));
    assert_string_equal(result.losses, "");
}

static void the_pixel_description_is_updated(void **) {
    weft_metadata source = {.xmp = XMP("dc:format='image/png' photoshop:ColorMode='4' "
                                       "photoshop:ICCProfile='SWOP' exif:ColorSpace='65535'",
                                       "<tiff:BitsPerSample><rdf:Seq><rdf:li>16</rdf:li></rdf:Seq>"
                                       "</tiff:BitsPerSample>")};
    selection result =
        select_metadata(source, (selection_options){.capabilities = &(weft_metadata_capabilities){
                                                        .media_type = "image/jpeg"}});
    assert_contains(result.metadata.xmp,
                    "dc:format=\"image/jpeg\" photoshop:ColorMode=\"3\" exif:ColorSpace=\"1\">");
    assert_contains(result.metadata.xmp,
                    "<rdf:Seq><rdf:li>8</rdf:li><rdf:li>8</rdf:li><rdf:li>8</rdf:li></rdf:Seq>");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(properties_are_found_in_every_form),
        cmocka_unit_test(safe_ignores_other_namespaces_and_nested_values),
        cmocka_unit_test(one_prefix_for_two_namespaces_keeps_them_apart),
        cmocka_unit_test(packets_are_decoded_from_every_unicode_encoding),
        cmocka_unit_test(malformed_packets_are_dropped_and_recorded_under_all),
        cmocka_unit_test(the_extended_packet_is_merged),
        cmocka_unit_test(only_large_properties_move_to_the_extension),
        cmocka_unit_test(orientation_is_read_from_xmp),
        cmocka_unit_test(dates_keep_their_time_zone_and_meaning),
        cmocka_unit_test(references_to_dropped_content_are_not_written),
        cmocka_unit_test(an_embedded_image_is_lost_content_and_a_thumbnail_is_not),
        cmocka_unit_test(the_pixel_description_is_updated),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

// Tags that depend on the geometry. The source is stored as 400x200 pixels.
#include "support/metadata_fixtures.h"

#include <libexif/exif-tag.h>
#include <math.h>
#include <stdlib.h>

#define MWG_REGIONS(width, height, fields)                                                         \
    XMP("xmlns:r='http://www.metadataworkinggroup.com/schemas/regions/' "                          \
        "xmlns:a='http://ns.adobe.com/xmp/sType/Area#' "                                           \
        "xmlns:d='http://ns.adobe.com/xap/1.0/sType/Dimensions#' "                                 \
        "xmlns:f='http://ns.apple.com/faceinfo/1.0/'",                                             \
        "<r:Regions rdf:parseType='Resource'><r:AppliedToDimensions d:w='" #width                  \
        "' d:h='" #height                                                                          \
        "'/><r:RegionList><rdf:Bag><rdf:li><rdf:Description r:Name='Ada'>" fields                  \
        "</rdf:Description></rdf:li></rdf:Bag></r:RegionList></r:Regions>")
// In the source, it spans x from 0 to 100 and y from 30 to 50.
#define FACE "<r:Area a:x='0.125' a:y='0.2' a:w='0.25' a:h='0.1'/>"

static const selection_options half_size = {
    .width = 200,
    .height = 100,
    .geometry = {.kind = WEFT_GEOMETRY_AFFINE, .matrix = {{{.5}, {0, .5}, {0, 0, 1}}}}};
static const selection_options unknown_geometry = {.geometry.kind = WEFT_GEOMETRY_UNKNOWN};

static selection_options make_crop(int left, int top, int width, int height) {
    return (selection_options){
        .width = width, .height = height, .geometry = AFFINE(1, 0, -left, 0, 1, -top)};
}

static selection_options make_clockwise_rotation(void) {
    return (selection_options){
        .width = 200, .height = 400, .geometry = AFFINE(0, -1, 200, 1, 0, 0)};
}

static void assert_xmp_updated(const char *xmp, selection_options options, const char *expected) {
    selection result = select_metadata((weft_metadata){.xmp = xmp}, options);
    assert_contains(result.metadata.xmp, expected);
    assert_string_equal(result.losses, "");
}

static void assert_xmp_dropped(const char *xmp, selection_options options, const char *value,
                               const char *loss) {
    selection result = select_metadata((weft_metadata){.xmp = xmp}, options);
    assert_contains(xmp, value);
    assert_null(strstr(result.metadata.xmp, value));
    assert_contains(result.losses, loss);
    assert_int_equal(result.first_loss_kind, WEFT_LOSS_METADATA);
}

static void a_face_region_follows_every_orientation(void **) {
    static const char *const centers[] = {"a:x=\"0.125\" a:y=\"0.2\"", "a:x=\"0.875\" a:y=\"0.2\"",
                                          "a:x=\"0.875\" a:y=\"0.8\"", "a:x=\"0.125\" a:y=\"0.8\"",
                                          "a:x=\"0.2\" a:y=\"0.125\"", "a:x=\"0.8\" a:y=\"0.125\"",
                                          "a:x=\"0.8\" a:y=\"0.875\"", "a:x=\"0.2\" a:y=\"0.875\""};
    const char *xmp = MWG_REGIONS(400, 200, FACE);
    for (int i = 0; i < 8; i++) {
        selection_options options = {.orientation = i + 1};
        assert_xmp_updated(xmp, options, centers[i]);
        assert_xmp_updated(xmp, options,
                           i < 4 ? "a:w=\"0.25\" a:h=\"0.1\"" : "a:w=\"0.1\" a:h=\"0.25\"");
        assert_xmp_updated(xmp, options,
                           i < 4 ? "d:w=\"400\" d:h=\"200\"" : "d:w=\"200\" d:h=\"400\"");
    }
    selection_options rotated = {.orientation = 6};
    assert_xmp_updated(MWG_REGIONS(200, 400, FACE), rotated, centers[0]); // already upright
    assert_xmp_updated(MWG_REGIONS(400, 200, FACE "<r:Extensions f:AngleInfoRoll='270'/>"), rotated,
                       "f:AngleInfoRoll=\"0\"");
}

static void a_face_region_is_clipped_or_dropped(void **) {
    const char *xmp = MWG_REGIONS(400, 200, FACE);
    assert_xmp_updated(xmp, half_size, "d:w=\"200\" d:h=\"100\"");
    assert_xmp_updated(xmp, make_crop(50, 20, 100, 40),
                       "a:x=\"0.25\" a:y=\"0.5\" a:w=\"0.5\" a:h=\"0.5\"");
    assert_xmp_updated(MWG_REGIONS(400, 200, "<r:Area a:x='0.5' a:y='0.5' a:d='0.1'/>"),
                       make_crop(150, 80, 100, 100), "a:x=\"0.5\" a:y=\"0.2\" a:d=\"0.2\"");
    assert_xmp_dropped(xmp, make_crop(100, 0, 300, 200), "Ada", "mwg-rs:Regions");
    assert_xmp_dropped(xmp, unknown_geometry, "Ada", "mwg-rs:Regions");
}

static void other_region_schemas_are_updated_or_dropped(void **) {
    const char *xmp =
        XMP("xmlns:m='http://ns.microsoft.com/photo/1.2/' "
            "xmlns:i='http://ns.microsoft.com/photo/1.2/t/RegionInfo#' "
            "xmlns:r='http://ns.microsoft.com/photo/1.2/t/Region#'",
            "<m:RegionInfo><rdf:Description><i:Regions><rdf:Bag><rdf:li r:PersonDisplayName='Ada' "
            "r:Rectangle='0, 0.15, 0.25, 0.1'/></rdf:Bag></i:Regions></rdf:Description>"
            "</m:RegionInfo>");
    assert_xmp_updated(xmp, make_clockwise_rotation(), "0.750000, 0.000000, 0.100000, 0.250000");
    assert_xmp_dropped(xmp, make_crop(0, 100, 400, 100), "Ada", "MP:RegionInfo");

    xmp = XMP("xmlns:e='http://iptc.org/std/Iptc4xmpExt/2008-02-29/'",
              "<e:ImageRegion><rdf:Bag><rdf:li rdf:parseType='Resource'><e:RegionBoundary "
              "e:rbUnit='relative' e:rbX='0.31'/></rdf:li></rdf:Bag></e:ImageRegion>");
    assert_xmp_updated(xmp, half_size, "0.31");
    assert_xmp_dropped(xmp, make_crop(1, 0, 399, 200), "0.31", "ImageRegion");
}

#define PANORAMA_FIELDS(full_width, full_height, width, height, left, top)                         \
    "p:FullPanoWidthPixels=\"" #full_width "\" p:FullPanoHeightPixels=\"" #full_height             \
    "\" p:CroppedAreaImageWidthPixels=\"" #width "\" p:CroppedAreaImageHeightPixels=\"" #height    \
    "\" p:CroppedAreaLeftPixels=\"" #left "\" p:CroppedAreaTopPixels=\"" #top "\""

static void a_panorama_follows_resizing_and_cropping(void **) {
    const char *xmp =
        XMP("xmlns:p='http://ns.google.com/photos/1.0/panorama/' "
            "p:ProjectionType='equirectangular' " PANORAMA_FIELDS(1000, 500, 400, 200, 60, 100),
            "");
    assert_xmp_updated(xmp, half_size, PANORAMA_FIELDS(500, 250, 200, 100, 30, 50));
    assert_xmp_updated(xmp, make_crop(10, 20, 300, 100),
                       PANORAMA_FIELDS(1000, 500, 300, 100, 70, 120));
    assert_xmp_dropped(xmp, make_clockwise_rotation(), "equirectangular", "p:*");
    assert_xmp_dropped(xmp, make_crop(-100, 0, 600, 200), "equirectangular", "p:*");
}

static void a_pending_camera_raw_crop_needs_the_same_frame(void **) {
#define CAMERA_RAW(flag)                                                                           \
    XMP("xmlns:crs='http://ns.adobe.com/camera-raw-settings/1.0/' crs:HasCrop='True' "             \
        "crs:CropLeft='0.37' crs:AlreadyApplied='" flag "'",                                       \
        "")
    assert_xmp_updated(CAMERA_RAW("False"), half_size, "0.37");
    assert_xmp_updated(CAMERA_RAW("True"), make_crop(10, 0, 300, 200), "0.37");
    assert_xmp_dropped(CAMERA_RAW("False"), make_crop(10, 0, 300, 200), "0.37", "crs:Crop*");
}

static void subject_positions_and_focal_plane_resolution_are_updated(void **) {
    weft_metadata source = {
        .exif = EXIF_WITH_TAGS({EXIF_TAG_SUBJECT_AREA, 3, NUMBERS(2, 100, 50, 40, 20)},
                               {EXIF_TAG_FOCAL_PLANE_X_RESOLUTION, 5, NUMBERS(4, 3001, 1)},
                               {EXIF_TAG_FOCAL_PLANE_Y_RESOLUTION, 5, NUMBERS(4, 4000, 2)},
                               {EXIF_TAG_SUBJECT_LOCATION, 3, NUMBERS(2, 10, 0)})};
    const struct {
        selection_options options;
        const char *area, *location, *x_resolution, *y_resolution, *loss;
    } cases[] = {
        {{}, "100 50 40 20", "10 0", "3001", "2000", ""},
        {{.orientation = 6}, "150 100 20 40", "199 10", "2000", "3001", ""},
        {half_size, "50 25 20 10", "5 0", "1500.5", "1000", ""},
        {make_crop(100, 0, 300, 200), "10 50 20 20", "absent", "3001", "2000", "SubjectLocation"},
        {unknown_geometry, "absent", "absent", "absent", "absent", "focal plane resolution"},
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++) {
        selection result = select_metadata(source, cases[i].options);
        weft_bytes exif = result.metadata.exif;
        assert_string_equal(read_exif_tag(exif, EXIF_TAG_SUBJECT_AREA), cases[i].area);
        assert_string_equal(read_exif_tag(exif, EXIF_TAG_SUBJECT_LOCATION), cases[i].location);
        assert_string_equal(read_exif_tag(exif, EXIF_TAG_FOCAL_PLANE_X_RESOLUTION),
                            cases[i].x_resolution);
        assert_string_equal(read_exif_tag(exif, EXIF_TAG_FOCAL_PLANE_Y_RESOLUTION),
                            cases[i].y_resolution);
        assert_contains(result.losses, cases[i].loss);
        assert_int_equal(!*result.losses, !*cases[i].loss);
    }
    const char *xmp = XMP("exif:FocalPlaneXResolution='6002/2' exif:FocalPlaneYResolution='2000'",
                          "<exif:SubjectLocation><rdf:Seq><rdf:li>10</rdf:li><rdf:li>40</rdf:li>"
                          "</rdf:Seq></exif:SubjectLocation>");
    assert_xmp_updated(xmp, half_size, "XResolution=\"15005000/10000\"");
    assert_xmp_updated(xmp, half_size, "<rdf:li>5</rdf:li><rdf:li>20</rdf:li>");
}

static void resolution_follows_rotation_and_non_uniform_scaling(void **) {
    weft_metadata source = {.resolution = {204, 98, false},
                            .exif = EXIF_WITH_TAGS({EXIF_TAG_X_RESOLUTION, 5, NUMBERS(4, 204, 1)},
                                                   {EXIF_TAG_Y_RESOLUTION, 5, NUMBERS(4, 98, 1)})};
    selection_options rotated_twice = {
        .orientation = 8, .width = 400, .height = 200, .geometry = AFFINE(0, -1, 400, 1, 0, 0)};
    const struct {
        selection_options options;
        int x, y;
    } cases[] = {
        {make_clockwise_rotation(), 98, 204},
        {{.orientation = 7}, 98, 204},
        {rotated_twice, 204, 98},
        {half_size, 204, 98},
        {{.width = 33, .height = 17, .geometry = AFFINE(33. / 400, 0, 0, 0, 17. / 200, 0)},
         204,
         98},
        {{.height = 400, .geometry = AFFINE(1, 0, 0, 0, 2, 0)}, 204, 196},
        {{.geometry = AFFINE(0.8, -0.6, 0, 0.6, 0.8, 0)}, 0, 0},
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++) {
        for (int policy = WEFT_METADATA_SAFE; policy <= WEFT_METADATA_ALL; policy++) {
            selection_options options = cases[i].options;
            options.policy = policy;
            selection result = select_metadata(source, options);
            assert_int_equal(lround(result.metadata.resolution.x), cases[i].x);
            assert_int_equal(lround(result.metadata.resolution.y), cases[i].y);
            assert_int_equal(strstr(result.losses, "resolution") != nullptr, !cases[i].x);
            if (policy == WEFT_METADATA_ALL)
                assert_int_equal(
                    strtol(read_exif_tag(result.metadata.exif, EXIF_TAG_Y_RESOLUTION), nullptr, 10),
                    cases[i].y);
        }
    }
}

static void sizes_in_iptc_and_text_chunks_are_updated(void **) {
    weft_metadata source = {.iptc = WEFT_LITERAL("\x1C\2\x83\0\1L\x1C\3\x14\0\2\1\x90")};
    weft_metadata_add_text_chunk(&source, get_fixture_arena(), "exif:PixelYDimension", "200");
    weft_metadata_add_text_chunk(&source, get_fixture_arena(), "exif:SubjectArea", "1, 2");
    selection result = select_metadata(source, make_clockwise_rotation());
    assert_true(weft_bytes_equal(result.metadata.iptc,
                                 WEFT_LITERAL("\x1C\2\x83\0\1P\x1C\3\x14\0\2\0\xC8")));
    assert_string_equal(result.metadata.text_chunks->text, "400");
    assert_null(result.metadata.text_chunks->next);
    assert_contains(result.losses, "'exif:SubjectArea'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_face_region_follows_every_orientation),
        cmocka_unit_test(a_face_region_is_clipped_or_dropped),
        cmocka_unit_test(other_region_schemas_are_updated_or_dropped),
        cmocka_unit_test(a_panorama_follows_resizing_and_cropping),
        cmocka_unit_test(a_pending_camera_raw_crop_needs_the_same_frame),
        cmocka_unit_test(subject_positions_and_focal_plane_resolution_are_updated),
        cmocka_unit_test(resolution_follows_rotation_and_non_uniform_scaling),
        cmocka_unit_test(sizes_in_iptc_and_text_chunks_are_updated),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

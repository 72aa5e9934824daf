// A pipeline's geometry reaches the metadata of its outputs.
#include "support/files.h"
#include "support/metadata_fixtures.h"
#include "support/program.h"

#include <libexif/exif-tag.h>
#include <math.h>

// It is stored as 48x32 pixels, and has a face in its top left 12x8.
static weft_bytes write_photo(void) {
    static const char xmp[] =
        XMP("tiff:Orientation='6' xmlns:r='http://www.metadataworkinggroup.com/schemas/regions/' "
            "xmlns:a='http://ns.adobe.com/xmp/sType/Area#'",
            "<r:Regions rdf:parseType='Resource'><r:RegionList><rdf:Bag>"
            "<rdf:li rdf:parseType='Resource'><r:Area a:x='0.125' a:y='0.125' a:w='0.25' "
            "a:h='0.25'/></rdf:li></rdf:Bag></r:RegionList></r:Regions>");
    weft_bytes file =
        create_fixture_jpeg(create_gradient_image(48, 32, 3), (jpeg_fixture_options){});
    file = insert_jpeg_segment(file, JPEG_APP0 + 1, WEFT_LITERAL("http://ns.adobe.com/xap/1.0/\0"),
                               WEFT_LITERAL(xmp));
    file = insert_jpeg_exif(file, EXIF_WITH_TAGS({EXIF_TAG_X_RESOLUTION, 5, NUMBERS(4, 204, 1)},
                                                 {EXIF_TAG_Y_RESOLUTION, 5, NUMBERS(4, 98, 1)}));
    file_write("photo.jpg", file.data, file.size);
    return file;
}

static void regions_follow_an_xmp_orientation_and_a_crop(void **) {
    write_photo();
    assert_exit(
        run_weft("run", "-e", "crop left=16 top=0 width=16 height=24", "photo.jpg", "--in-place"),
        0);
    weft_image_info info = decode_image(load_fixture("photo.jpg")).info;
    assert_int_equal(info.orientation, 1);
    assert_contains(info.metadata->xmp, "a:x=\"0.75\" a:y=\"0.25\" a:w=\"0.5\" a:h=\"0.5\"");
    assert_int_equal(lround(info.metadata->resolution.x), 98);
    assert_int_equal(lround(info.metadata->resolution.y), 204);
}

static void a_cropped_out_region_prevents_replacing_the_file(void **) {
    weft_bytes file = write_photo();
    program_result result =
        run_weft("run", "-e", "crop left=0 top=0 width=16 height=24", "photo.jpg", "--in-place");
    assert_exit(result, 1);
    assert_contains(result.err, "mwg-rs:Regions");
    assert_file_equals("photo.jpg", file.data, file.size);
}

static void resolution_follows_a_rotation(void **) {
    write_photo();
    assert_exit(run_weft("run", "-e", "rotate degrees=90", "photo.jpg", "-o", "rotated.jpg"), 0);
    weft_resolution resolution =
        decode_image(load_fixture("rotated.jpg")).info.metadata->resolution;
    assert_int_equal(lround(resolution.x), 204); // exchanged by the orientation, and again
    assert_int_equal(lround(resolution.y), 98);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temporary_directory_test(regions_follow_an_xmp_orientation_and_a_crop),
        temporary_directory_test(a_cropped_out_region_prevents_replacing_the_file),
        temporary_directory_test(resolution_follows_a_rotation),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

// The tags that only TIFF has stay true of an output, or are recorded as lost.
#include "support/tiff_fixtures.h"

constexpr int PIXEL_SCALE = 33550;
constexpr int TIEPOINTS = 33922;
constexpr int TRANSFORMATION = 34264;
constexpr int GEO_KEYS = 34735;
constexpr int GDAL_METADATA = 42112;
constexpr int GDAL_NODATA = 42113;
constexpr int RPC = 50844;
constexpr int PRIVATE_TAG = 65100;

static const weft_geometry copied = {.preserves_values = true}, recolored = {};
static const weft_geometry warped = {.kind = WEFT_GEOMETRY_UNKNOWN};
static const weft_geometry cropped = {.kind = WEFT_GEOMETRY_AFFINE,
                                      .matrix = {{{1, 0, -4}, {0, 1, -6}, {0, 0, 1}}},
                                      .preserves_values = true};
static const weft_geometry halved = {.kind = WEFT_GEOMETRY_AFFINE,
                                     .matrix = {{{0.5, 0, 0}, {0, 0.5, 0}, {0, 0, 1}}}};
static const weft_geometry rotated = {.kind = WEFT_GEOMETRY_AFFINE, // clockwise by 90 degrees
                                      .matrix = {{{0, -1, 30}, {1, 0, 0}, {0, 0, 1}}}};

static TIFF *start_fixture(void) {
    return TIFFOpen(TIFF_PATH, "wb");
}

static weft_bytes finish_fixture(TIFF *tiff) {
    write_image(tiff, create_gradient_image(40, 30, 1), (tiff_options){});
    return close_fixture(tiff);
}

static void set_custom_text(TIFF *tiff, int id, const char *text) {
    set_custom_tag(tiff, id, TIFF_ASCII, strlen(text) + 1, text);
}

typedef struct conversion {
    weft_bytes file;
    weft_loss_list losses;
} conversion;

static conversion convert_file(weft_bytes file, weft_geometry geometry,
                               weft_metadata_policy policy) {
    auto input = decode_image(file);
    input.info.geometry = geometry;
    if (input.info.orientation >= ORIENTATION_LEFTTOP) // the encoder takes upright pixels
        input.pixels = create_gradient_image(input.pixels.height, input.pixels.width, 1);
    conversion result = {.losses = get_decoder_losses(file)};
    weft_string_buffer buffer = {};
    weft_error error = {};
    assert_ok(try_encode_image((weft_output){.memory = &buffer, .losses = &result.losses},
                               input.pixels, (weft_encode_options){.metadata = policy}, &input.info,
                               &error),
              error);
    result.file = weft_bytes_from_string_buffer(get_fixture_arena(), &buffer);
    return result;
}

// Raster position (2, 1) is at (1020, 4980), and a pixel is 10 by 20 units.
static TIFF *start_geotiff(bool is_pixel_point) {
    TIFF *tiff = start_fixture();
    set_custom_tag(tiff, PIXEL_SCALE, TIFF_DOUBLE, 3, (double[]){10, 20, 0});
    set_custom_tag(tiff, TIEPOINTS, TIFF_DOUBLE, 6, (double[]){2, 1, 0, 1020, 4980, 0});
    set_custom_tag(tiff, GEO_KEYS, TIFF_SHORT, 8,
                   (uint16_t[]){1, 1, 0, 1, 1025, 0, 1, 1 + is_pixel_point});
    return tiff;
}

static void updates_georeferencing(void **) {
    weft_bytes file = finish_fixture(start_geotiff(false));
    conversion output = convert_file(file, recolored, WEFT_METADATA_ALL);
    assert_tag_values(output.file, TIEPOINTS, 2, 1, 0, 1020, 4980, 0);
    assert_tag_values(output.file, PIXEL_SCALE, 10, 20, 0);
    assert_no_loss(output.losses);

    output = convert_file(file, cropped, WEFT_METADATA_ALL);
    assert_tag_values(output.file, TIEPOINTS, 0, 0, 0, 1040, 4880, 0);
    assert_tag_values(output.file, PIXEL_SCALE, 10, 20, 0);

    output = convert_file(file, halved, WEFT_METADATA_ALL);
    assert_tag_values(output.file, TIEPOINTS, 0, 0, 0, 1000, 5000, 0);
    assert_tag_values(output.file, PIXEL_SCALE, 20, 40, 0);
    assert_no_loss(output.losses);

    // The output's origin is the source's bottom left corner, and its rows run north.
    output = convert_file(file, rotated, WEFT_METADATA_ALL);
    assert_tag_values(output.file, TRANSFORMATION, 0, 10, 0, 1000, 20, 0, 0, 4400, 0, 0, 0, 0, 0, 0,
                      0, 1);
    assert_doubles(output.file, PIXEL_SCALE, 0, nullptr);
    assert_doubles(output.file, TIEPOINTS, 0, nullptr);

    // The first pixel's center moves by half a source pixel.
    output = convert_file(finish_fixture(start_geotiff(true)), halved, WEFT_METADATA_ALL);
    assert_tag_values(output.file, TIEPOINTS, 0, 0, 0, 1005, 4990, 0);
}

static void applies_the_orientation_to_georeferencing(void **) {
    TIFF *tiff = start_geotiff(false);
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, ORIENTATION_RIGHTTOP);
    assert_tag_values(convert_file(finish_fixture(tiff), copied, WEFT_METADATA_ALL).file,
                      TRANSFORMATION, 0, 10, 0, 1000, 20, 0, 0, 4400, 0, 0, 0, 0, 0, 0, 0, 1);
}

static void updates_control_points_and_rational_polynomials(void **) {
    TIFF *tiff = start_fixture();
    set_custom_tag(tiff, TIEPOINTS, TIFF_DOUBLE, 12,
                   (double[]){2, 4, 0, 7, 8, 0, 30, 20, 0, 9, 3, 0});
    set_custom_tag(tiff, RPC, TIFF_DOUBLE, 92, (double[92]){[2] = 14.5, 19.5, [7] = 15, 20});
    weft_bytes output = convert_file(finish_fixture(tiff), halved, WEFT_METADATA_ALL).file;
    assert_tag_values(output, TIEPOINTS, 1, 2, 0, 7, 8, 0, 15, 10, 0, 9, 3, 0);
    assert_doubles(output, RPC, 92, (double[92]){[2] = 7, 9.5, [7] = 7.5, 10});
}

static void drops_georeferencing_that_is_private_or_unknown(void **) {
    weft_bytes file = finish_fixture(start_geotiff(false));
    assert_doubles(convert_file(file, copied, WEFT_METADATA_SAFE).file, TIEPOINTS, 0, nullptr);
    conversion output = convert_file(file, warped, WEFT_METADATA_ALL);
    assert_doubles(output.file, TIEPOINTS, 0, nullptr);
    assert_has_loss(output.losses, WEFT_LOSS_METADATA, "georeferencing");
}

static void keeps_gdal_items_while_they_are_true(void **) {
    TIFF *tiff = start_fixture();
    set_custom_text(tiff, GDAL_NODATA, "-9999");
    set_custom_text(tiff, GDAL_METADATA,
                    "<GDALMetadata><Item name='STATISTICS_MEAN' sample='0'>77.5</Item>"
                    "<Item name='SCALE' sample='0' role='scale'>0.125</Item>"
                    "<Item name='SENSOR'>Landsat</Item>"
                    "<Item name='WEBP_LEVEL' domain='IMAGE_STRUCTURE'/></GDALMetadata>");
    weft_bytes file = finish_fixture(tiff);
    conversion output = convert_file(file, copied, WEFT_METADATA_ALL);
    assert_true(contains_text(output.file, "77.5") && !contains_text(output.file, "WEBP_LEVEL"));
    assert_no_loss(output.losses);

    output = convert_file(file, cropped, WEFT_METADATA_ALL);
    assert_true(contains_text(output.file, "-9999") && contains_text(output.file, "0.125"));
    assert_false(contains_text(output.file, "77.5"));
    assert_has_loss(output.losses, WEFT_LOSS_METADATA, "STATISTICS_MEAN");

    output = convert_file(file, recolored, WEFT_METADATA_ALL);
    assert_true(contains_text(output.file,
                              "<GDALMetadata><Item name='SENSOR'>Landsat</Item></GDALMetadata>"));
    assert_false(contains_text(output.file, "-9999"));
    assert_has_loss(output.losses, WEFT_LOSS_METADATA, "NoData");
}

static void assert_resolution(weft_bytes file, double expected_x, double expected_y, int unit) {
    TIFF *tiff = open_with_libtiff(file);
    float x = 0, y = 0;
    uint16_t actual_unit = 0;
    TIFFGetField(tiff, TIFFTAG_XRESOLUTION, &x);
    TIFFGetField(tiff, TIFFTAG_YRESOLUTION, &y);
    TIFFGetField(tiff, TIFFTAG_RESOLUTIONUNIT, &actual_unit);
    TIFFClose(tiff);
    assert_float_equal(x, expected_x, 1e-5);
    assert_float_equal(y, expected_y, 1e-5);
    assert_int_equal(actual_unit, unit);
}

static weft_bytes create_described_fixture(const char *description, double x_resolution,
                                           double y_resolution) {
    TIFF *tiff = start_fixture();
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, description);
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, x_resolution);
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, y_resolution);
    TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
    return finish_fixture(tiff);
}

static void updates_imagej_calibration(void **) {
    const char *description = "ImageJ=1.54f\nunit=um\nxorigin=10\nyorigin=8\n";
    weft_bytes file = create_described_fixture(description, 2.5, 2.5);
    conversion output = convert_file(file, recolored, WEFT_METADATA_SAFE);
    assert_true(contains_text(output.file, description));
    assert_resolution(output.file, 2.5, 2.5, RESUNIT_NONE);

    output = convert_file(file, halved, WEFT_METADATA_ALL);
    assert_true(contains_text(output.file, "unit=um\nxorigin=5\nyorigin=4\n"));
    assert_resolution(output.file, 1.25, 1.25, RESUNIT_NONE);
    assert_no_loss(output.losses);

    output = convert_file(file, warped, WEFT_METADATA_ALL);
    assert_false(contains_text(output.file, "unit=um"));
    assert_has_loss(output.losses, WEFT_LOSS_METADATA, "ImageJ spatial calibration");

    file = create_described_fixture(description, 2, 3);
    assert_resolution(convert_file(file, rotated, WEFT_METADATA_ALL).file, 3, 2, RESUNIT_NONE);
}

static void keeps_array_descriptions_only_while_they_are_true(void **) {
    const char *ome = "<OME xmlns='http://www.openmicroscopy.org/Schemas/OME/2016-06'><Image>"
                      "<Pixels SizeX='40' SizeY='30'/></Image></OME>";
    weft_bytes file = create_described_fixture(ome, 1, 1);
    assert_true(contains_text(convert_file(file, recolored, WEFT_METADATA_ALL).file, ome));
    conversion output = convert_file(file, halved, WEFT_METADATA_ALL);
    assert_false(contains_text(output.file, "SizeX"));
    assert_has_loss(output.losses, WEFT_LOSS_METADATA, "OME");
    weft_encode_options png = {.format = WEFT_FILE_PNG, .metadata = WEFT_METADATA_ALL};
    assert_false(contains_text(reencode_image(file, png), "SizeX"));

    file = create_described_fixture("{\"shape\": [30, 40]}", 1, 1);
    output = convert_file(file, halved, WEFT_METADATA_ALL);
    assert_false(contains_text(output.file, "shape"));
    assert_no_loss(output.losses);
}

static void carries_private_tags_while_pixels_keep_their_positions(void **) {
    TIFF *tiff = start_fixture();
    set_custom_tag(tiff, PRIVATE_TAG, TIFF_DOUBLE, 2, (double[]){1.5, -3});
    weft_bytes file = finish_fixture(tiff);
    conversion output = convert_file(file, recolored, WEFT_METADATA_ALL);
    assert_tag_values(output.file, PRIVATE_TAG, 1.5, -3);
    assert_no_loss(output.losses);
    assert_doubles(convert_file(file, copied, WEFT_METADATA_SAFE).file, PRIVATE_TAG, 0, nullptr);
    output = convert_file(file, halved, WEFT_METADATA_ALL);
    assert_doubles(output.file, PRIVATE_TAG, 0, nullptr);
    assert_has_loss(output.losses, WEFT_LOSS_METADATA, "tag 65100");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temporary_directory_test(updates_georeferencing),
        temporary_directory_test(applies_the_orientation_to_georeferencing),
        temporary_directory_test(updates_control_points_and_rational_polynomials),
        temporary_directory_test(drops_georeferencing_that_is_private_or_unknown),
        temporary_directory_test(keeps_gdal_items_while_they_are_true),
        temporary_directory_test(updates_imagej_calibration),
        temporary_directory_test(keeps_array_descriptions_only_while_they_are_true),
        temporary_directory_test(carries_private_tags_while_pixels_keep_their_positions),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

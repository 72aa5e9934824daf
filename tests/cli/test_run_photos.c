// Photos are upright before the first filter, are rotated only once, and keep the right metadata.
#include "support/file_fixtures.h"
#include "support/files.h"
#include "support/program.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 48, HEIGHT = 32 };

// The quadrants of the stored image: top left, top right, bottom left, bottom right.
static const uint8_t colors[4][3] = {{220, 30, 30}, {30, 220, 30}, {30, 30, 220}, {220, 220, 30}};

// The stored quadrant at each position of the upright image, by EXIF orientation.
static const int expected_quadrants[9][4] = {
    [1] = {0, 1, 2, 3}, [2] = {1, 0, 3, 2}, [3] = {3, 2, 1, 0}, [4] = {2, 3, 0, 1},
    [5] = {0, 2, 1, 3}, [6] = {2, 0, 3, 1}, [7] = {3, 1, 2, 0}, [8] = {1, 3, 0, 2},
};

static void write_photo(const char *path, uint8_t orientation, bool big_endian) {
    weft_pixels image = create_blank_image(WIDTH, HEIGHT, 3, WEFT_UNORM8);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            memcpy(weft_pixels_get_row(&image, y) + 3 * x,
                   colors[2 * (y >= HEIGHT / 2) + (x >= WIDTH / 2)], 3);
    weft_bytes file = create_fixture_jpeg(image, (jpeg_fixture_options){});
    file = insert_jpeg_exif(file, create_fixture_exif(big_endian, orientation));
    file_write(path, file.data, file.size);
}

// `margin` columns were cropped from the left of the upright image.
static void assert_upright(const char *path, int orientation, int margin) {
    int width = (orientation < 5 ? WIDTH : HEIGHT) - margin;
    int height = orientation < 5 ? HEIGHT : WIDTH;
    png_image png = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&png, path));
    assert_int_equal(png.width, width);
    assert_int_equal(png.height, height);
    uint8_t pixels[WIDTH * HEIGHT][3];
    png.format = PNG_FORMAT_RGB;
    assert_true(png_image_finish_read(&png, nullptr, pixels, 0, nullptr));
    for (int quadrant = 0; quadrant < 4; quadrant++) {
        const uint8_t *corner =
            pixels[quadrant / 2 * (height - 1) * width + quadrant % 2 * (width - 1)];
        for (int c = 0; c < 3; c++)
            assert_true(abs(corner[c] - colors[expected_quadrants[orientation][quadrant]][c]) <=
                        12);
    }
}

static void all_orientations_are_applied(void **) {
    char path[32];
    for (int i = 0; i < 16; i++) {
        snprintf(path, sizeof path, "in/%d.jpg", i);
        write_photo(path, 1 + i % 8, i >= 8);
    }
    file_write_text("convert.json", "{\"nodes\": []}");
    assert_exit(run_weft("run", "convert.json", "in", "-o", "out", "--format", "png"), 0);
    for (int i = 0; i < 16; i++) {
        snprintf(path, sizeof path, "out/%d.png", i);
        assert_upright(path, 1 + i % 8, 0);
    }
}

static void filters_receive_the_upright_image(void **) {
    write_photo("a.jpg", 6, false);
    assert_exit(
        run_weft("run", "-e", "crop left=4 top=0 width=28 height=48", "a.jpg", "-o", "b.png"), 0);
    assert_upright("b.png", 6, 4);
}

static void orientation_is_applied_only_once(void **) {
    write_photo("a.jpg", 6, true);
    file_write_text("convert.json", "{\"nodes\": []}");
    assert_exit(run_weft("run", "convert.json", "a.jpg", "--in-place"), 0);
    assert_exit(run_weft("run", "convert.json", "a.jpg", "-o", "b.png", "--metadata", "all"), 0);
    assert_upright("b.png", 6, 0);
}

static bool has_location(const char *path) {
    return contains_text(load_fixture(path), EXIF_LOCATION);
}

static void only_in_place_defaults_to_all_metadata(void **) {
    write_photo("a.jpg", 1, true);
    file_write_text("convert.json", "{\"nodes\": []}");
    assert_exit(run_weft("run", "convert.json", "a.jpg", "-o", "b.jpg"), 0);
    assert_false(has_location("b.jpg"));
    assert_exit(run_weft("run", "convert.json", "a.jpg", "--in-place"), 0);
    assert_true(has_location("a.jpg"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temporary_directory_test(all_orientations_are_applied),
        temporary_directory_test(filters_receive_the_upright_image),
        temporary_directory_test(orientation_is_applied_only_once),
        temporary_directory_test(only_in_place_defaults_to_all_metadata),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

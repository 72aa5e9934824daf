#include "support/solid_image.h"

#include <fts.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void create_sized_solid_image(const char *path, int width, int height, int level) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = width,
                       .height = height,
                       .format = PNG_FORMAT_RGB,
                       .flags = PNG_IMAGE_FLAG_FAST};
    void *pixels = test_malloc(PNG_IMAGE_SIZE(image));
    memset(pixels, level, PNG_IMAGE_SIZE(image));
    file_write_text(path, "");
    assert_true(png_image_write_to_file(&image, path, 0, pixels, 0, nullptr));
    test_free(pixels);
}

void create_solid_image(const char *path, int level) {
    create_sized_solid_image(path, 16, 8, level);
}

int read_solid_level(const char *path) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&image, path))
        fail_msg("%s: %s", path, image.message);
    image.format = PNG_FORMAT_RGB;
    uint8_t *pixels = test_malloc(PNG_IMAGE_SIZE(image));
    assert_true(png_image_finish_read(&image, nullptr, pixels, 0, nullptr));
    assert_true(memcmp(pixels, pixels + 1, PNG_IMAGE_SIZE(image) - 1) == 0);
    int level = pixels[0];
    test_free(pixels);
    return level;
}

const char *get_solid_image_path(const char *directory, int number) {
    static char path[256];
    snprintf(path, sizeof path, "%s/%04d.png", directory, number);
    return path;
}

void create_solid_images(const char *directory, int count) {
    for (int i = 0; i < count; i++)
        create_solid_image(get_solid_image_path(directory, i), i);
}

void assert_images_brightened(const char *directory, int count) {
    for (int i = 0; i < count; i++)
        assert_int_equal(read_solid_level(get_solid_image_path(directory, i)), i + BRIGHTEN_STEP);
    assert_int_equal(count_files(directory), count);
}

int count_files(const char *directory) {
    FTS *tree =
        fts_open((char *[]){(char *)directory, nullptr}, FTS_PHYSICAL | FTS_NOCHDIR, nullptr);
    assert_non_null(tree);
    int count = 0;
    for (const FTSENT *entry; (entry = fts_read(tree));)
        count += (entry->fts_info == FTS_F || entry->fts_info == FTS_SL) &&
                 strcmp(entry->fts_name, ".weft-journal") != 0;
    fts_close(tree);
    return count;
}

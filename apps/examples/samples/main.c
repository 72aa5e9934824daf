// Writes a few sample images. It calls the codec libraries directly, so that the images are
// independent of weft.
#include "scenes.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <jpeglib.h>
#include <png.h>

typedef struct sample {
    const char *name;
    scene *get_color;
    int width, height;
    bool (*write)(const struct sample *spec, unsigned char *rgba, FILE *file);
} sample;

static bool write_png(const sample *spec, unsigned char *rgba, FILE *file) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = spec->width,
                       .height = spec->height,
                       .format = PNG_FORMAT_RGBA};
    return png_image_write_to_stdio(&image, file, 0, rgba, 0, NULL);
}

// libjpeg exits the program itself if it fails.
static bool write_jpeg(const sample *spec, unsigned char *rgba, FILE *file) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    jpeg_stdio_dest(&jpeg, file);
    jpeg.image_width = spec->width;
    jpeg.image_height = spec->height;
    jpeg.input_components = 4;
    jpeg.in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 94, TRUE);
    jpeg_start_compress(&jpeg, TRUE);
    for (int y = 0; y < spec->height; y++, rgba += 4 * spec->width)
        jpeg_write_scanlines(&jpeg, &rgba, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return true;
}

static void render_scene(const sample *spec, unsigned char *rgba) {
    float scale = 1.0F / spec->height;
    for (int y = 0; y < spec->height; y++) {
        for (int x = 0; x < spec->width; x++) {
            color result = spec->get_color((x - spec->width / 2.0F) * scale, y * scale - 0.5F);
            const float channels[] = {result.r, result.g, result.b, result.a};
            for (int i = 0; i < 4; i++)
                *rgba++ = (unsigned char)(channels[i] * 255.99F);
        }
    }
}

static bool write_sample(const sample *spec) {
    unsigned char *rgba = malloc((size_t)4 * spec->width * spec->height);
    FILE *file = rgba ? fopen(spec->name, "wb") : NULL;
    if (file)
        render_scene(spec, rgba);
    bool written = file && spec->write(spec, rgba, file);
    written = file && fclose(file) == 0 && written;
    free(rgba);
    return written;
}

int main(int argc, char **argv) {
    static const sample samples[] = {
        {"lake.jpg", shade_lake_scene, 2400, 1600, write_jpeg},
        {"spiral.jpg", shade_spiral_scene, 2000, 1250, write_jpeg},
        {"orbs.png", shade_orbs_scene, 1000, 1000, write_png},
    };
    if (argc != 2 || chdir(argv[1]) != 0) {
        fputs("Usage: weft-samples DIRECTORY, which must exist\n", stderr);
        return 2;
    }
    for (size_t i = 0; i < sizeof samples / sizeof samples[0]; i++) {
        if (!write_sample(&samples[i])) {
            perror(samples[i].name);
            return 1;
        }
    }
    return 0;
}

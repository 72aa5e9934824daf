// The codecs' time on one core, which is a lower bound for any batch, and weft's PNG against
// libpng's defaults. Each argument is a group of 8-bit images, given as a pattern:
//
//     bench.codecs 'photos/*.jpg' 'screenshots/*.png'
#include "base/samples.h"
#include "codecs/encoder.h"

#include <fcntl.h>
#include <glob.h>
#include <math.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { ITERATION_COUNT = 3, BAND_HEIGHT = 64 };

// The first row is libpng itself, which the others' sizes are compared with.
static const struct {
    const char *name;
    weft_encode_options options;
} benchmark_cases[] = {
    {"libpng", {.format = WEFT_FILE_PNG}},
    {"png", {.format = WEFT_FILE_PNG}},
    {"png effort 1", {.format = WEFT_FILE_PNG, .effort = 1}},
    {"png effort 7", {.format = WEFT_FILE_PNG, .effort = 7}},
    {"tiff", {.format = WEFT_FILE_TIFF}},
    {"jpeg", {.format = WEFT_FILE_JPEG}},
    {"webp", {.format = WEFT_FILE_WEBP}},
};

typedef struct case_totals {
    double encode_ms, decode_ms, bytes, worst_ratio, pixels;
} case_totals;

static weft_error error;

static void require_success(bool condition) {
    if (condition)
        return;
    fprintf(stderr, "bench.codecs: %s\n", *error.message ? error.message : "failed");
    exit(1);
}

static double get_cpu_time_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static weft_pixels slice_band(weft_pixels image, int top) {
    image.data = weft_pixels_get_row(&image, top);
    image.height = weft_min(BAND_HEIGHT, image.height - top);
    return image;
}

// Allocates the pixels if `image` has none.
static void decode_image(weft_input input, weft_pixels *image) {
    weft_decoder *decoder;
    require_success(weft_decoder_open(input, nullptr, &decoder, &error) == WEFT_OK);
    const weft_image_info *info = weft_decoder_get_info(decoder);
    *image = (weft_pixels){image->data, 0, info->width, info->height, info->format};
    if (!image->data)
        image->data = malloc(weft_pixels_get_row_size(image) * image->height);
    require_success(image->data && info->format.sample == WEFT_UNORM8);
    for (int top = 0; top < image->height; top += BAND_HEIGHT) {
        weft_pixels band = slice_band(*image, top);
        require_success(weft_decoder_read(decoder, &band, &error) == WEFT_OK);
    }
    weft_decoder_close(decoder);
}

static void encode_image(const weft_encode_options *options, const weft_pixels *image,
                         weft_string_buffer *file) {
    weft_encoder *encoder;
    require_success(weft_encoder_open((weft_output){.memory = file}, options, nullptr, image,
                                      &encoder, &error) == WEFT_OK);
    for (int top = 0; top < image->height; top += BAND_HEIGHT) {
        weft_pixels band = slice_band(*image, top);
        require_success(weft_encoder_write(encoder, &band, &error) == WEFT_OK);
    }
    require_success(weft_encoder_finish(encoder, &error) == WEFT_OK);
    weft_encoder_close(encoder);
}

static void encode_with_libpng(const weft_pixels *image, weft_string_buffer *file) {
    static const png_uint_32 formats[] = {0, PNG_FORMAT_GRAY, PNG_FORMAT_GA, PNG_FORMAT_RGB,
                                          PNG_FORMAT_RGBA};
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = image->width,
                     .height = image->height,
                     .format = formats[image->format.order]};
    file->length = file->capacity;
    require_success(
        png_image_write_to_memory(&png, file->data, &file->length, 0, image->data, 0, nullptr));
}

static void decode_with_libpng(const weft_string_buffer *file, const weft_pixels *image) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    require_success(png_image_begin_read_from_memory(&png, file->data, file->length) &&
                    png_image_finish_read(&png, nullptr, image->data, 0, nullptr));
}

// Adds the best of several iterations to `sum`, and returns the file's size.
static double measure_case(int case_index, const weft_pixels *image, case_totals *sum) {
    size_t capacity = 2 * weft_pixels_get_row_size(image) * image->height + 4096;
    weft_string_buffer file = {.data = malloc(capacity), .capacity = capacity};
    weft_pixels decoded = {.data = malloc(capacity)};
    require_success(file.data && decoded.data);
    double encode_ms = INFINITY, decode_ms = INFINITY;
    for (int iteration = 0; iteration < ITERATION_COUNT && (iteration == 0 || encode_ms < 200);
         iteration++) {
        file.length = 0;
        double start = get_cpu_time_ms();
        if (case_index == 0)
            encode_with_libpng(image, &file);
        else
            encode_image(&benchmark_cases[case_index].options, image, &file);
        encode_ms = fmin(encode_ms, get_cpu_time_ms() - start);
    }
    for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
        double start = get_cpu_time_ms();
        if (case_index == 0)
            decode_with_libpng(&file, &decoded);
        else
            decode_image((weft_input){.data = file.data, .size = file.length}, &decoded);
        decode_ms = fmin(decode_ms, get_cpu_time_ms() - start);
    }
    sum->encode_ms += encode_ms;
    sum->decode_ms += decode_ms;
    sum->bytes += (double)file.length;
    sum->pixels += (double)image->width * image->height;
    free(file.data);
    free(decoded.data);
    return (double)file.length;
}

static void measure_file(const char *path, case_totals *totals) {
    int fd = open(path, O_RDONLY);
    weft_pixels image = {0};
    decode_image((weft_input){.fd = fd}, &image);
    close(fd);
    double baseline = 0;
    for (int i = 0; i < WEFT_ARRAY_LENGTH(benchmark_cases); i++) {
        weft_encoder_input input = weft_select_encoder_input(&benchmark_cases[i].options, nullptr,
                                                             (int)image.format.order, WEFT_UNORM8);
        if (!weft_pixel_format_equal(input.format, image.format))
            continue;
        double bytes = measure_case(i, &image, &totals[i]);
        baseline = i == 0 ? bytes : baseline;
        totals[i].worst_ratio = fmax(totals[i].worst_ratio, bytes / baseline);
    }
    free(image.data);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fprintf(stderr, "usage: bench.codecs PATTERN...\n");
        return 2;
    }
    for (int group = 1; group < argc; group++) {
        glob_t files;
        require_success(glob(argv[group], GLOB_BRACE, nullptr, &files) == 0);
        case_totals totals[WEFT_ARRAY_LENGTH(benchmark_cases)] = {0};
        for (size_t i = 0; i < files.gl_pathc; i++)
            measure_file(files.gl_pathv[i], totals);
        printf("%s: %zu files, %.2f MP\n%-14s %13s %13s %11s %11s\n", argv[group], files.gl_pathc,
               totals[0].pixels / 1e6, "", "encode ms/MP", "decode ms/MP", "size/libpng",
               "worst file");
        for (int i = 0; i < WEFT_ARRAY_LENGTH(benchmark_cases); i++) {
            const case_totals *sum = &totals[i];
            if (sum->pixels > 0)
                printf("%-14s %13.1f %13.1f %11.3f %11.3f\n", benchmark_cases[i].name,
                       sum->encode_ms / sum->pixels * 1e6, sum->decode_ms / sum->pixels * 1e6,
                       sum->bytes / sum->pixels / (totals[0].bytes / totals[0].pixels),
                       sum->worst_ratio);
        }
        globfree(&files);
    }
    return 0;
}

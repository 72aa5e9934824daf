// The engine's loads and stores of each pixel format, against arithmetic. Each format takes a
// program on each schedule, so a sample of them runs unless the argument is "all".
#include "support/pipelines.h"
#include "support/reference_pixel.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 35, HEIGHT = 9, CAPACITY = 4 * (WIDTH + 2) * (HEIGHT + 2) * 16, UNTOUCHED = 0xA5 };

// Rows cycle through the unchanged image, known floats, and the image with its channels rotated.
// So one program proves the store by itself, and then each channel that the load gives.
static const char by_rows[] = "INLINE pixel filter(pixel p, pixel known, lane x, float y) {\n"
                              "    if ((int)y % 3 == 0) return p;\n"
                              "    if ((int)y % 3 == 1) return known;\n"
                              "    return (pixel){p.g, p.b, p.a, p.r};\n"
                              "}";

// Each reads its input's buffer in a way of its own.
typedef enum access_path { STRAIGHT, FLIPPED, ROTATED, SHRUNK, ACCESS_PATH_COUNT } access_path;
static const char *const access_path_nodes[] = {
    "'crop', 'margin': 0", "'flip', 'axis': 'horizontal'", "'rotate', 'degrees': 90",
    "'resize', 'scale': 0.5, 'kernel': 'box'"};

typedef struct test_case {
    weft_context *context;
    weft_pipeline *pipeline;
    weft_pixel_format format;
    access_path access_path;
    float known[HEIGHT][WIDTH][4];
    double seen[HEIGHT][WIDTH][4]; // what filters should see of the image
} test_case;

static bool all_formats;

static void fill_input(test_case *t, const weft_pixels *image) {
    uint64_t seed = 1;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            double color[4];
            for (int c = 0; c < 4; c++) {
                t->known[y][x][c] = (float)(next_random(&seed) / 1717986918.0 - 1.25);
                color[c] = next_random(&seed) / 1717986918.0 - 1.25;
            }
            color[3] = 0.25 + fabs(color[3]) * 0.75; // so that no color is hidden
            if (t->format.order == WEFT_ORDER_INTENSITY)
                color[0] = color[1] = color[2] = color[3];
            for (int k = 0; k < 4; k++) {
                int positions[][2] = {
                    {x, y}, {WIDTH - 1 - x, y}, {y, WIDTH - 1 - x}, {2 * x + k % 2, 2 * y + k / 2}};
                unsigned char *at = get_pixel_address(image, positions[t->access_path][0],
                                                      positions[t->access_path][1]);
                write_reference_pixel(t->format, color, at);
                read_reference_pixel(t->format, at, t->seen[y][x]);
            }
        }
}

static void check_output(const test_case *t, const weft_pixels *output) {
    char name[WEFT_FORMAT_NAME_SIZE];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            double color[4];
            for (int c = 0; c < 4; c++)
                color[c] = y % 3 == 1 ? t->known[y][x][c] : t->seen[y][x][(c + y % 3 / 2) % 4];
            if (!pixel_matches_reference(t->format, color, get_pixel_address(output, x, y)))
                fail_msg("%s by access path %d: pixel %d, %d should be %g %g %g %g",
                         weft_pixel_format_name(t->format, name), t->access_path, x, y, color[0],
                         color[1], color[2], color[3]);
        }
}

static void assert_gaps_untouched(const unsigned char *memory, const weft_pixels *image) {
    size_t start = (unsigned char *)image->data - memory;
    for (size_t i = 0; i < CAPACITY; i++)
        if (i < start || (i - start) / image->stride >= HEIGHT ||
            (i - start) % image->stride >= WIDTH * weft_pixel_size(image->format))
            assert_int_equal(memory[i], UNTOUCHED);
}

static void run_test_case(test_case *t, size_t offset, size_t gap, bool in_place) {
    static _Alignas(64) unsigned char memory[2][CAPACITY];
    memset(memory, UNTOUCHED, sizeof memory);
    size_t size = weft_pixel_size(t->format);
    int width = t->access_path == ROTATED ? HEIGHT : WIDTH << (t->access_path == SHRUNK);
    int height = t->access_path == ROTATED ? WIDTH : HEIGHT << (t->access_path == SHRUNK);
    weft_named_pixels inputs[] = {
        {"known", {t->known, 0, WIDTH, HEIGHT, {.order = WEFT_ORDER_RGBA, .sample = WEFT_FLOAT}}},
        {"source", {memory[0] + offset, width * size + gap, width, height, t->format}}};
    weft_named_pixels output = {
        .pixels = {memory[!in_place] + offset, WIDTH * size + gap, WIDTH, HEIGHT, t->format}};
    fill_input(t, &inputs[1].pixels);
    weft_error error;
    weft_frame frame = {.inputs = inputs, .input_count = 2, .outputs = &output, .output_count = 1};
    assert_ok(weft_frame_run(t->context, t->pipeline, &frame, &error), error);
    check_output(t, &output.pixels);
    if (!in_place)
        assert_gaps_untouched(memory[1], &output.pixels);
}

static void check_format(weft_context *context, weft_filter *filter, weft_pixel_format format,
                         access_path way) {
    char json[256];
    snprintf(json, sizeof json,
             "{'inputs': ['known'], 'nodes': [{'id': 'moved', 'filter': %s},"
             "{'filter': 'by_rows', 'inputs': ['moved', 'known']}]}",
             access_path_nodes[way]);
    test_case t = {context, .format = format, .access_path = way};
    weft_error error;
    weft_pipeline_options options = {.filters = &filter, .filter_count = 1};
    assert_ok(pipeline_try_load(json, &options, &t.pipeline, &error), error);
    run_test_case(&t, 0, 0, false);
    run_test_case(&t, 1, 3, false);
    run_test_case(&t, 4, 16, false);
    run_test_case(&t, 0, 0, true);
    run_test_case(&t, 3, 1, true);
    weft_pipeline_destroy(t.pipeline);
}

// Between them, the two schedules' samples have each layout and each type that no file has.
static bool is_sampled_format(weft_pixel_format format, weft_schedule schedule) {
    static const char *const samples[] = {
        [WEFT_SCHEDULE_CPU] = " bgra8-premultiplied rgb565 argbf16 bgr16snorm a32uint rg8sint ",
        [WEFT_SCHEDULE_GPU] = " bgraf16-premultiplied rgb101010 rgb555 intensity8snorm "
                              "graya16sint-premultiplied sbgra32sint "};
    char name[WEFT_FORMAT_NAME_SIZE], word[WEFT_FORMAT_NAME_SIZE + 2];
    snprintf(word, sizeof word, " %s ", weft_pixel_format_name(format, name));
    return strstr(samples[schedule], word);
}

static void test_formats_load_and_store_their_values(void **state) {
    weft_context_options options = {.schedule = *(weft_schedule *)*state};
    weft_filter_options definition = {.name = "by_rows",
                                      .source = by_rows,
                                      .scope = WEFT_FILTER_WHOLE_PIXEL,
                                      .input_count = 2,
                                      .positional = true};
    weft_context *context;
    weft_filter *filter;
    weft_error error;
    assert_ok(weft_context_create(&options, &context, &error), error);
    assert_ok(weft_filter_create(&definition, &filter, &error), error);
    int tried = 0;
    for (int order = WEFT_ORDER_GRAY; order <= WEFT_ORDER_DEPTH; order++)
        for (int premultiplied = 0; premultiplied < 2; premultiplied++)
            for (int sample = WEFT_UNORM8; sample <= WEFT_PACKED_101010; sample++) {
                weft_pixel_format format = {order, sample, premultiplied};
                if (weft_pixel_size(format) &&
                    (all_formats || is_sampled_format(format, options.schedule))) {
                    check_format(context, filter, format,
                                 (order + sample + premultiplied) % ACCESS_PATH_COUNT);
                    tried++;
                }
            }
    assert_int_equal(tried, all_formats ? (15 + 8) * 12 + 3 : 6);
    weft_filter_destroy(filter);
    weft_context_destroy(context);
}

int main(int argc, char **argv) {
    all_formats = argc > 1 && strcmp(argv[1], "all") == 0;
    static weft_schedule cpu = WEFT_SCHEDULE_CPU, gpu = WEFT_SCHEDULE_GPU;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(test_formats_load_and_store_their_values, &cpu),
        cmocka_unit_test_prestate(test_formats_load_and_store_their_values, &gpu),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

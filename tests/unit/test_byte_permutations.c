// Kernels that move bytes and look them up (plan/byte_permutation.h), between pixel formats that no
// file has, against arithmetic. A sample of the pairs runs unless the argument is "all".
#include "support/pipelines.h"
#include "support/planar_image.h"
#include "support/reference_pixel.h"

#include <math.h>
#include <string.h>

enum { WIDTH = 2 * 64 + 5, HEIGHT = 3, STRIDE = WIDTH * 16 + 3 };

typedef struct test_case {
    const char *chain;
    bool flips, inverts;
} test_case;

static const test_case test_cases[] = {{"crop margin=0", false, false},
                                       {"invert", false, true},
                                       {"flip axis=horizontal | invert", true, true},
                                       {"flip axis=horizontal", true, false}};

static void fill_with_noise(const weft_pixels *image) {
    uint64_t seed = 1;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        double color[4];
        for (int c = 0; c < 4; c++)
            color[c] = next_random(&seed) / 2147483648.0 - 1;
        color[3] = 0.25 + fabs(color[3]) * 0.75; // so that no color is hidden
        write_reference_pixel(image->format, color, get_pixel_address(image, i % WIDTH, i / WIDTH));
    }
}

static void check_format_pair(weft_context *context, const test_case *test, weft_pixel_format from,
                              weft_pixel_format to) {
    static unsigned char memory[2][HEIGHT * STRIDE];
    weft_pixels in = {memory[0], STRIDE, WIDTH, HEIGHT, from};
    weft_pixels out = {memory[1], STRIDE, WIDTH, HEIGHT, to};
    fill_with_noise(&in);
    weft_pipeline *pipeline = pipeline_load(test->chain);
    weft_error error;
    assert_ok(weft_run(context, pipeline, &in, &out, &error), error);
    weft_pipeline_destroy(pipeline);

    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int x = i % WIDTH, y = i / WIDTH;
        double color[4];
        read_reference_pixel(from, get_pixel_address(&in, test->flips ? WIDTH - 1 - x : x, y),
                             color);
        for (int c = 0; test->inverts && c < 3; c++)
            color[c] = 1 - color[c];
        char names[2][WEFT_FORMAT_NAME_SIZE];
        if (!pixel_matches_reference(to, color, get_pixel_address(&out, x, y)))
            fail_msg("%s, from %s to %s: pixel %d, %d should be %g %g %g %g", test->chain,
                     weft_pixel_format_name(from, names[0]), weft_pixel_format_name(to, names[1]),
                     x, y, color[0], color[1], color[2], color[3]);
    }
}

static void test_sample_of_format_pairs(void **state) {
    static const char *const pairs[][2] = {
        {"bgra8", "argb8"},     {"bgr8", "rgba8"},  {"rg8sint", "bgr8sint"},
        {"argbf16", "bgraf16"}, {"gray8", "bgra8"}, {"bgra8-premultiplied", "rgba8-premultiplied"}};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(pairs); i++)
        check_format_pair(*state, &test_cases[i % WEFT_ARRAY_LENGTH(test_cases)],
                          parse_pixel_format(pairs[i][0]), parse_pixel_format(pairs[i][1]));
}

static void test_every_pair_of_orders(void **state) {
    static const weft_sample samples[] = {WEFT_UNORM8, WEFT_SNORM8, WEFT_UNORM8, WEFT_UNORM16,
                                          WEFT_UINT8};
    int iteration = 0;
    for (int from = WEFT_ORDER_GRAY; from <= WEFT_ORDER_DEPTH; from++)
        for (int to = WEFT_ORDER_GRAY; to <= WEFT_ORDER_DEPTH; to++, iteration++) {
            weft_sample sample = samples[iteration / 3 % WEFT_ARRAY_LENGTH(samples)];
            check_format_pair(*state, &test_cases[iteration % WEFT_ARRAY_LENGTH(test_cases)],
                              (weft_pixel_format){.order = from, .sample = sample},
                              (weft_pixel_format){.order = to, .sample = sample});
        }
}

int main(int argc, char **argv) {
    const struct CMUnitTest sample[] = {cmocka_unit_test(test_sample_of_format_pairs)};
    const struct CMUnitTest all[] = {cmocka_unit_test(test_every_pair_of_orders)};
    return argc > 1 && strcmp(argv[1], "all") == 0
               ? cmocka_run_group_tests(all, open_cpu_schedule_context, close_schedule_context)
               : cmocka_run_group_tests(sample, open_cpu_schedule_context, close_schedule_context);
}

// The shipped pipelines, and the one in the manual. Most inputs are sine gratings, whose response
// to a blur or a resize has a closed form, so every expected sample is computed here.
#include "support/files.h"
#include "support/profiled_image.h"
#include "support/program.h"

#include <math.h>
#include <stdlib.h>

typedef struct shipped_case shipped_case;

// Channel `c` of a pixel, from 0 to 1. NAN leaves the sample unchecked.
typedef double sample_function(const shipped_case *test, int x, int y, int c);

struct shipped_case {
    const char *name;
    int width, height;
    double period, amplitude, channel_phase; // of the input's grating
    sample_function *get_expected;
    int output_width, output_height; // 0 for the input's
    const char *output;              // nullptr for "in.png"
    double tolerance;                // in 8-bit levels, besides 1 for rounding
    sample_function *get_input;      // nullptr for the grating
};

// The grating's deviation from mid-gray at a position, where pixel x spans x to x + 1.
static double get_wave(const shipped_case *test, double position, int c) {
    return test->amplitude * sin(2 * M_PI * position / test->period + c * test->channel_phase);
}

static double get_grating(const shipped_case *test, int x, int, int c) {
    return 0.5 + get_wave(test, x + 0.5, c);
}

// The factor by which a Gaussian blur scales a sine wave.
static double get_blur_response(double sigma, double period) {
    return exp(-2 * pow(M_PI * sigma / period, 2));
}

static double get_sharpened(const shipped_case *test, double position, int c, double scale,
                            double sigma, double amount) {
    double gain = 1 + amount * (1 - get_blur_response(sigma, test->period * scale));
    return 0.5 + gain * get_wave(test, position / scale, c);
}

static double get_resized(const shipped_case *test, int x, int, int c) {
    return 0.5 + get_wave(test, (x + 0.5) * test->width / test->output_width, c);
}

static double get_web(const shipped_case *test, int x, int, int c) {
    return get_sharpened(test, x + 0.5, c, 0.5, 1, 0.5);
}

// The input is halved to 520x256, and 132 columns are cut from each side.
static double get_avatar(const shipped_case *test, int x, int, int c) {
    return get_sharpened(test, 132 + x + 0.5, c, 0.5, 0.7, 0.4);
}

static double get_enhanced(const shipped_case *test, int x, int, int c) {
    double rgb[3];
    for (int k = 0; k < 3; k++)
        rgb[k] = 0.5 + 1.1 * (get_sharpened(test, x + 0.5, k, 1, 2, 0.8) - 0.5);
    double luminance = 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2];
    return pow(luminance + 1.2 * (rgb[c] - luminance), 1 / 1.1);
}

static double get_glow(const shipped_case *test, int x, int y, int c) {
    double base = get_grating(test, x, y, c);
    double blurred = 0.5 + get_blur_response(8, test->period) * (base - 0.5);
    return base + 0.5 * blurred * (1 - base);
}

static double get_edges(const shipped_case *test, int x, int, int) {
    double gradient = 4 * get_blur_response(1.4, test->period) *
                      fabs(get_wave(test, x + 1.5, 0) - get_wave(test, x - 0.5, 0));
    if (fabs(gradient - 0.15) < 0.01)
        return NAN;
    return gradient > 0.15;
}

// The rows are equal, so non-local means reduces to one dimension.
static double get_denoised(const shipped_case *test, int x, int y, int c) {
    double sum = 0, total_weight = 0;
    for (int dx = -5; dx <= 5; dx++) {
        double squares = 0;
        for (int i = x - 2; i <= x + 2; i++)
            for (int k = 0; k < 3; k++)
                squares += pow(get_grating(test, i, y, k) - get_grating(test, i + dx, y, k), 2);
        double weight = exp(-squares / 15 / (0.04 * 0.04));
        sum += weight * get_grating(test, x + dx, y, c);
        total_weight += weight;
    }
    return sum / total_weight;
}

static double get_swirled(const shipped_case *test, int x, int y, int c) {
    double dx = x + 0.5 - test->width / 2.0, dy = y + 0.5 - test->height / 2.0;
    double angle = 120 * M_PI / 180 * pow(fmax(1 - hypot(dx, dy) / (test->height / 2.0), 0), 2);
    return 0.5 + get_wave(test, test->width / 2.0 + dx * cos(angle) + dy * sin(angle), c);
}

// Channel `c` of gray entry `index` of film.cube, which has 7 entries along each axis.
static double get_film_gray(int index, int c) {
    static double entries[7 * 7 * 7][3];
    static bool is_loaded;
    if (!is_loaded) {
        char *text = file_read(WEFT_SOURCE_DIR "/pipelines/film.cube", nullptr);
        char *cursor = strstr(text, "LUT_3D_SIZE 7") + strlen("LUT_3D_SIZE 7");
        for (int i = 0; i < 3 * WEFT_ARRAY_LENGTH(entries); i++)
            entries[i / 3][i % 3] = strtod(cursor, &cursor);
        free(text);
        is_loaded = true;
    }
    return entries[index * (1 + 7 + 49)][c];
}

// On gray, tetrahedral interpolation is linear along the cube's diagonal.
static double get_film(const shipped_case *test, int x, int y, int c) {
    double distance =
        M_SQRT2 * hypot((x + 0.5) / test->width - 0.5, (y + 0.5) / test->height - 0.5);
    double t = fmax((distance - 0.4) / 0.6, 0);
    double position = 6 * get_grating(test, x, y, 0) * (1 - 0.3 * t * t * (3 - 2 * t));
    int index = (int)position;
    return get_film_gray(index, c) +
           (position - index) * (get_film_gray(index + 1, c) - get_film_gray(index, c));
}

// A stroke every 40 pixels, and a 700x210 banner.
static bool is_ink(int x, int y) {
    return x % 40 >= 37 || (x >= 120 && x < 820 && y >= 60 && y < 270);
}

// The paper darkens from 0.95 to 0.35. The ink has some noise.
static double get_page(const shipped_case *test, int x, int y, int) {
    return (0.95 - 0.6 * x / test->width) * (is_ink(x, y) ? 0.1 + 0.02 * (x * y % 3) : 1);
}

static double get_scanned(const shipped_case *, int x, int y, int) {
    return !is_ink(x, y);
}

// The mark is 120 pixels wide and 30 from the edges. Its white ring is 51 from its center.
static double get_watermarked(const shipped_case *test, int x, int y, int c) {
    double base = get_grating(test, x, y, c), distance = hypot(x + 0.5 - 1410, y + 0.5 - 910);
    if (fabs(distance - 51) < 0.5)
        return base + 0.7 * (1 - base);
    return distance > 85 ? base : NAN;
}

static const shipped_case cases[] = {
    {"avatar", 1040, 512, 16, 0.35, 2, get_avatar, 256, 256, .tolerance = 1},
    {"denoise", 128, 8, 8, 0.03, 2, .get_expected = get_denoised},
    {"edges", 128, 8, 32, 0.15, 0, .get_expected = get_edges},
    {"enhance", 128, 8, 12, 0.15, 2, get_enhanced, .tolerance = 0.7},
    {"film", 256, 64, 50, 0.4, 0, get_film, .tolerance = 0.5},
    {"glow", 128, 8, 40, 0.4, 2, get_glow, .tolerance = 0.5},
    {"responsive", 3840, 64, 64, 0.3, 0, get_resized, 1920, 32, "in-large.webp", .tolerance = 8},
    {"responsive", 3840, 64, 64, 0.3, 0, get_resized, 960, 16, "in-medium.webp", .tolerance = 8},
    {"responsive", 3840, 64, 64, 0.3, 0, get_resized, 960, 16, "in-medium.jpg", .tolerance = 8},
    {"responsive", 3840, 64, 64, 0.3, 0, get_resized, 480, 8, "in-small.webp", .tolerance = 8},
    {"scan", 1000, 330, .get_expected = get_scanned, .tolerance = 10, .get_input = get_page},
    {"swirl", 160, 96, 40, 0.4, 2, get_swirled, .tolerance = 0.5},
    {"thumbnail", 800, 16, 16, 0.35, 2, get_resized, 400, 8, .tolerance = 1},
    {"watermark", 1500, 1000, 100, 0.2, 2, get_watermarked, .tolerance = 1},
    {"web", 3200, 16, 16, 0.35, 2, get_web, 1600, 8, .tolerance = 1},
};

static weft_pixels write_input(const shipped_case *test) {
    weft_pixels pixels = create_blank_image(test->width, test->height, 3, WEFT_UNORM8);
    sample_function *get_input = test->get_input ? test->get_input : get_grating;
    for (int i = 0; i < test->width * test->height * 3; i++)
        ((uint8_t *)pixels.data)[i] =
            (uint8_t)lround(255 * get_input(test, i / 3 % test->width, i / 3 / test->width, i % 3));
    write_png_with_profile("in.png", pixels, (weft_bytes){});
    return pixels;
}

// The maximum error in 8-bit levels, or infinity if the size is wrong. The closed forms do not hold
// near the left and right edges.
static double get_max_error(const shipped_case *test, weft_pixels image) {
    enum { MARGIN = 28 };
    if (image.width != (test->output_width ? test->output_width : test->width) ||
        image.height != (test->output_height ? test->output_height : test->height))
        return INFINITY;
    double max_error = 0;
    for (int y = 0; y < image.height; y++)
        for (int x = MARGIN; x < image.width - MARGIN; x++)
            for (int c = 0; c < (int)image.format.order; c++)
                max_error = fmax(max_error, fabs(get_sample(image, x, y, c) -
                                                 255 * test->get_expected(test, x, y, c)));
    return max_error;
}

static void pipelines_match_their_closed_forms(void **) {
    for (const shipped_case *test = cases; test < cases + WEFT_ARRAY_LENGTH(cases); test++) {
        double tolerance = 1 + test->tolerance;
        weft_pixels input = write_input(test);
        if (get_max_error(test, input) < 2 * tolerance)
            fail_msg("%s: the unfiltered input would pass", test->name);
        assert_exit(run_weft("run", test->name, "in.png", "-o", "out", "--overwrite"), 0);
        const char *path = weft_arena_printf(get_fixture_arena(), "out/%s",
                                             test->output ? test->output : "in.png");
        double error = get_max_error(test, decode_image(load_fixture(path)).pixels);
        if (error > tolerance)
            fail_msg("%s: %s is off by %g levels; the tolerance is %g", test->name, path, error,
                     tolerance);
    }
}

static void every_pipeline_is_valid_and_has_a_case(void **) {
    char name[WEFT_SHIPPED_NAME_SIZE];
    for (int i = 0; weft_shipped_name(i, name); i++) {
        program_result result = run_weft("check", name);
        assert_exit(result, 0);
        assert_contains(result.out, "  about  ");
        bool has_case = false;
        for (int k = 0; k < WEFT_ARRAY_LENGTH(cases); k++)
            has_case |= strcmp(cases[k].name, name) == 0;
        if (!has_case)
            fail_msg("the pipeline %s has no test case", name);
    }
}

static void manual_example_is_valid(void **) {
    char *page = file_read(WEFT_SOURCE_DIR "/docs/pipelines.md", nullptr);
    assert_contains(page, "```json\n");
    const char *json = strstr(page, "```json\n") + strlen("```json\n");
    file_write("example.json", json, strcspn(json, "`"));
    free(page);
    assert_contains(run_weft("check", "example.json").out, "ok: 4 nodes, 2 outputs");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temporary_directory_test(pipelines_match_their_closed_forms),
        cmocka_unit_test(every_pipeline_is_valid_and_has_a_case),
        temporary_directory_test(manual_example_is_valid),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

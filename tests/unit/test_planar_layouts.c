// Video frames, tensors and reduced planes as a plan's source and output, on both schedules,
// against the formulas of ITU-T H.273 in double precision.
#include "plan/plan.h"
#include "support/pipelines.h"
#include "support/planar_image.h"

#include <math.h>

static weft_plane_layout make_plane(const char *format, int step_x, int step_y) {
    return (weft_plane_layout){parse_pixel_format(format), .step = {step_x, step_y}};
}

// NV12 for 8 bits and P010 for 10, with limited range and the chroma siting of MPEG-2.
static weft_image_layout make_video_layout(int bit_depth) {
    weft_image_layout layout = {
        2,
        {make_plane(bit_depth > 8 ? "gray16" : "gray8", 1, 1),
         make_plane(bit_depth > 8 ? "graya16" : "graya8", 2, 2)},
        {WEFT_MODEL_YCBCR, .matrix = bit_depth > 8 ? WEFT_MATRIX_BT2020 : WEFT_MATRIX_BT709,
         .range = WEFT_RANGE_LIMITED, .siting = {WEFT_SITING_COSITED, WEFT_SITING_CENTER}}};
    for (int i = 0; i < 2 && bit_depth > 8; i++) {
        layout.planes[i].bit_depth = bit_depth;
        layout.planes[i].bit_shift = 16 - bit_depth;
    }
    return layout;
}

static weft_image_layout make_tensor_layout() {
    weft_plane_layout plane = make_plane("grayf32", 1, 1);
    return (weft_image_layout){3, .planes = {plane, plane, plane}};
}

// The luma weights of red and blue, and the stored values of black and of one 8-bit level.
typedef struct video_constants {
    double red, blue, unit;
    int code_step;
} video_constants;

static video_constants get_video_constants(int bit_depth) {
    return bit_depth > 8 ? (video_constants){0.2627, 0.0593, 256, 64}
                         : (video_constants){0.2126, 0.0722, 1, 1};
}

static double get_clamped_sample(const weft_pixels *plane, int x, int y, int channel) {
    return get_plane_sample(plane, weft_clamp(x, 0, plane->width - 1),
                            weft_clamp(y, 0, plane->height - 1), channel);
}

static double interpolate_plane(const weft_pixels *plane, double x, double y, int channel) {
    double sum = 0;
    for (int row = (int)floor(y); row <= floor(y) + 1; row++)
        for (int column = (int)floor(x); column <= floor(x) + 1; column++)
            sum += (1 - fabs(column - x)) * (1 - fabs(row - y)) *
                   get_clamped_sample(plane, column, row, channel);
    return sum;
}

// `luma` is 0 to 1, and the chroma is -0.5 to 0.5.
static void set_rgb(const planar_image *tensor, int x, int y, double red_weight, double blue_weight,
                    double luma, double cb, double cr) {
    double red = luma + 2 * (1 - red_weight) * cr, blue = luma + 2 * (1 - blue_weight) * cb;
    double green = (luma - red_weight * red - blue_weight * blue) / (1 - red_weight - blue_weight);
    for (int c = 0; c < 3; c++)
        set_plane_sample(&tensor->planes[c], x, y, 0,
                         fmin(fmax((double[]){red, green, blue}[c], 0), 1));
}

// Every sample is a random multiple of `step`, below `limit`.
static planar_image create_noise(int width, int height, weft_image_layout layout, double limit,
                                 double step) {
    planar_image image = create_planar_image(width, height, layout);
    uint64_t seed = width;
    for (int i = 0; i < layout.plane_count; i++) {
        const weft_pixels *plane = &image.planes[i];
        for (int c = 0; c < weft_order_describe(plane->format.order)->channels; c++)
            for (int k = 0; k < plane->width * plane->height; k++)
                set_plane_sample(plane, k % plane->width, k / plane->width, c,
                                 (next_random(&seed) >> 8) % (int)(limit / step) * step);
    }
    return image;
}

// Frees both images.
static void assert_run_yields(weft_context *context, planar_image input, planar_run run,
                              planar_image expected, double tolerance) {
    run.output_layout = expected.layout;
    for (run.band_count = 1; run.band_count <= 3; run.band_count += 2) {
        planar_image actual = run_planar_pipeline(context, &input, &run);
        assert_planar_images_close(&actual, &expected, tolerance, "against the formulas");
        free_planar_image(&actual);
    }
    free_planar_image(&input);
    free_planar_image(&expected);
}

static void check_frame_decoding(weft_context *context, int bit_depth, int width, int height) {
    video_constants k = get_video_constants(bit_depth);
    planar_image frame =
        create_noise(width, height, make_video_layout(bit_depth), 256 * k.unit, k.code_step);
    planar_image expected = create_planar_image(width, height, make_tensor_layout());
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            double luma = (get_plane_sample(frame.planes, x, y, 0) / k.unit - 16) / 219, chroma[2];
            for (int c = 0; c < 2; c++)
                chroma[c] = interpolate_plane(&frame.planes[1], x / 2.0, (y - 0.5) / 2, c) / k.unit;
            set_rgb(&expected, x, y, k.red, k.blue, luma, (chroma[0] - 128) / 224,
                    (chroma[1] - 128) / 224);
        }
    assert_run_yields(context, frame, (planar_run){.expected_kernel_count = 1}, expected, 1e-5);
}

// Y, Cb or Cr at the nearest pixel, in 8-bit levels.
static double compute_level(const planar_image *tensor, video_constants k, int x, int y, int c) {
    double rgb[3];
    for (int i = 0; i < 3; i++)
        rgb[i] = fmin(get_clamped_sample(&tensor->planes[i], x, y, 0), 1);
    double luma = k.red * rgb[0] + (1 - k.red - k.blue) * rgb[1] + k.blue * rgb[2];
    if (c == 0)
        return 16 + 219 * luma;
    return 128 + 112 * (c == 1 ? (rgb[2] - luma) / (1 - k.blue) : (rgb[0] - luma) / (1 - k.red));
}

static void check_frame_encoding(weft_context *context, int bit_depth, int width, int height) {
    video_constants k = get_video_constants(bit_depth);
    planar_image tensor = create_noise(width, height, make_tensor_layout(), 1.25, 1.0 / 1024);
    planar_image expected = create_planar_image(width, height, make_video_layout(bit_depth));
    for (int i = 0; i < width * height; i++) {
        int x = i % width, y = i / width;
        set_plane_sample(expected.planes, x, y, 0, compute_level(&tensor, k, x, y, 0) * k.unit);
        for (int c = 1; c < 3 && x % 2 == 0 && y % 2 == 0; c++) {
            double level = 0;
            for (int dy = 0; dy < 2; dy++)
                for (int dx = -1; dx <= 1; dx++)
                    level += compute_level(&tensor, k, x + dx, y + dy, c) / (dx ? 8 : 4);
            set_plane_sample(&expected.planes[1], x / 2, y / 2, c - 1, level * k.unit);
        }
    }
    assert_run_yields(context, tensor, (planar_run){.expected_kernel_count = 1}, expected,
                      k.code_step / 2.0 + 0.5);
}

static void test_video_frames_convert_to_and_from_tensors(void **state) {
    for (int bit_depth = 8; bit_depth <= 10; bit_depth += 2) {
        check_frame_decoding(*state, bit_depth, 1, 1);
        check_frame_decoding(*state, bit_depth, 147, 19);
        check_frame_encoding(*state, bit_depth, 2, 1);
        check_frame_encoding(*state, bit_depth, 146, 19);
    }
}

// A ramp over the stored image, in 8-bit levels. Resampling with any symmetric kernel keeps it.
static double get_ramp_level(int channel, double x, double y) {
    static const double coefficients[3][3] = {{70, 0.5, 0.2}, {110, 0.3, -0.1}, {140, -0.2, 0.15}};
    return coefficients[channel][0] + coefficients[channel][1] * x + coefficients[channel][2] * y;
}

static void test_reduced_planes_are_resampled_in_position(void **state) {
    enum { WIDTH = 160, HEIGHT = 120, FACTOR = 8, MARGIN = 30 };
    static const double steps[3][2] = {{0.5, 0.5}, {0.25, 0.375}, {0.125, 0.25}};
    weft_image_layout layout = make_tensor_layout();
    layout.color.model = WEFT_MODEL_YCBCR;
    weft_reduced_plane extents[3];
    planar_image input = create_planar_image(WIDTH, HEIGHT, layout);
    for (int c = 0; c < 3; c++) {
        weft_pixels *plane = &input.planes[c];
        plane->width = (int)ceil((WIDTH + 2 * MARGIN) * steps[c][0]);
        plane->height = (int)ceil((HEIGHT + 2 * MARGIN) * steps[c][1]);
        extents[c] = (weft_reduced_plane){{plane->width, plane->height},
                                          {MARGIN * steps[c][0], MARGIN * steps[c][1]},
                                          .step = {steps[c][0], steps[c][1]}};
        for (int y = 0; y < plane->height; y++)
            for (int x = 0; x < plane->width; x++)
                set_plane_sample(plane, x, y, 0,
                                 get_ramp_level(c, (x + 0.5) / steps[c][0] - MARGIN,
                                                (y + 0.5) / steps[c][1] - MARGIN) /
                                     255);
    }
    // Orientation 6 rotates clockwise.
    planar_image expected =
        create_planar_image(HEIGHT / FACTOR, WIDTH / FACTOR, make_tensor_layout());
    for (int y = 0; y < expected.height; y++)
        for (int x = 0; x < expected.width; x++) {
            double levels[3];
            for (int c = 0; c < 3; c++)
                levels[c] = get_ramp_level(c, (y + 0.5) * FACTOR, HEIGHT - (x + 0.5) * FACTOR);
            set_rgb(&expected, x, y, 0.299, 0.114, levels[0] / 255, (levels[1] - 128) / 255,
                    (levels[2] - 128) / 255);
        }
    planar_run run = {"resize scale=0.125", .orientation = 6, .reduced_planes = extents};
    assert_run_yields(*state, input, run, expected, 2e-4);
}

static void assert_request_rejected(const char *chain, const weft_request *request,
                                    const char *message_part) {
    weft_pipeline *pipeline = pipeline_load(chain);
    weft_plan plan;
    weft_error error;
    assert_int_equal(weft_plan_create(pipeline->graph, request, WEFT_SCHEDULE_CPU, &plan, &error),
                     WEFT_ERROR_USAGE);
    assert_contains(error.message, message_part);
    weft_plan_free(&plan);
    weft_pipeline_destroy(pipeline);
}

static void test_unsupported_layouts_are_rejected(void **) {
    weft_request request = {.sources = {{64, 64, .layout = weft_make_jfif_layout(2, 2)}},
                            .targets = {{.layout = weft_make_jfif_layout(4, 1)}}};
    assert_request_rejected("invert", &request, "output plane 1: step is 4x1");
    request.targets[0].layout = weft_make_jfif_layout(2, 2);
    for (int i = 0; i < 3; i++)
        request.sources[0].reduced_planes[i] = (weft_reduced_plane){{16, 16}, .step = {0.25, 0.25}};
    assert_request_rejected("invert", &request, "has reduced planes");
    request.sources[0].layout.planes[2].bit_depth = 10;
    assert_request_rejected("resize scale=0.1", &request, "plane 2: bit_depth is 10");
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_video_frames_convert_to_and_from_tensors),
        cmocka_unit_test(test_reduced_planes_are_resampled_in_position),
        cmocka_unit_test(test_unsupported_layouts_are_rejected),
    };
    return cmocka_run_group_tests(tests, open_cpu_schedule_context, close_schedule_context) +
           cmocka_run_group_tests(tests, open_gpu_schedule_context, close_schedule_context);
}

// Pixel formats as OpenCL images. Expected values follow the OpenCL specification.
#include "runtime/image_format.h"
#include "support/device.h"

#include <math.h>
#include <string.h>

enum { WIDTH = 67, HEIGHT = 5, STRIDE = WIDTH * 16 + 3 };

static weft_context *context;
static weft_queue *queue;

static void formats_have_the_specified_constants(void **) {
    static const struct {
        const char *name;
        cl_image_format format;
    } cases[] = {
        {"r8snorm", {0x10B0, 0x10D0}},    {"a16snorm", {0x10B1, 0x10D1}},
        {"rg8", {0x10B2, 0x10D2}},        {"graya16", {0x10B3, 0x10D3}},
        {"rgb565", {0x10B4, 0x10D4}},     {"rgb555", {0x10B4, 0x10D5}},
        {"rgb101010", {0x10B4, 0x10D6}},  {"bgra8sint", {0x10B6, 0x10D7}},
        {"rgba16sint", {0x10B5, 0x10D8}}, {"rgba32sint", {0x10B5, 0x10D9}},
        {"argb8uint", {0x10B7, 0x10DA}},  {"r16uint", {0x10B0, 0x10DB}},
        {"r32uint", {0x10B0, 0x10DC}},    {"intensityf16", {0x10B8, 0x10DD}},
        {"grayf32", {0x10B9, 0x10DE}},    {"depth16", {0x10BD, 0x10D3}},
        {"srgb8", {0x10BF, 0x10D2}},      {"srgba8", {0x10C1, 0x10D2}},
        {"sbgra8", {0x10C2, 0x10D2}},
    };
    weft_error error;
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++) {
        cl_image_format format;
        assert_ok(weft_pixel_format_to_cl(parse_pixel_format(cases[i].name), &format, &error),
                  error);
        assert_memory_equal(&format, &cases[i].format, sizeof format);
    }
    weft_pixel_format stencil;
    assert_ok(weft_pixel_format_from_cl((cl_image_format){0x10BE, 0x10DF}, &stencil, &error),
              error);
    assert_true(stencil.order == WEFT_ORDER_DEPTH_STENCIL && stencil.sample == WEFT_UNORM24);
}

static void exactly_the_valid_pairs_round_trip(void **) {
    int valid_count = 0;
    for (cl_channel_order order = 0x10A0; order < 0x10D0; order++)
        for (cl_channel_type type = 0x10C0; type < 0x10F0; type++) {
            weft_pixel_format format;
            cl_image_format converted;
            if (weft_pixel_format_from_cl((cl_image_format){order, type}, &format, nullptr) !=
                WEFT_OK)
                continue;
            assert_int_equal(weft_pixel_format_to_cl(format, &converted, nullptr), WEFT_OK);
            assert_true(converted.image_channel_order == order &&
                        converted.image_channel_data_type == type);
            valid_count++;
        }
    // R, A, RG, RA, RGBA; luminance, intensity; RGB; BGRA, ARGB; sRGB; depth, depth and stencil.
    assert_int_equal(valid_count, 5 * 12 + 2 * 6 + 3 + 2 * 4 + 3 + 2 * 2);
}

static void an_invalid_pair_is_named_with_the_reason(void **) {
    weft_error error;
    cl_image_format format;
    assert_int_equal(weft_pixel_format_to_cl(parse_pixel_format("rgb8"), &format, &error),
                     WEFT_ERROR_USAGE);
    assert_contains(error.message, "rgb8 (CL_RGB with CL_UNORM_INT8)");
    assert_contains(error.message, "565, 555 and 101010");
    assert_int_equal(weft_pixel_format_to_cl(parse_pixel_format("bgra16"), &format, &error),
                     WEFT_ERROR_USAGE);
    assert_contains(error.message, "only 8-bit types");
    assert_int_equal(weft_pixel_format_to_cl(parse_pixel_format("bgr8"), &format, &error),
                     WEFT_ERROR_USAGE);
    assert_contains(error.message, "no such channel order");
}

static void fill_randomly(const weft_pixels *pixels, uint64_t *seed) {
    int size = weft_sample_describe(pixels->format.sample)->size;
    weft_sample sample = pixels->format.sample;
    uint32_t used_bits = sample == WEFT_PACKED_555      ? 0x7fff
                         : sample == WEFT_PACKED_101010 ? 0x3fffffff
                                                        : ~0U;
    for (int y = 0; y < HEIGHT; y++)
        for (size_t offset = 0; offset < WIDTH * weft_pixel_size(pixels->format); offset += size) {
            uint32_t bits = next_random(seed) & used_bits;
            memcpy((char *)pixels->data + y * STRIDE + offset, &bits, size);
        }
}

static void assert_round_trip(weft_pixel_format format, uint64_t *seed) {
    unsigned char before[HEIGHT * STRIDE] = {0}, after[HEIGHT * STRIDE] = {0};
    weft_pixels pixels = {before, STRIDE, WIDTH, HEIGHT, format};
    fill_randomly(&pixels, seed);
    weft_error error;
    cl_mem image = nullptr;
    assert_ok(weft_cl_image_create(context->devices[0]->context, &pixels, &image, &error), error);
    pixels.data = after;
    assert_ok(weft_cl_image_read(weft_queue_get_handle(queue), image, &pixels, &error), error);
    char name[WEFT_FORMAT_NAME_SIZE];
    if (memcmp(before, after, sizeof before) != 0)
        fail_msg("%s changed in a round trip", weft_pixel_format_name(format, name));
    pixels.width--;
    assert_int_equal(weft_cl_image_read(weft_queue_get_handle(queue), image, &pixels, nullptr),
                     WEFT_ERROR_USAGE);
    clReleaseMemObject(image);
}

static void every_color_format_round_trips_exactly(void **) {
    uint64_t seed = 1;
    int count = 0;
    for (weft_order order = WEFT_ORDER_GRAY; weft_order_describe(order); order++)
        for (weft_sample sample = WEFT_UNORM8; weft_sample_describe(sample); sample++) {
            weft_pixel_format format = {.order = order, .sample = sample};
            if (weft_pixel_size(format) && (!weft_order_is_srgb(order) || sample == WEFT_UNORM8)) {
                assert_round_trip(format, &seed);
                count++;
            }
        }
    assert_int_equal(count, 12 * 12 + 3 + 3);
}

// Few devices lack RGBA with signed normalized types, so the fallback to floats is checked
// directly.
static void signed_normalized_values_survive_as_floats(void **) {
    int8_t before[256], after[256];
    float storage[256][4];
    for (int i = 0; i < 256; i++)
        before[i] = (int8_t)(i - 128);
    weft_image_row_expand(parse_pixel_format("r8snorm"), before, parse_pixel_format("rgbaf32"),
                          storage, 256);
    assert_true(storage[1][0] == -1 && storage[255][0] == 1 && storage[0][3] == 1);
    weft_image_row_restore(parse_pixel_format("r8snorm"), after, parse_pixel_format("rgbaf32"),
                           storage, 256);
    assert_memory_equal(before, after, sizeof before);
}

static const char read_pixel_source[] =
    "kernel void read_pixel(read_only image2d_t image, global float4 *color, int integer) {\n"
    "    *color = integer ? convert_float4(read_imageui(image, (int2)(1, 0)))\n"
    "                      : read_imagef(image, (int2)(1, 0));\n}\n";

// What a kernel reads from the second of two pixels.
static void read_pixel(weft_pixel_format format, const void *pixel, float color[4]) {
    weft_error error;
    weft_device *device = context->devices[0];
    char row[32] = {0};
    memcpy(row + weft_pixel_size(format), pixel, weft_pixel_size(format));
    cl_mem image = nullptr,
           buffer = clCreateBuffer(device->context, 0, sizeof(cl_float4), nullptr, nullptr);
    assert_ok(
        weft_cl_image_create(device->context, &(weft_pixels){row, 0, 2, 1, format}, &image, &error),
        error);
    weft_kernel *kernel = nullptr;
    assert_ok(
        weft_kernel_create(device, read_pixel_source, "read_pixel", "read_pixel", &kernel, &error),
        error);
    int integer = format.sample == WEFT_UINT8;
    weft_argument arguments[] = {
        {sizeof(cl_mem), &image}, {sizeof(cl_mem), &buffer}, {sizeof integer, &integer}};
    weft_launch launch = {arguments, 3, .groups = {1, 1}, .group_size = {1, 1}};
    assert_ok(weft_queue_launch(queue, kernel, &launch, &error), error);
    assert_ok(weft_queue_read(queue, buffer, 0, color, sizeof(cl_float4), &error), error);
    assert_ok(weft_queue_finish(queue, &error), error);
    weft_kernel_destroy(kernel);
    clReleaseMemObject(image);
    clReleaseMemObject(buffer);
}

static void kernels_read_the_same_whether_native_or_converted(void **) {
    const uint8_t bytes[] = {51, 102, 153, 204};
    const uint16_t halves[] = {0x3800, 0x3400}; // 1/2 and 1/4
    const struct {
        const char *name;
        const void *pixel;
        float color[4];
    } cases[] = {
        {"gray8", bytes, {0.2F, 0.2F, 0.2F, 1}},
        {"intensity8", bytes, {0.2F, 0.2F, 0.2F, 0.2F}},
        {"r8", bytes, {0.2F, 0, 0, 1}},
        {"a8", bytes, {0, 0, 0, 0.2F}},
        {"rg8", bytes, {0.2F, 0.4F, 0, 1}},
        {"graya8", bytes, {0.2F, 0, 0, 0.4F}},
        {"rgb8", bytes, {0.2F, 0.4F, 0.6F, 1}},
        {"bgr8", bytes, {0.6F, 0.4F, 0.2F, 1}},
        {"bgra8", bytes, {0.6F, 0.4F, 0.2F, 0.8F}},
        {"argb8", bytes, {0.4F, 0.6F, 0.8F, 0.2F}},
        {"srgba8", bytes, {0.0331F, 0.1329F, 0.3185F, 0.8F}},
        {"rgb8uint", bytes, {51, 102, 153, 1}},
        {"rg8snorm", bytes + 2, {-103 / 127.F, -52 / 127.F, 0, 1}},
        {"rf16", halves, {0.5F, 0, 0, 1}},
        {"af16", halves, {0, 0, 0, 0.5F}},
        {"rgf16", halves, {0.5F, 0.25F, 0, 1}},
        {"rgb565", &(uint16_t){31 << 11 | 21 << 5 | 1}, {1, 21 / 63.F, 1 / 31.F, 1}},
        {"rgb555", &(uint16_t){31 << 10 | 21 << 5 | 1}, {1, 21 / 31.F, 1 / 31.F, 1}},
        {"rgb101010", &(uint32_t){1023 << 20 | 341 << 10}, {1, 1 / 3.F, 0, 1}},
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++) {
        float color[4];
        read_pixel(parse_pixel_format(cases[i].name), cases[i].pixel, color);
        for (int c = 0; c < 4; c++)
            if (!(fabsf(color[c] - cases[i].color[c]) < 0.5F / 255))
                fail_msg("%s: channel %d is %g, not %g", cases[i].name, c, color[c],
                         cases[i].color[c]);
    }
}

static int open_device(void **) {
    context = create_test_context(nullptr);
    return weft_queue_create(context->devices[0], false, &queue, nullptr);
}

static int close_device(void **) {
    weft_queue_destroy(queue);
    weft_context_destroy(context);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formats_have_the_specified_constants),
        cmocka_unit_test(exactly_the_valid_pairs_round_trip),
        cmocka_unit_test(an_invalid_pair_is_named_with_the_reason),
        cmocka_unit_test(every_color_format_round_trips_exactly),
        cmocka_unit_test(signed_normalized_values_survive_as_floats),
        cmocka_unit_test(kernels_read_the_same_whether_native_or_converted),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}

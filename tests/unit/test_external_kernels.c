// Users' kernels on OpenCL images, whole and in tiles.
#include "runtime/external_kernel.h"
#include "support/device.h"

// It reads beyond the edge in each of the three ways, depends on its position and on the image's
// size, writes outside the image too, and checks no bounds.
static const char source[] =
    "constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;\n"
    "float4 at(image2d_t in, int2 p) { return read_imagef(in, edge, p); }\n"
    "kernel void probe(read_only image2d_t in, write_only image2d_t out, float gain) {\n"
    "    int2 p = (int2)(get_global_id(0), get_global_id(1));\n"
    "    write_imagef(out, p + (int2)(0, 1000000), (float4)(9));\n"
    "    write_imagef(out, p, (float4)(\n"
    "        read_imagef(in, p + (int2)(2, -1)).x * gain,\n"
    "        at(in, p + (int2)(-2, 2)).y,\n"
    "        read_imagef(in, edge, convert_float2(p) + (float2)(1.5f, -1.5f)).z,\n"
    "        p.x + get_image_width(in) * (p.y + 2 * (int)get_global_size(1))));\n"
    "}\n"
    "kernel void idle(read_only image2d_t in, write_only image2d_t out) {}\n";

static weft_context *context;
static weft_queue *queue;
static weft_external_kernel_scratch scratch;

static float get_input_sample(const int size[2], int x, int y, int channel) {
    int pixel = weft_clamp(y, 0, size[1] - 1) * size[0] + weft_clamp(x, 0, size[0] - 1);
    return (float)(4 * pixel + channel);
}

static weft_stage make_stage(const char *entry, int arg_count, int width, int height, int radius) {
    static const float args[] = {0.5F, 7};
    return (weft_stage){.label = "mine",
                        .size = {width, height},
                        .external_kernel = {source, entry, {args, arg_count}, radius}};
}

// Runs on a device whose images are at most `limit` a side, unless that is 0. The caller frees
// `*pixels` with test_free.
static weft_status run_stage(const weft_stage *stage, int limit, float **pixels,
                             weft_error *error) {
    weft_device *device = context->devices[0];
    const weft_device_info *real = device->info;
    weft_device_info small = *real;
    small.max_image_width = small.max_image_height = limit;
    int count = 4 * stage->size[0] * stage->size[1];
    size_t size = count * sizeof(float);
    *pixels = test_malloc(size);
    for (int i = 0; i < count; i++)
        (*pixels)[i] = (float)i;
    cl_mem input = clCreateBuffer(device->context, CL_MEM_COPY_HOST_PTR, size, *pixels, nullptr);
    cl_mem output = clCreateBuffer(device->context, 0, size, nullptr, nullptr);
    weft_external_kernel_call call = {stage, {0, stage->size[1]}, input, .output = output};
    device->info = limit ? &small : real;
    weft_status status = weft_external_kernel_enqueue(device, queue, &scratch, &call, error);
    device->info = real;
    if (status == WEFT_OK)
        assert_ok(weft_queue_read(queue, output, 0, *pixels, size, error), *error);
    assert_int_equal(weft_queue_finish(queue, nullptr), WEFT_OK);
    clReleaseMemObject(input);
    clReleaseMemObject(output);
    return status;
}

static void check_probe(int width, int height, int limit) {
    weft_error error;
    weft_stage stage = make_stage("probe", 1, width, height, 2);
    float *pixels = nullptr;
    assert_ok(run_stage(&stage, limit, &pixels, &error), error);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            float expected[] = {get_input_sample(stage.size, x + 2, y - 1, 0) / 2,
                                get_input_sample(stage.size, x - 2, y + 2, 1),
                                get_input_sample(stage.size, x + 1, y - 2, 2),
                                (float)(x + width * (y + 2 * height))};
            assert_memory_equal(pixels + 4 * (y * width + x), expected, sizeof expected);
        }
    test_free(pixels);
}

static void test_any_size_is_safe_and_compiles_nothing(void **state) {
    (void)state;
    check_probe(1, 1, 0);
    weft_program_counts first = weft_context_program_counts(context);
    check_probe(7, 1, 0);
    check_probe(257, 131, 0);
    check_probe(64, 64, 0);
    assert_counts(weft_context_program_counts(context), first.compiled, first.cached, 0);
}

static void test_tiles_equal_full_image(void **state) {
    (void)state;
    const int limits[] = {5, 16, 23, 40};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(limits); i++)
        check_probe(41, 23, limits[i]);
    check_probe(40000, 8, 0);
}

static void test_unwritten_pixels_keep_their_value(void **state) {
    (void)state;
    weft_error error;
    check_probe(9, 9, 0);
    weft_stage stage = make_stage("idle", 0, 9, 9, -1);
    float *pixels = nullptr;
    assert_ok(run_stage(&stage, 0, &pixels, &error), error);
    for (int i = 0; i < 9 * 9 * 4; i++)
        assert_true(pixels[i] == (float)i);
    test_free(pixels);
}

static void assert_rejected(weft_stage stage, int limit, weft_status status,
                            const char *message_part) {
    weft_error error;
    float *pixels = nullptr;
    assert_int_equal(run_stage(&stage, limit, &pixels, &error), status);
    assert_contains(error.message, "node 'mine'");
    assert_contains(error.message, message_part);
    test_free(pixels);
}

static void test_tiles_need_a_radius_that_fits(void **state) {
    (void)state;
    assert_rejected(make_stage("probe", 1, 41, 23, -1), 16, WEFT_ERROR_LIMIT, "give 'radius'");
    assert_rejected(make_stage("probe", 1, 41, 23, 8), 16, WEFT_ERROR_LIMIT, "no interior");
}

static void test_wrong_signature_shows_the_expected_one(void **state) {
    (void)state;
    assert_rejected(make_stage("probe", 2, 4, 4, -1), 0, WEFT_ERROR_BUILD,
                    "kernel void probe(read_only image2d_t in, write_only image2d_t out, float "
                    "arg1, float arg2)");
    assert_rejected(make_stage("prob", 0, 4, 4, -1), 0, WEFT_ERROR_BUILD, "no kernel named 'prob'");
    weft_stage swapped = make_stage("k", 0, 4, 4, -1);
    swapped.external_kernel.source =
        "kernel void k(write_only image2d_t out, read_only image2d_t in) {}";
    assert_rejected(swapped, 0, WEFT_ERROR_BUILD, "wrong signature");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_any_size_is_safe_and_compiles_nothing),
        cmocka_unit_test(test_tiles_equal_full_image),
        cmocka_unit_test(test_unwritten_pixels_keep_their_value),
        cmocka_unit_test(test_tiles_need_a_radius_that_fits),
        cmocka_unit_test(test_wrong_signature_shows_the_expected_one),
    };
    context = create_test_context(nullptr);
    int failed = weft_queue_create(context->devices[0], false, &queue, nullptr) ||
                 cmocka_run_group_tests(tests, nullptr, nullptr);
    weft_external_kernel_scratch_free(&scratch);
    weft_queue_destroy(queue);
    weft_context_destroy(context);
    return failed;
}

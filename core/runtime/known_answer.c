#include "runtime/known_answer.h"

#include "base/embedded.h"
#include "cache/verdict_cache.h"
#include "runtime/context.h"
#include "runtime/device_open.h"
#include "runtime/memory.h"
#include "runtime/program.h"

#include <stdio.h>
#include <stdlib.h>

// A 768x512 RGB image has 73,728 vectors. llvmpipe silently leaves a loop after 65,535 iterations.
enum { WIDTH = 768, HEIGHT = 512, ROW_SIZE = 3 * WIDTH, VECTOR_SIZE = 16 };
enum { WARPED_WIDTH = 64, WARPED_HEIGHT = 64 };
static constexpr int IMAGE_SIZE = ROW_SIZE * HEIGHT;
static constexpr int RESULT_SIZE = IMAGE_SIZE + WARPED_WIDTH * WARPED_HEIGHT;

typedef struct test_data {
    uint8_t image[IMAGE_SIZE];
    uint8_t result[RESULT_SIZE]; // the inverted image, then the warped one
} test_data;

typedef struct test_resources {
    weft_device *device;
    weft_queue *queue;
    weft_kernel *kernel;
    weft_device_buffer image, result;
} test_resources;

static const char *get_source(void) {
    return weft_embedded_get_text(weft_embedded_kernels, "known_answer.cl");
}

static weft_status launch_kernel(test_resources *test, test_data *data, weft_error *error) {
    weft_device *device = test->device;
    WEFT_TRY(weft_queue_create(device, false, &test->queue, error));
    WEFT_TRY(weft_kernel_create(device, get_source(), "weft_known_answer", "known-answer test",
                                &test->kernel, error));
    WEFT_TRY(weft_device_buffer_copy(device, &test->image, data->image, IMAGE_SIZE, error));
    WEFT_TRY(weft_device_buffer_copy(device, &test->result, data->result, RESULT_SIZE, error));
    cl_int vector_count = ROW_SIZE / VECTOR_SIZE, height = HEIGHT, warped_width = WARPED_WIDTH;
    weft_argument arguments[] = {{sizeof(cl_mem), &test->image.memory},
                                 {sizeof vector_count, &vector_count},
                                 {sizeof height, &height},
                                 {sizeof warped_width, &warped_width},
                                 {sizeof(cl_mem), &test->result.memory}};
    weft_launch launch = {arguments, WEFT_ARRAY_LENGTH(arguments), .groups = {WARPED_HEIGHT, 1},
                          .group_size = {1, 1}};
    WEFT_TRY(weft_queue_launch(test->queue, test->kernel, &launch, error));
    WEFT_TRY(
        weft_queue_read(test->queue, test->result.memory, 0, data->result, RESULT_SIZE, error));
    return weft_queue_finish(test->queue, error);
}

// On a second handle for the device, whose owner has its own counts and no cache directory.
static weft_status compute_result(const weft_device *device, test_data *data, weft_error *error) {
    weft_context owner = {};
    test_resources test = {};
    WEFT_TRY(
        weft_device_open(&owner, device->id, device->info, device->context, &test.device, error));
    weft_status status = launch_kernel(&test, data, error);
    weft_queue_destroy(test.queue);
    weft_kernel_destroy(test.kernel);
    weft_device_buffer_free(&test.image);
    weft_device_buffer_free(&test.result);
    weft_device_close(test.device);
    return status;
}

// In integers, with coordinates in quarters of a sample.
static int compute_expected_byte(const uint8_t *image, int index) {
    if (index < IMAGE_SIZE)
        return 255 - image[index];
    int column = (index - IMAGE_SIZE) % WARPED_WIDTH, row = (index - IMAGE_SIZE) / WARPED_WIDTH;
    int x = 121 * column + 10 * row, y = 7 * column + 25 * row;
    const uint8_t *tap = &image[y / 4 * ROW_SIZE + x / 4];
    int top = (4 - x % 4) * tap[0] + x % 4 * tap[1];
    int bottom = (4 - x % 4) * tap[ROW_SIZE] + x % 4 * tap[ROW_SIZE + 1];
    return ((4 - y % 4) * top + y % 4 * bottom) / 16;
}

static weft_verdict compare_result(const test_data *data) {
    int wrong_count = 0, first_index = 0;
    for (int i = 0; i < RESULT_SIZE; i++)
        if (data->result[i] != compute_expected_byte(data->image, i) && wrong_count++ == 0)
            first_index = i;
    weft_verdict verdict = {};
    if (wrong_count > 0)
        snprintf(verdict.failure, sizeof verdict.failure,
                 "%s a %dx%d image gave %d instead of %d at byte %d; %d of %d bytes are wrong",
                 first_index < IMAGE_SIZE ? "inverting" : "warping", WIDTH, HEIGHT,
                 data->result[first_index], compute_expected_byte(data->image, first_index),
                 first_index, wrong_count, RESULT_SIZE);
    return verdict;
}

// A failed OpenCL call may be transient, so it is an error and gives no verdict.
static weft_status run_test(const weft_device *device, weft_verdict *verdict, weft_error *error) {
    test_data *data = calloc(1, sizeof *data);
    if (!data)
        return weft_fail_memory(error);
    for (uint32_t i = 0; i < IMAGE_SIZE; i++)
        data->image[i] = i * 2654435761U >> 24;
    weft_status status = compute_result(device, data, error);
    if (status == WEFT_OK)
        *verdict = compare_result(data);
    free(data);
    return status;
}

weft_status weft_device_verify(const weft_device *device, weft_error *error) {
    const weft_device_info *info = device->info;
    const weft_program_cache *cache = &device->owner->program_cache;
    weft_cache_key key = weft_device_compute_key(device, "", get_source());
    weft_verdict verdict = {};
    if (!weft_verdict_cache_load(cache, key, &verdict)) {
        weft_status status = run_test(device, &verdict, error);
        if (status != WEFT_OK) {
            weft_error_add_context(error, "cannot test %s: ", info->name);
            return status;
        }
        weft_verdict_cache_save(cache, key, &verdict);
    }
    if (verdict.failure[0])
        return weft_fail(error, WEFT_ERROR_DEVICE,
                         "%s (%s, driver %s) is not used, because it failed the known-answer test: "
                         "%s. Use another device or driver",
                         info->name, info->platform, info->driver_version, verdict.failure);
    return WEFT_OK;
}

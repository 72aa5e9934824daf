#include "support/device.h"

#include <stdio.h>

enum { NUMBER_COUNT = 64 };

weft_context *create_test_context(const char *cache_dir) {
    weft_error error;
    weft_context *context = nullptr;
    weft_context_options options = {sizeof options, .cache_dir = cache_dir};
    assert_ok(weft_context_create(&options, &context, &error), error);
    return context;
}

static weft_status launch_multiply(weft_queue *queue, weft_kernel *kernel, cl_mem buffer,
                                   int numbers[2 * NUMBER_COUNT], weft_error *error) {
    size_t size = NUMBER_COUNT * sizeof *numbers;
    weft_argument argument = {sizeof(cl_mem), &buffer};
    weft_launch launch = {&argument, 1, .groups = {NUMBER_COUNT / 8, 1}, .group_size = {8, 1}};
    WEFT_TRY(weft_queue_write(queue, buffer, 0, numbers, size, error));
    WEFT_TRY(weft_queue_launch(queue, kernel, &launch, error));
    WEFT_TRY(weft_queue_read(queue, buffer, size, numbers + NUMBER_COUNT, size, error));
    WEFT_TRY(weft_queue_flush(queue, error));
    return weft_queue_finish(queue, error);
}

weft_status run_multiply_program(weft_device *device, int factor, weft_error *error) {
    char source[200];
    snprintf(source, sizeof source,
             "kernel void multiply(global int *v) {\n"
             "    v[get_global_id(0) + %d] = v[get_global_id(0)] * %d;\n}\n",
             NUMBER_COUNT, factor);
    int numbers[2 * NUMBER_COUNT] = {0};
    for (int i = 0; i < NUMBER_COUNT; i++)
        numbers[i] = i + 1;
    weft_queue *queue = nullptr;
    weft_kernel *kernel = nullptr;
    cl_int result = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(device->context, 0, sizeof numbers, nullptr, &result);
    WEFT_TRY(weft_cl_check(result, "clCreateBuffer", error));
    weft_status status = weft_queue_create(device, false, &queue, error);
    if (status == WEFT_OK)
        status = weft_kernel_create(device, source, "multiply", "node 'times'", &kernel, error);
    if (status == WEFT_OK)
        status = launch_multiply(queue, kernel, buffer, numbers, error);
    weft_queue_destroy(queue);
    weft_kernel_destroy(kernel);
    clReleaseMemObject(buffer);
    for (int i = 0; i < NUMBER_COUNT && status == WEFT_OK; i++)
        if (numbers[NUMBER_COUNT + i] != (i + 1) * factor)
            status = weft_fail(error, WEFT_ERROR_IMAGE, "%d times %d gave %d", i + 1, factor,
                               numbers[NUMBER_COUNT + i]);
    return status;
}

weft_program_counts run_multiply_in_new_context(const char *cache_dir, int factor) {
    weft_error error;
    weft_context *context = create_test_context(cache_dir);
    assert_ok(run_multiply_program(context->devices[0], factor, &error), error);
    weft_program_counts counts = weft_context_program_counts(context);
    weft_context_destroy(context);
    return counts;
}

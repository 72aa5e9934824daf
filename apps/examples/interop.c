// interop: a pipeline between an application's own OpenCL commands, from its buffer to its image.
#define CL_TARGET_OPENCL_VERSION 120
#include <stdio.h>
#include <stdlib.h>
#include <weft/opencl.h>

enum { SIDE = 64 };

static weft_error error;

static void exit_unless_ok(bool ok, const char *action) {
    if (ok)
        return;
    fprintf(stderr, "cannot %s. %s\n", action, error.message);
    exit(1);
}

static cl_command_queue create_queue(cl_context *opencl_context) {
    cl_platform_id platforms[8];
    cl_uint count = 0;
    cl_device_id device = NULL;
    clGetPlatformIDs(8, platforms, &count);
    for (cl_uint i = 0; i < count && i < 8 && !device; i++)
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    exit_unless_ok(device, "find an OpenCL device");
    *opencl_context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    return clCreateCommandQueue(*opencl_context, device, 0, NULL);
}

static cl_event enqueue_inversion(weft_context *context, const weft_pipeline *pipeline,
                                  cl_mem buffer, cl_mem image, cl_event ready) {
    weft_cl_pixels in = {.memory = buffer,
                         .width = SIDE,
                         .height = SIDE,
                         .format = {.order = WEFT_ORDER_BGRA, .sample = WEFT_UNORM8}};
    weft_cl_pixels out = {.memory = image};
    weft_cl_frame frame = {sizeof frame, &in, 1, &out, 1, .wait_list = &ready, .wait_count = 1};
    cl_event done;
    exit_unless_ok(!weft_cl_enqueue(context, pipeline, &frame, &done, &error),
                   "enqueue the pipeline");
    return done;
}

int main(void) {
    cl_context opencl_context;
    cl_command_queue queue = create_queue(&opencl_context);
    cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, SIDE, .image_height = SIDE};
    cl_mem buffer = clCreateBuffer(opencl_context, CL_MEM_READ_ONLY, SIDE * SIDE * 4, NULL, NULL);
    cl_mem image = clCreateImage(opencl_context, CL_MEM_READ_WRITE, &format, &shape, NULL, NULL);
    exit_unless_ok(queue && buffer && image, "make a queue, a buffer and an image");

    weft_context *context;
    weft_pipeline *pipeline;
    exit_unless_ok(!weft_context_adopt(queue, NULL, &context, &error), "adopt the queue");
    exit_unless_ok(!weft_pipeline_from_chain("invert", NULL, &pipeline, &error),
                   "load the pipeline");

    unsigned char bgra[4] = {10, 20, 30, 255}, rgba[4];
    size_t origin[3] = {SIDE - 1, SIDE - 1, 0}, region[3] = {1, 1, 1};
    cl_event fill_event;
    exit_unless_ok(
        !clEnqueueFillBuffer(queue, buffer, bgra, 4, 0, SIDE * SIDE * 4, 0, NULL, &fill_event),
        "fill");
    cl_event done = enqueue_inversion(context, pipeline, buffer, image, fill_event);
    exit_unless_ok(
        !clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, rgba, 1, &done, NULL),
        "read");
    exit_unless_ok(!weft_cl_finish(context, &error), "run the pipeline");
    printf("red %d, green %d, blue %d, alpha %d\n", rgba[0], rgba[1], rgba[2], rgba[3]);

    weft_pipeline_destroy(pipeline);
    weft_context_destroy(context);
    clReleaseEvent(fill_event);
    clReleaseEvent(done);
    clReleaseMemObject(image);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(opencl_context);
    return 0;
}

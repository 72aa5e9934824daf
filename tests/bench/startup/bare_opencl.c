// A minimal OpenCL program: it finds a device, and creates a context and a queue.
#include <CL/cl.h>
#include <stdlib.h>

// Takes a GPU if there is one, as weft does.
static cl_device_id find_device(void) {
    cl_platform_id platforms[16];
    cl_uint count = 0;
    clGetPlatformIDs(16, platforms, &count);
    const cl_device_type types[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL};
    cl_device_id device = nullptr;
    for (int type = 0; type < 2; type++)
        for (cl_uint i = 0; i < count && i < 16; i++)
            if (clGetDeviceIDs(platforms[i], types[type], 1, &device, nullptr) == CL_SUCCESS)
                return device;
    return nullptr;
}

int main(void) {
    cl_device_id device = find_device();
    cl_context context =
        device ? clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr) : nullptr;
    cl_command_queue queue = context ? clCreateCommandQueue(context, device, 0, nullptr) : nullptr;
    if (!queue)
        return EXIT_FAILURE;
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return EXIT_SUCCESS;
}

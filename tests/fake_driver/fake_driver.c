#include "fake_driver/fake_driver.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)

fake_driver fake;

#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

static bool should_fail(const char *function) {
    if (!fake.failing || strcmp(fake.failing, function) != 0 || fake.times == 0 || fake.skip-- > 0)
        return false;
    fake.times--;
    return true;
}

static void *fail_creation(cl_int result, cl_int *status) {
    if (status)
        *status = result;
    return nullptr;
}

#define EVENT_PARAMETERS cl_uint count, const cl_event *wait_list, cl_event *event
#define INFO_PARAMETERS size_t size, void *value, size_t *size_out

// The functions that are only failed or passed on: those that return a status, and an object.
#define STATUS_FUNCTIONS(X)                                                                        \
    X(clGetProgramInfo, (cl_program p, cl_program_info parameter, INFO_PARAMETERS),                \
      (p, parameter, size, value, size_out))                                                       \
    X(clGetEventInfo, (cl_event e, cl_event_info parameter, INFO_PARAMETERS),                      \
      (e, parameter, size, value, size_out))                                                       \
    X(clSetKernelArg, (cl_kernel k, cl_uint i, size_t size, const void *value),                    \
      (k, i, size, value))                                                                         \
    X(clEnqueueWriteBuffer,                                                                        \
      (cl_command_queue q, cl_mem m, cl_bool blocking, size_t offset, size_t size,                 \
       const void *data, EVENT_PARAMETERS),                                                        \
      (q, m, blocking, offset, size, data, count, wait_list, event))                               \
    X(clFlush, (cl_command_queue q), (q))                                                          \
    X(clFinish, (cl_command_queue q), (q))

#define OBJECT_FUNCTIONS(X)                                                                        \
    X(clCreateProgramWithSource, cl_program,                                                       \
      (cl_context c, cl_uint count, const char **sources, const size_t *sizes, cl_int *status),    \
      (c, count, sources, sizes, status))                                                          \
    X(clCreateKernel, cl_kernel, (cl_program p, const char *name, cl_int *status),                 \
      (p, name, status))

#define STATUS_FUNCTION(name, parameters, arguments)                                               \
    cl_int name parameters {                                                                       \
        return should_fail(#name) ? fake.result : REAL(name) arguments;                            \
    }
#define OBJECT_FUNCTION(name, type, parameters, arguments)                                         \
    type name parameters {                                                                         \
        return should_fail(#name) ? fail_creation(fake.result, status) : REAL(name) arguments;     \
    }
STATUS_FUNCTIONS(STATUS_FUNCTION)
OBJECT_FUNCTIONS(OBJECT_FUNCTION)

#define NAME(name, ...) #name,
const char *const fake_functions[] = {
    "clGetPlatformIDs",          "clGetDeviceIDs",
    "clGetDeviceInfo",           "clCreateContext",
    "clCreateProgramWithBinary", "clBuildProgram",
    "clEnqueueNDRangeKernel",    "clCreateCommandQueue",
    "clEnqueueReadBuffer",       STATUS_FUNCTIONS(NAME) OBJECT_FUNCTIONS(NAME) nullptr};

// Only the addresses of the first two matter.
static char broken_platform, fake_gpu;
static cl_device_id real_gpu_device;
static _Atomic(cl_command_queue) gpu_queue; // the latest queue, if it is the fake GPU's

static bool is_gpu(cl_device_id device) {
    return (void *)device == &fake_gpu;
}

static cl_int copy_info(const void *info, size_t length, INFO_PARAMETERS) {
    if (size_out)
        *size_out = length;
    if (value && size < length)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, info, length);
    return CL_SUCCESS;
}

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id *platforms, cl_uint *count) {
    if (should_fail(__func__))
        return fake.result;
    cl_uint fake_count = fake.broken_platform;
    platforms[0] = (void *)&broken_platform;
    cl_int result = REAL(clGetPlatformIDs)(capacity - fake_count, platforms + fake_count, count);
    *count += fake_count;
    return result;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                      cl_device_id *devices, cl_uint *count) {
    if ((void *)platform == &broken_platform)
        return CL_OUT_OF_RESOURCES;
    if (should_fail(__func__))
        return fake.result;
    cl_int result = REAL(clGetDeviceIDs)(platform, type, capacity - 1, devices, count);
    if (result == CL_SUCCESS && fake.gpu) {
        real_gpu_device = devices[0];
        devices[(*count)++] = (void *)&fake_gpu;
    }
    return result;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info parameter, INFO_PARAMETERS) {
    if (should_fail(__func__))
        return fake.result;
    if (parameter == CL_DRIVER_VERSION && fake.driver_version)
        return copy_info(fake.driver_version, strlen(fake.driver_version) + 1, size, value,
                         size_out);
    if (is_gpu(device) && parameter == CL_DEVICE_NAME)
        return copy_info("  Fake GPU ", sizeof "  Fake GPU ", size, value, size_out);
    if (is_gpu(device) && parameter == CL_DEVICE_TYPE)
        return copy_info(&(cl_device_type){CL_DEVICE_TYPE_GPU}, sizeof(cl_device_type), size, value,
                         size_out);
    return REAL(clGetDeviceInfo)(is_gpu(device) ? real_gpu_device : device, parameter, size, value,
                                 size_out);
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices,
                           void (*notify)(const char *, const void *, size_t, void *), void *user,
                           cl_int *status) {
    if (is_gpu(devices[0]) && fake.gpu_is_busy)
        return fail_creation(CL_DEVICE_NOT_AVAILABLE, status);
    if (should_fail(__func__))
        return fail_creation(fake.result, status);
    return REAL(clCreateContext)(properties, count, is_gpu(devices[0]) ? &real_gpu_device : devices,
                                 notify, user, status);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *status) {
    if (should_fail(__func__))
        return fail_creation(fake.result, status);
    cl_command_queue queue = REAL(clCreateCommandQueue)(
        context, is_gpu(device) ? real_gpu_device : device, properties, status);
    gpu_queue = is_gpu(device) ? queue : nullptr;
    return queue;
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *data, EVENT_PARAMETERS) {
    if (should_fail(__func__))
        return fake.result;
    bool corrupt = fake.gpu_corrupts_reads && queue == gpu_queue;
    cl_int result = REAL(clEnqueueReadBuffer)(queue, buffer, blocking || corrupt, offset, size,
                                              data, count, wait_list, event);
    if (corrupt)
        ((unsigned char *)data)[size - 1] ^= 1;
    return result;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *sizes, const unsigned char **binaries,
                                     cl_int *statuses, cl_int *status) {
    fake.binaries_seen++;
    if (should_fail(__func__))
        return fail_creation(fake.result, status);
    return REAL(clCreateProgramWithBinary)(context, count, devices, sizes, binaries, statuses,
                                           status);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void (*notify)(cl_program, void *), void *user) {
    snprintf(fake.options, sizeof fake.options, "%s", options);
    if (should_fail(__func__))
        return fake.result;
    return REAL(clBuildProgram)(program, count, is_gpu(devices[0]) ? &real_gpu_device : devices,
                                options, notify, user);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global_size,
                              const size_t *local_size, EVENT_PARAMETERS) {
    if (should_fail(__func__))
        return fake.result;
    if (!should_fail("launch"))
        return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global_size,
                                            local_size, count, wait_list, event);
    cl_context context = nullptr;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, nullptr);
    *event = clCreateUserEvent(context, nullptr);
    return clSetUserEventStatus(*event, fake.result);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)
